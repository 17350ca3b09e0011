#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/shapes/detail/lattice.hpp"
#include "onnxio/shapes/value.hpp"
#include "onnxio/tensor/access.hpp"

// The elements of the small tensors that inference follows.
namespace onnxio::detail::inference {

using shapes::Value;
using Element = std::variant<Dim, double>;

/// Enough for the pads of any real tensor. Every node could keep this many, which is why it is low.
inline constexpr std::int64_t most_computed_elements = 64;
/// A constant pays for its elements with its size in the file, and may list the parts of a long `Split`.
inline constexpr std::int64_t most_constant_elements = 1024;

/// The number of elements, if it is known and at most `most`.
inline std::optional<std::size_t> small_count(const Shape& shape,
                                              std::int64_t most = most_computed_elements) {
    // Unlike `Shape::count`, this builds no expression.
    Dim product = shape.has_rank() ? 1 : Dim();
    for (const Dim& dim : shape) {
        product = product * (dim.is_number() ? dim : Dim());
    }
    const std::int64_t count = product.number().value_or(-1);
    return count >= 0 && count <= most ? std::optional(static_cast<std::size_t>(count)) : std::nullopt;
}

inline bool is_real(TensorProto::DataType type) noexcept {
    return type == TensorProto::FLOAT || type == TensorProto::DOUBLE;
}

inline bool is_integer(TensorProto::DataType type) noexcept {
    const ElementKind kind = element_type(type).kind;
    return kind == ElementKind::signed_integer || kind == ElementKind::unsigned_integer ||
           kind == ElementKind::boolean;
}

inline Dim as_dim(const Element& element) {
    const Dim* dim = std::get_if<Dim>(&element);
    return dim != nullptr ? *dim : Dim();
}

inline std::optional<std::int64_t> as_integer(const Element& element) {
    return as_dim(element).number();
}

inline std::optional<double> as_real(const Element& element) {
    if (const double* real = std::get_if<double>(&element)) {
        return *real;
    }
    const std::optional<std::int64_t> number = as_integer(element);
    return number ? std::optional(static_cast<double>(*number)) : std::nullopt;
}

/// Rounds towards zero.
inline Dim truncated(double real) {
    constexpr double limit = 9e18;
    return std::fabs(real) < limit ? Dim(static_cast<std::int64_t>(real)) : Dim();
}

/// The element as a tensor of this type stores it; unknown where it would wrap around or overflow.
inline Element stored_as(TensorProto::DataType type, const Element& element) {
    if (const double* real = std::get_if<double>(&element)) {
        if (!is_real(type) || !(std::fabs(*real) <= static_cast<double>(max_of<float>))) {
            return {};
        }
        return type == TensorProto::FLOAT ? static_cast<double>(static_cast<float>(*real)) : *real;
    }
    if (!is_integer(type)) {
        return {};
    }
    const Dim dim = as_dim(element);
    const bool is_signed = element_type(type).kind == ElementKind::signed_integer;
    const unsigned bits = bit_width(type) - (is_signed ? 1U : 0U);
    if (const std::optional<std::int64_t> number = dim.number()) {
        const std::int64_t beyond = bits < 63 ? *number >> bits : *number >> 63U;
        return beyond == 0 || (is_signed && beyond == -1) ? dim : Dim();
    }
    // Sizes are taken to fit in 31 bits, but not their multiples by any number.
    const bool fits = bits == 63 || (bits == 31 && algebra::largest_number_in(dim) < (1 << 20));
    return is_signed && fits ? dim : Dim();
}

template <class Number>
std::vector<Element> elements_of(const std::vector<Number>& numbers) {
    std::vector<Element> elements;
    elements.reserve(numbers.size());
    for (const Number& number : numbers) {
        if constexpr (std::is_floating_point_v<Number>) {
            elements.emplace_back(static_cast<double>(number));
        } else {
            elements.emplace_back(Dim(number));
        }
    }
    return elements;
}

/// Keeps of the elements what fits the type and the shape, and none if all are unknown.
inline void settle_elements(Value& value) {
    bool any_known = false;
    for (Element& element : value.elements) {
        element = stored_as(value.type.element, element);
        any_known = any_known || element != Element();
    }
    if (!any_known || small_count(value.type.shape, most_constant_elements) != value.elements.size()) {
        value.elements = std::vector<Element>();
    }
}

inline Value value_of(const TensorProto& tensor) {
    Value value{Type::tensor(tensor.data_type, Shape::of(tensor.dims))};
    if (is_integer(tensor.data_type) && small_count(value.type.shape, most_constant_elements)) {
        value.elements = elements_of(try_to_vector<std::int64_t>(tensor).value_or({}));
    } else if (is_real(tensor.data_type) && small_count(value.type.shape)) {
        value.elements = elements_of(try_to_vector<double>(tensor).value_or({}));
        settle_elements(value);
    }
    return value;
}

inline Value value_of(const SparseTensorProto& tensor) {
    return {Type::tensor(tensor.values->data_type, Shape::of(tensor.dims))};
}

/// The value for another name, without the elements of a long constant.
inline Value passed_on(const Value& value) {
    return std::cmp_greater(value.elements.size(), most_computed_elements) ? Value{value.type} : value;
}

inline Type without_givens(Type type) {
    for (std::int64_t axis = 0; axis < type.shape.size(); ++axis) {
        type.shape.set(axis, algebra::without_givens(type.shape[axis]));
    }
    type.held = type.held ? std::make_shared<const Type>(without_givens(*type.held)) : nullptr;
    return type;
}

/// The value as it leaves a subgraph, whose nodes may not run and so prove nothing about symbols.
inline Value without_givens(Value value) {
    for (Element& element : value.elements) {
        if (Dim* dim = std::get_if<Dim>(&element)) {
            *dim = algebra::without_givens(*dim);
        }
    }
    return {without_givens(std::move(value.type)), std::move(value.elements)};
}

inline Value join(const Value& a, const Value& b) {
    Value joined{join(a.type, b.type)};
    if (a.type == b.type && a.elements == b.elements) {
        joined.elements = a.elements;
    }
    return joined;
}

}  // namespace onnxio::detail::inference
