#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/tensor/detail/fill.hpp"
#include "onnxio/tensor/payload.hpp"

namespace onnxio {

/// A sized range of elements, such as a vector, array, span or `TensorView`.
template <class Range>
concept ElementRange =
    Element<detail::ElementOf<Range>> && requires(const Range& range) { std::size(range); };

/// A tensor of `type`, with `values` converted as `to_vector` converts and stored in `raw_data`
/// (strings in `string_data`). There must be one value for each element of `dims`.
template <ElementRange Range>
Result<TensorProto> try_make_tensor(String name, TensorProto::DataType type, std::vector<std::int64_t> dims,
                                    const Range& values) {
    using T = detail::ElementOf<Range>;
    Result<TensorProto> tensor =
        detail::start_tensor(std::move(name), type, std::move(dims), element_type_of<T>, std::size(values));
    if (!tensor) {
        return tensor;
    }
    if constexpr (StringLike<T>) {
        tensor->string_data.assign(std::begin(values), std::end(values));
    } else if (const Result<void> filled = detail::fill_raw_data(*tensor, values); !filled) {
        return filled.error();
    }
    return tensor;
}

/// A tensor of the values' own type.
template <ElementRange Range>
Result<TensorProto> try_make_tensor(String name, std::vector<std::int64_t> dims, const Range& values) {
    return try_make_tensor(std::move(name), element_type_of<detail::ElementOf<Range>>, std::move(dims),
                           values);
}

/// A tensor of the type that stores `T`, as in `make_tensor<float>("w", dims, doubles)`.
template <Element T, ElementRange Range>
Result<TensorProto> try_make_tensor(String name, std::vector<std::int64_t> dims, const Range& values) {
    return try_make_tensor(std::move(name), element_type_of<T>, std::move(dims), values);
}

template <ElementRange Range>
TensorProto make_tensor(String name, TensorProto::DataType type, std::vector<std::int64_t> dims,
                        const Range& values) {
    return try_make_tensor(std::move(name), type, std::move(dims), values).value();
}

template <ElementRange Range>
TensorProto make_tensor(String name, std::vector<std::int64_t> dims, const Range& values) {
    return try_make_tensor(std::move(name), std::move(dims), values).value();
}

template <Element T, ElementRange Range>
TensorProto make_tensor(String name, std::vector<std::int64_t> dims, const Range& values) {
    return try_make_tensor(std::move(name), element_type_of<T>, std::move(dims), values).value();
}

// The same for values in braces.

template <Element T>
Result<TensorProto> try_make_tensor(String name, TensorProto::DataType type, std::vector<std::int64_t> dims,
                                    std::initializer_list<T> values) {
    return try_make_tensor<std::initializer_list<T>>(std::move(name), type, std::move(dims), values);
}

template <Element T>
Result<TensorProto> try_make_tensor(String name, std::vector<std::int64_t> dims,
                                    std::initializer_list<T> values) {
    return try_make_tensor(std::move(name), element_type_of<T>, std::move(dims), values);
}

template <Element T>
TensorProto make_tensor(String name, TensorProto::DataType type, std::vector<std::int64_t> dims,
                        std::initializer_list<T> values) {
    return try_make_tensor(std::move(name), type, std::move(dims), values).value();
}

template <Element T>
TensorProto make_tensor(String name, std::vector<std::int64_t> dims, std::initializer_list<T> values) {
    return try_make_tensor(std::move(name), std::move(dims), values).value();
}

}  // namespace onnxio
