#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/tensor/detail/read_values.hpp"
#include "onnxio/tensor/payload.hpp"
#include "onnxio/tensor/view.hpp"

namespace onnxio {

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
