#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/tensor/detail/number.hpp"
#include "onnxio/tensor/payload.hpp"

namespace onnxio {
namespace detail {

template <class Range>
using ElementOf = std::remove_cv_t<std::iter_value_t<decltype(std::begin(std::declval<const Range&>()))>>;

}  // namespace detail

/// A sized range of elements, such as a vector, array, span or `TensorView`.
template <class Range>
concept ElementRange =
    Element<detail::ElementOf<Range>> && requires(const Range& range) { std::size(range); };

namespace detail {

/// A tensor without values, after checking that `count` values of type `from` can fill it.
inline Result<TensorProto> start_tensor(String name, TensorProto::DataType type,
                                        std::vector<std::int64_t> dims, TensorProto::DataType from,
                                        std::size_t count) {
    TensorProto tensor{.dims = std::move(dims), .data_type = type, .name = std::move(name)};
    const Result<Payload> payload = locate_payload(tensor);
    if (!payload) {
        return payload.error();
    }
    if ((from == TensorProto::STRING) != (type == TensorProto::STRING)) {
        return conversion_error(tensor.name, from, type);
    }
    if (payload->elements != count) {
        return tensor_error(tensor.name,
                            concat("dims ", dims_text(tensor.dims), " need ",
                                   counted(payload->elements, "value"), ", not ", count),
                            ErrorKind::invalid_argument);
    }
    return tensor;
}

template <class Range>
Result<void> fill_raw_data(TensorProto& tensor, const Range& values) {
    using T = ElementOf<Range>;
    const TensorProto::DataType type = tensor.data_type;
    std::string raw(static_cast<std::size_t>(raw_size(type, std::size(values))), '\0');
    constexpr std::size_t width = entry_width(element_type_of<T>);
    std::size_t index = 0;
    for (const T& value : values) {
        if (type == element_type_of<T>) {
            copy_little(&raw[index * sizeof(T)], &value, sizeof(T) / width, width);
        } else if (!write_number(raw.data(), index, element_type(type), to_number(value))) {
            return misfit_error(tensor.name, index, type);
        }
        ++index;
    }
    tensor.raw_data = Bytes::adopt(std::move(raw));
    return {};
}

}  // namespace detail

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
