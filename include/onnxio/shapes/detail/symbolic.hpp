#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/eval/detail/arithmetic.hpp"
#include "onnxio/shapes/context.hpp"
#include "onnxio/shapes/detail/arithmetic.hpp"
#include "onnxio/shapes/detail/arrays.hpp"

// What can be told of a small result where some elements of the inputs are symbolic or unknown, so that no
// kernel can run. Each function gives all the elements of a result with these dims, or none.
namespace onnxio::detail::inference {

using shapes::Context;
using Elements = std::vector<Element>;

/// An input broadcast to the result. Where that cannot be done, every element is unknown.
inline Elements operand(const Context& node, std::size_t index, const eval::Dims& dims) {
    Elements elements(static_cast<std::size_t>(eval::product(dims, 0, dims.size())));
    const Elements& given = node.input(index).elements;
    const auto array = given.empty() ? std::nullopt : blank_array(node.type(index), node.shape(index));
    if (std::optional<eval::Cursor> cursor = array ? eval::stretched(array->dims, dims) : std::nullopt) {
        for (Element& element : elements) {
            element = given[cursor->next()];
        }
    }
    return elements;
}

inline Element calculate(const eval::Operation& operation, Combine combine, const Element& a,
                         const Element& b) {
    if (combine != nullptr && std::holds_alternative<Dim>(a)) {
        return combine(as_dim(a), as_dim(b));
    }
    const std::optional<Number> left = number_of(a);
    const std::optional<Number> right = number_of(b);
    const std::optional<Number> result = left && right ? operation(*left, *right) : std::nullopt;
    if (!result || !operation.is_exact) {
        return {};
    }
    return operation.form == eval::Operation::predicate ? Dim(result->real != 0) : element_of(*result);
}

inline Elements calculated(Context& node, const eval::Operation& operation, const eval::Array& result) {
    const bool truncates = operation.name == "Mod" && node.int_attribute("fmod") != 0;
    const Combine combine = truncates ? truncated_remainder : find_combine(operation.name);
    const bool is_unary = operation.form == eval::Operation::unary;
    Elements elements = operand(node, 0, result.dims);
    for (std::size_t input = is_unary ? 0 : 1; input < (is_unary ? 1 : node.input_count()); ++input) {
        const Elements other = operand(node, input, result.dims);
        for (std::size_t i = 0; i < elements.size(); ++i) {
            elements[i] = stored_as(result.type, calculate(operation, combine, elements[i], other[i]));
        }
    }
    // Before opset 7, `axis` aligned the operands in another way.
    return node.has_attribute("axis") ? Elements() : elements;
}

inline Elements converted(const Context& node, const eval::Array& result) {
    Elements elements = operand(node, 0, result.dims);
    for (Element& element : elements) {
        const std::optional<Number> number = number_of(element);
        if (result.type == TensorProto::BOOL) {
            element = number ? Dim(number->real != 0) : unequal(as_dim(element), 0);
        } else if (number && is_real(result.type)) {
            element = eval::converted(*number, result.type).real;
        } else if (number && !number->is_integer) {
            element = truncated(number->real);
        }
    }
    return elements;
}

inline Elements chosen(const Context& node, const eval::Array& result) {
    const Elements conditions = operand(node, 0, result.dims);
    const Elements otherwise = operand(node, 2, result.dims);
    Elements elements = operand(node, 1, result.dims);
    for (std::size_t i = 0; i < elements.size(); ++i) {
        if (!as_dim(conditions[i]).is_number() && elements[i] != otherwise[i]) {
            elements[i] = Dim();
        } else if (as_dim(conditions[i]) == 0) {
            elements[i] = otherwise[i];
        }
    }
    return elements;
}

inline Elements counted_up(const Context& node, const eval::Array& result) {
    Elements elements;
    for (std::int64_t i = 0; i < result.dims[0]; ++i) {
        elements.emplace_back(node.scalar(0) + node.scalar(2) * i);
    }
    return elements;
}

/// Only a reduction to one element is followed.
inline Elements reduced(const Context& node, std::string_view op_type) {
    const Combine combine = find_combine(op_type == "Prod" ? "Mul" : op_type);
    Elements total;
    for (const Element& element : node.input(0).elements) {
        total = {total.empty() ? as_dim(element) : combine(as_dim(total[0]), as_dim(element))};
    }
    return total;
}

inline Elements symbolic_elements(Context& node, const eval::Array& result) {
    const std::string_view op_type = node.proto().op_type;
    if (const eval::Operation* operation = eval::find_operation(op_type)) {
        return calculated(node, *operation, result);
    }
    if (op_type == "Cast" || op_type == "CastLike") {
        return converted(node, result);
    }
    if (op_type == "Where") {
        return chosen(node, result);
    }
    if (op_type == "Range") {
        return counted_up(node, result);
    }
    if (op_type == "ReduceMax" || op_type == "ReduceMin" || op_type == "ReduceProd" ||
        op_type == "ReduceSum") {
        return reduced(node, op_type.substr(std::string_view("Reduce").size()));
    }
    return {};
}

}  // namespace onnxio::detail::inference
