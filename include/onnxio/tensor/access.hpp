#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/tensor/detail/number.hpp"
#include "onnxio/tensor/payload.hpp"
#include "onnxio/tensor/view.hpp"

namespace onnxio {
namespace detail {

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

}  // namespace detail

/// `count` elements from position `first`, from any storage, converted to `T`. Floats round; a value
/// that an integer `T` cannot hold exactly is an error, as is a payload that does not fit the dims.
template <Element T>
Result<std::vector<T>> try_to_vector(const TensorProto& tensor, std::size_t first, std::size_t count) {
    const Result<detail::Payload> payload = detail::checked_payload(tensor);
    if (!payload) {
        return payload.error();
    }
    if (first > payload->elements || count > payload->elements - first) {
        return detail::tensor_error(tensor.name,
                                    detail::concat("it has ", detail::counted(payload->elements, "element"),
                                                   ", too few to read ", count, " from position ", first),
                                    ErrorKind::invalid_argument);
    }
    return detail::read_values<T>(tensor, *payload, first, count);
}

template <Element T>
Result<std::vector<T>> try_to_vector(const TensorProto& tensor) {
    const Result<detail::Payload> payload = detail::checked_payload(tensor);
    if (!payload) {
        return payload.error();
    }
    return detail::read_values<T>(tensor, *payload, 0, static_cast<std::size_t>(payload->elements));
}

template <Element T>
std::vector<T> to_vector(const TensorProto& tensor, std::size_t first, std::size_t count) {
    return try_to_vector<T>(tensor, first, count).value();
}

template <Element T>
std::vector<T> to_vector(const TensorProto& tensor) {
    return try_to_vector<T>(tensor).value();
}

// Views of a temporary's strings would dangle.
template <std::same_as<std::string_view> T, class... Range>
void try_to_vector(const TensorProto&&, Range...) = delete;
template <std::same_as<std::string_view> T, class... Range>
void to_vector(const TensorProto&&, Range...) = delete;

}  // namespace onnxio
