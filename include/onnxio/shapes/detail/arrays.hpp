#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>

#include "onnxio/eval/detail/allowance.hpp"
#include "onnxio/shapes/detail/elements.hpp"

// Between the values that inference follows and the arrays that kernels take.
namespace onnxio::detail::inference {

inline std::optional<Number> number_of(const Element& element) {
    if (const double* real = std::get_if<double>(&element)) {
        return to_number(*real);
    }
    const std::optional<std::int64_t> integer = as_integer(element);
    return integer ? std::optional(to_number(*integer)) : std::nullopt;
}

inline Element element_of(const Number& number) {
    if (!number.is_integer) {
        return number.real;
    }
    const std::optional<std::int64_t> integer = eval::to_int64(number);
    return integer ? Dim(*integer) : Dim();
}

/// An array without its data, for a tensor whose sizes are all numbers.
inline std::optional<eval::Array> blank_array(TensorProto::DataType type, const Shape& shape) {
    eval::Array array{type};
    for (const Dim& dim : shape) {
        array.dims.push_back(dim.number().value_or(-1));
    }
    const bool is_valid = shape.has_rank() && bit_width(type) >= 8 && eval::count_of(array.dims);
    return is_valid ? std::optional(array) : std::nullopt;
}

/// The elements of values are too few to be counted against anything.
inline eval::Allowance ample_allowance() {
    return {max_of<std::uint32_t>, 0};
}

/// The value as an array, if all its elements are numbers.
inline std::optional<eval::Array> array_of(const Value& value) {
    std::optional<eval::Array> array = blank_array(value.type.element, value.type.shape);
    if (!array || eval::count_of(array->dims) != value.elements.size()) {
        return std::nullopt;
    }
    eval::Allowance allowance = ample_allowance();
    auto element = value.elements.begin();
    const bool is_filled = eval::Filler(allowance, 0).generate(*array, [&] { return number_of(*element++); });
    return is_filled ? array : std::nullopt;
}

}  // namespace onnxio::detail::inference
