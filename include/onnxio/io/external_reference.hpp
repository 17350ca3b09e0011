#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/tensor.hpp"
#include "onnxio/tensor/payload.hpp"

namespace onnxio {

/// The range of a data file that holds a tensor's values.
struct ExternalReference {
    std::string location{};  ///< Relative to the model's folder, and as the model gives it: not yet checked.
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> length{};  ///< Absent for the rest of the file.
};

/// Whether the tensor refers to a data file. Once loaded, it also has `raw_data`.
inline bool is_external(const TensorProto& tensor) noexcept {
    return tensor.data_location == TensorProto::EXTERNAL;
}

namespace detail {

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

/// Whether a tensor's values are in a data file alone. Some tools empty `raw_data` and leave it present.
ONNXIO_NOINLINE inline bool is_deferred(const TensorProto& tensor) {
    if (!is_external(tensor) || !tensor.raw_data.empty()) {
        return false;
    }
    return !tensor.raw_data.has_value() ||
           (!external_value(tensor, "location").empty() && expected_size(tensor).value_or(0) != 0);
}

/// Such as "tensor 'w': data file 'w.bin' is missing".
ONNXIO_COLD ONNXIO_NOINLINE inline Error data_error(const TensorProto& tensor, std::string_view location,
                                                    std::string_view cause,
                                                    ErrorKind kind = ErrorKind::invalid_model) {
    return tensor_error(tensor.name, concat("data file ", quote(location), ": ", cause), kind);
}

}  // namespace detail

/// Reads a tensor's `external_data`, where the last of each key counts and unknown keys do not.
ONNXIO_COLD inline Result<ExternalReference> try_external_reference(const TensorProto& tensor) {
    const String location = detail::external_value(tensor, "location");
    if (location.empty()) {
        return detail::tensor_error(tensor.name, "its external_data has no location");
    }
    ExternalReference reference{.location = location};
    for (const std::string_view key : {"offset", "length"}) {
        const String text = detail::external_value(tensor, key);
        if (text.empty()) {
            continue;
        }
        const std::optional<std::uint64_t> count = detail::parse_byte_count(text);
        if (!count) {
            return detail::data_error(
                tensor, location, detail::concat(key, ' ', detail::quote(text), " is not a count of bytes"));
        }
        if (key == "offset") {
            reference.offset = *count;
        } else {
            reference.length = count;
        }
    }
    // Runtimes go by the dims where there is an offset alone, and some exporters count on that.
    if (!reference.length && !detail::external_value(tensor, "offset").empty()) {
        reference.length = detail::expected_size(tensor);
    }
    return reference;
}

inline ExternalReference external_reference(const TensorProto& tensor) {
    return try_external_reference(tensor).value();
}

}  // namespace onnxio
