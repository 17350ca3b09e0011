#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/io/detail/external_tensor.hpp"
#include "onnxio/schema/tensor.hpp"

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
