#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <optional>
#include <vector>

#include "onnxio/tensor/detail/number.hpp"

namespace onnxio::detail {

/// Copies without conversion, where the payload is laid out as an array of `T`.
template <class T>
bool copy_exact(const Payload& payload, std::size_t first, std::vector<T>& values) noexcept {
    if constexpr (std::same_as<T, bool>) {
        return false;
    } else {
        const std::size_t width = entry_width(element_type_of<T>);
        if (payload.type != element_type_of<T> || payload.stride != width || values.empty()) {
            return false;
        }
        const void* source = static_cast<const std::byte*>(payload.data) + first * sizeof(T);
        if (payload.is_raw) {
            copy_little(values.data(), source, values.size() * (sizeof(T) / width), width);
        } else {
            std::memcpy(static_cast<void*>(values.data()), source, values.size() * sizeof(T));
        }
        return true;
    }
}

template <class T>
Result<std::vector<T>> read_values(const TensorProto& tensor, const Payload& payload, std::size_t first,
                                   std::size_t count) {
    if ((payload.type == TensorProto::STRING) != StringLike<T>) {
        return conversion_error(tensor.name, payload.type, element_type_of<T>);
    }
    std::vector<T> values(count);
    if constexpr (StringLike<T>) {
        for (std::size_t i = 0; i < count; ++i) {
            values[i] = tensor.string_data[first + i];
        }
    } else if (!copy_exact(payload, first, values)) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::optional<T> value = from_number<T>(read_number(payload, first + i));
            if (!value) {
                return misfit_error(tensor.name, first + i, element_type_of<T>);
            }
            values[i] = *value;
        }
    }
    return values;
}

}  // namespace onnxio::detail
