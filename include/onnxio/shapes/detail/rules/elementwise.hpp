#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/arithmetic.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that work on each element alone.
namespace onnxio::detail::inference {

/// An output like the first input, with each element changed.
template <class Change>
void set_changed(Context& node, TensorProto::DataType type, Change change) {
    Value result{Type::tensor(type, node.shape(0))};
    if (can_compute(node, node.shape(0))) {
        for (const Element& element : node.input(0).elements) {
            result.elements.push_back(change(element));
        }
    }
    node.set_value(0, std::move(result));
}

template <Element (*change)(const Element&)>
void unary(Context& node) {
    set_changed(node, node.type(0), change);
}

inline void cast_to(Context& node, TensorProto::DataType type) {
    set_changed(node, type, [&](const Element& element) { return converted(element, type); });
}

/// The first version names the type by a string, but its number is understood too.
inline void cast(Context& node) {
    const bool by_name = node.has_attribute("to") && node.attribute("to")->s.has_value();
    cast_to(node, by_name ? signature_type(node, 0).element : node.type_attribute("to"));
}

inline void cast_like(Context& node) {
    cast_to(node, node.type(1));
}

inline void identity(Context& node) {
    node.set_value(0, passed_on(node.input(0)));
}

inline void dropout(Context& node) {
    like_input(node);
    set_shape(node, 1, node.shape(0));
}

/// Before opset 7 the second operand stretches to the first, along an axis of the node's choice.
inline void set_combined(Context& node, TensorProto::DataType type, Combine combine) {
    const bool stretches = node.opset() < 7;
    Value result{Type::tensor(type, stretches ? node.shape(0) : broadcast_inputs(node))};
    const Shape& shape = result.type.shape;
    if (combine != nullptr && !node.has_attribute("axis") && can_compute(node, shape)) {
        result.elements = Grid::of(node, 0).repeat(shape).elements();
        for (std::size_t input = 1; input < node.input_count(); ++input) {
            const Grid operand = Grid::of(node, input).repeat(shape);
            result.elements.resize((std::min)(result.elements.size(), operand.elements().size()));
            for (std::size_t i = 0; i < result.elements.size(); ++i) {
                result.elements[i] = stored_as(type, combine(result.elements[i], operand.elements()[i]));
            }
        }
    }
    node.set_value(0, std::move(result));
}

template <Combine combine = nullptr>
void arithmetic(Context& node) {
    set_combined(node, shared_type(node), combine);
}

template <Combine combine>
void predicate(Context& node) {
    set_combined(node, TensorProto::BOOL, combine);
}

inline void mod(Context& node) {
    set_combined(node, shared_type(node), node.int_attribute("fmod") != 0 ? remainder : modulo);
}

inline void power(Context& node) {
    set_combined(node, node.type(0), nullptr);
}

inline void where(Context& node) {
    Value result{Type::tensor(shared_type(node, 1), broadcast_inputs(node))};
    const Shape& shape = result.type.shape;
    if (can_compute(node, shape)) {
        const Grid condition = Grid::of(node, 0).repeat(shape);
        const Grid a = Grid::of(node, 1).repeat(shape);
        const Grid b = Grid::of(node, 2).repeat(shape);
        for (std::size_t i = 0; i < condition.elements().size() && !a.is_blank() && !b.is_blank(); ++i) {
            result.elements.push_back(choose(condition.elements()[i], a.elements()[i], b.elements()[i]));
        }
    }
    node.set_value(0, std::move(result));
}

inline void dynamic_quantize(Context& node) {
    node.set_output(0, TensorProto::UINT8, node.shape(0));
    node.set_output(1, TensorProto::FLOAT, Shape::scalar());
    node.set_output(2, TensorProto::UINT8, Shape::scalar());
}

inline constexpr BuiltIn elementwise_rules[] = {
    {"Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sin Sinh Tan Tanh", like_input},
    {"BitwiseNot Clip Erf Exp Log Reciprocal Round Shrink Sign", like_input},
    {"Celu Elu Gelu HardSigmoid HardSwish LeakyRelu Mish PRelu Relu Selu", like_input},
    {"Sigmoid Softplus Softsign Swish ThresholdedRelu", like_input},
    {"BitCast IsInf IsNaN", retyped_input},
    {"Abs", unary<absolute>},
    {"Ceil", unary<round_up>},
    {"Floor", unary<round_down>},
    {"Neg", unary<opposite>},
    {"Not", unary<negation>},
    {"Sqrt", unary<square_root>},
    {"Cast", cast},
    {"CastLike", cast_like},
    {"Dropout", dropout},
    {"Identity", identity},
    {"Add Sum", arithmetic<add>},
    {"Sub", arithmetic<subtract>},
    {"Mul", arithmetic<multiply>},
    {"Div", arithmetic<divide>},
    {"Max", arithmetic<maximum>},
    {"Min", arithmetic<minimum>},
    {"BitShift BitwiseAnd BitwiseOr BitwiseXor Mean", arithmetic<>},
    {"Mod", mod},
    {"Pow", power},
    {"And", predicate<both>},
    {"Or", predicate<either>},
    {"Xor", predicate<unequal>},
    {"Equal", predicate<negated<unequal>>},
    {"Greater", predicate<greater>},
    {"GreaterOrEqual", predicate<negated<less>>},
    {"Less", predicate<less>},
    {"LessOrEqual", predicate<negated<greater>>},
    {"Where", where},
    {"DequantizeLinear QuantizeLinear", retyped_input},
    {"DynamicQuantizeLinear", dynamic_quantize},
};

}  // namespace onnxio::detail::inference
