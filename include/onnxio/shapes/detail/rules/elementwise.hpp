#pragma once

#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that work on each element alone.
namespace onnxio::detail::inference {

/// The first version names the type by a string, but its number is understood too.
inline void cast(Context& node) {
    const bool by_name = node.has_attribute("to") && node.attribute("to")->s.has_value();
    node.set_output(0, by_name ? signature_type(node, 0).element : node.type_attribute("to"), node.shape(0));
}

inline void cast_like(Context& node) {
    node.set_output(0, node.type(1), node.shape(0));
}

inline void identity(Context& node) {
    node.set_value(0, passed_on(node.input(0)));
}

inline void dropout(Context& node) {
    like_input(node);
    set_shape(node, 1, node.shape(0));
}

/// Before opset 7 the second operand stretches to the first, along an axis of the node's choice.
inline Shape combined_shape(Context& node) {
    return node.opset() < 7 ? node.shape(0) : broadcast_inputs(node);
}

inline void arithmetic(Context& node) {
    node.set_output(0, shared_type(node), combined_shape(node));
}

inline void mod(Context& node) {
    node.attribute("fmod", AttributeProto::INT);
    arithmetic(node);
}

inline void predicate(Context& node) {
    node.set_output(0, TensorProto::BOOL, combined_shape(node));
}

inline void power(Context& node) {
    node.set_output(0, node.type(0), combined_shape(node));
}

inline void where(Context& node) {
    node.set_output(0, shared_type(node, 1), broadcast_inputs(node));
}

/// The slope must stretch to the input, though ONNX Runtime also stretches the input.
inline void parametric_relu(Context& node) {
    combined_shape(node);
    like_input(node);
}

inline void dynamic_quantize(Context& node) {
    node.set_output(0, TensorProto::UINT8, node.shape(0));
    node.set_output(1, TensorProto::FLOAT, Shape::scalar());
    node.set_output(2, TensorProto::UINT8, Shape::scalar());
}

inline constexpr BuiltIn elementwise_rules[] = {
    {"Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sin Sinh Tan Tanh", like_input},
    {"BitwiseNot Clip Erf Exp Log Reciprocal Round Shrink Sign", like_input},
    {"Celu Elu Gelu HardSigmoid HardSwish LeakyRelu Mish Relu Selu", like_input},
    {"Sigmoid Softplus Softsign Swish ThresholdedRelu", like_input},
    {"BitCast IsInf IsNaN", retyped_input},
    {"Abs Ceil Floor Neg Not Sqrt", like_input},
    {"PRelu", parametric_relu},
    {"Cast", cast},
    {"CastLike", cast_like},
    {"Dropout", dropout},
    {"Identity", identity},
    {"Add Div Max Mean Min Mul Sub Sum", arithmetic},
    {"BitShift BitwiseAnd BitwiseOr BitwiseXor", arithmetic},
    {"Mod", mod},
    {"Pow", power},
    {"And Or Xor Equal Greater GreaterOrEqual Less LessOrEqual", predicate},
    {"Where", where},
    {"DequantizeLinear QuantizeLinear", retyped_input},
    {"DynamicQuantizeLinear", dynamic_quantize},
};

}  // namespace onnxio::detail::inference
