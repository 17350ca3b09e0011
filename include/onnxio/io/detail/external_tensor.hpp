#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/tensor.hpp"
#include "onnxio/tensor/payload.hpp"

// What an external tensor says of itself, without a look at any file.
namespace onnxio::detail {

/// The last value that `external_data` has for a key, or an absent one.
ONNXIO_NOINLINE inline String external_value(const TensorProto& tensor, std::string_view key) noexcept {
    String value;
    for (const StringStringEntryProto& entry : tensor.external_data) {
        if (entry.key == key) {
            value = entry.value;
        }
    }
    return value;
}

/// Decimal digits, as Python's `int` takes them: with spaces around and a plus sign.
inline std::optional<std::uint64_t> parse_byte_count(std::string_view text) noexcept {
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    text.remove_prefix(text.empty() ? 0 : text.find_first_not_of(' '));
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    std::uint64_t count = 0;
    for (const char digit : text) {
        if (digit < '0' || digit > '9') {
            return std::nullopt;
        }
        count = saturating_add(saturating_multiply(count, 10), static_cast<std::uint64_t>(digit - '0'));
    }
    return text.empty() || count >> 63U != 0 ? std::nullopt : std::optional(count);
}

/// The bytes that a tensor's type and dims call for; absent where we cannot tell, as for a newer type.
/// Absurd dims call for more than any file has.
inline std::optional<std::uint64_t> expected_size(const TensorProto& tensor) {
    if (bit_width(tensor.data_type) == 0 || tensor.segment.has_value()) {
        return std::nullopt;
    }
    const Result<std::uint64_t> count = try_element_count(tensor.dims);
    return count ? raw_size(tensor.data_type, *count) : max_of<std::uint64_t>;
}

/// Whether a tensor is external and has not been loaded. Some tools empty `raw_data` and leave it present.
ONNXIO_NOINLINE inline bool is_unloaded(const TensorProto& tensor) {
    if (tensor.data_location != TensorProto::EXTERNAL || !tensor.raw_data.empty()) {
        return false;
    }
    return !tensor.raw_data.has_value() ||
           (!external_value(tensor, "location").empty() && expected_size(tensor).value_or(0) != 0);
}

/// Whether a tensor's values are in the list of its type. They outrank a reference, as `raw_data` does.
ONNXIO_NOINLINE inline bool has_typed_values(const TensorProto& tensor) noexcept {
    Payload list;
    point_at_typed_list(list, tensor);
    return list.stored != 0 && tensor.raw_data.empty();
}

/// Whether a tensor's values are in a data file alone.
inline bool is_deferred(const TensorProto& tensor) {
    return is_unloaded(tensor) && !has_typed_values(tensor);
}

/// The only key in the `external_data` of a tensor that a pass has derived from external ones. Such a tensor
/// belongs in a data file and has none yet. No save writes the key.
inline constexpr std::string_view derived_key = "onnxio.derived";

inline bool is_derived(const TensorProto& tensor) noexcept {
    return tensor.external_data.size() == 1 && tensor.external_data[0].key == derived_key;
}

/// The bytes of a tensor's values, wherever they are. For a newer type, those that it stores.
inline std::uint64_t payload_size(const TensorProto& tensor) {
    if (is_newer_type(tensor.data_type)) {
        return is_deferred(tensor) ? parse_byte_count(external_value(tensor, "length")).value_or(0)
                                   : tensor.raw_data.size() + tensor.int32_data.size() * sizeof(std::int32_t);
    }
    std::uint64_t bytes = raw_size(tensor.data_type, try_element_count(tensor.dims).value_or(0));
    for (const String& text : tensor.string_data) {
        bytes += text.size();
    }
    return bytes;
}

/// Such as "tensor 'w': data file 'w.bin' is missing".
ONNXIO_COLD ONNXIO_NOINLINE inline Error data_error(const TensorProto& tensor, std::string_view location,
                                                    std::string_view cause,
                                                    ErrorKind kind = ErrorKind::invalid_model) {
    return tensor_error(tensor.name, concat("data file ", quote(location), ": ", cause), kind);
}

}  // namespace onnxio::detail
