#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that make a tensor from attributes, from a shape or from a few numbers.
namespace onnxio::detail::inference {

template <class Number>
Value list_value(TensorProto::DataType type, const std::vector<Number>& numbers) {
    Value value{Type::tensor(type, {numbers.size()})};
    if (small_count(value.type.shape, most_constant_elements)) {
        value.elements = elements_of(numbers);
    }
    return value;
}

inline Value scalar_value(TensorProto::DataType type, const Element& element) {
    return {Type::tensor(type, Shape::scalar()), {element}};
}

inline void constant(Context& node) {
    if (const AttributeProto* tensor = node.attribute("value")) {
        node.set_value(0, tensor->t.has_value() ? value_of(*tensor->t) : Value());
    } else if (const AttributeProto* sparse = node.attribute("sparse_value")) {
        node.set_value(0, value_of(*sparse->sparse_tensor));
    } else if (node.has_attribute("value_int")) {
        node.set_value(0, scalar_value(TensorProto::INT64, node.dim_attribute("value_int")));
    } else if (node.has_attribute("value_ints")) {
        node.set_value(0, list_value(TensorProto::INT64, node.ints_attribute("value_ints")));
    } else if (node.has_attribute("value_float")) {
        const float real = node.attribute("value_float", AttributeProto::FLOAT).f;
        node.set_value(0, scalar_value(TensorProto::FLOAT, static_cast<double>(real)));
    } else if (node.has_attribute("value_floats")) {
        const std::vector<float>& reals = node.attribute("value_floats", AttributeProto::FLOATS).floats;
        node.set_value(0, list_value(TensorProto::FLOAT, reals));
    } else if (node.has_attribute("value_string")) {
        node.set_output(0, TensorProto::STRING, Shape::scalar());
    } else if (const AttributeProto* strings = node.attribute("value_strings")) {
        node.set_output(0, TensorProto::STRING, {strings->strings.size()});
    }
}

inline void constant_of_shape(Context& node) {
    const AttributeProto* given = node.attribute("value");
    const Value fill = given != nullptr ? value_of(*given->t) : scalar_value(TensorProto::FLOAT, 0.0);
    Value result{Type::tensor(fill.type.element, shape_from(node, 0))};
    if (fill.elements.size() == 1) {
        result.elements.assign(small_count(result.type.shape).value_or(0), fill.elements[0]);
    }
    node.set_value(0, std::move(result));
}

inline void shape_of(Context& node) {
    const Shape part =
        node.shape(0).slice(node.int_attribute("start"), node.int_attribute("end", Shape::max_rank));
    node.set_value(0, {Type::tensor(TensorProto::INT64, {part.rank()}), {part.begin(), part.end()}});
}

inline void size_of(Context& node) {
    node.set_value(0, scalar_value(TensorProto::INT64, node.shape(0).count()));
}

/// Runtimes count in either precision, so the length is known only where both agree.
inline Dim real_range_length(const Context& node) {
    double bounds[3] = {};
    for (std::size_t i = 0; i < 3; ++i) {
        const std::vector<double> reals = node.reals(i).value_or(std::vector<double>());
        if (reals.size() != 1) {
            return {};
        }
        bounds[i] = reals[0];
    }
    if (bounds[2] == 0) {
        return {};
    }
    const auto rounded = [&](double real) { return as_real(stored_as(node.type(0), real)).value_or(0); };
    const double wide = std::ceil((bounds[1] - bounds[0]) / bounds[2]);
    const double narrow = std::ceil(rounded(rounded(bounds[1] - bounds[0]) / bounds[2]));
    return wide == narrow ? truncated(wide) : Dim();
}

inline void range(Context& node) {
    const TensorProto::DataType type = shared_type(node);
    const Dim start = node.scalar(0);
    const Dim step = node.scalar(2);
    const Dim length = is_real(type) ? real_range_length(node) : divide_up(node.scalar(1) - start, step);
    node.set_output(0, type, {maximum(length, 0)});
}

inline void random(Context& node) {
    const Shape shape = node.has_attribute("shape") ? Shape::of(node.ints_attribute("shape")) : Shape();
    set_shape(node, 0, shape);
}

inline void eye_like(Context& node) {
    set_shape(node, 0, node.shape(0, 2));
}

inline void multinomial(Context& node) {
    set_shape(node, 0, {node.shape(0, 2)[0], node.int_attribute("sample_size")});
}

inline constexpr BuiltIn generator_rules[] = {
    {"Constant", constant},
    {"ConstantOfShape", constant_of_shape},
    {"Shape", shape_of},
    {"Size", size_of},
    {"Range", range},
    {"RandomNormal RandomUniform", random},
    {"Bernoulli RandomNormalLike RandomUniformLike", retyped_input},
    {"EyeLike", eye_like},
    {"Multinomial", multinomial},
};

}  // namespace onnxio::detail::inference
