#pragma once

#include <cstddef>
#include <string_view>

#include "onnxio/shapes/detail/rules/convolution.hpp"
#include "onnxio/shapes/detail/rules/elementwise.hpp"
#include "onnxio/shapes/detail/rules/layers.hpp"
#include "onnxio/shapes/detail/rules/layout.hpp"
#include "onnxio/shapes/detail/rules/matrix.hpp"
#include "onnxio/shapes/detail/rules/reduction.hpp"

// The quantized and fused forms of standard operators that ONNX Runtime has in the domain `com.microsoft`.
namespace onnxio::detail::inference {

inline void nhwc_conv(Context& node) {
    const Shape weights = image_input(node, 1, node.shape(0).rank(), Channels::last);
    node.set_output(0, shared_type(node), convolved_shape(node, weights, Channels::last));
}

inline void qlinear_binary(Context& node) {
    node.set_output(0, node.type(0), node.broadcast(node.shape(0), node.shape(3)));
}

inline void qlinear_where(Context& node) {
    const Shape choices = node.broadcast(node.shape(1), node.shape(4));
    node.set_output(0, node.type(1), node.broadcast(node.shape(0), choices));
}

/// After the result's scale and zero point, each part comes with its own.
inline void qlinear_concat(Context& node) {
    node.set_output(0, node.type(1), joined_shape(node, 2, 3));
}

inline void bitmask_dropout(Context& node) {
    like_input(node);
    node.set_output(1, TensorProto::UINT32, {divide_up(node.shape(0).count(), 32)});
}

inline void qgemm(Context& node) {
    set_shape(node, 0, gemm_shape(node, 3, 6));
}

/// An operand of a product whose first axis may have to go behind its batch, and its last two be swapped.
inline Shape fused_operand(Context& node, std::size_t index, std::string_view swaps, std::string_view moves) {
    Shape shape = node.shape(index);
    if (shape.size() > 2 && node.int_attribute(moves, 0) != 0) {
        shape = shape.without(0).inserted(-2, shape[0]);
    }
    const bool is_swapped = shape.size() > 1 && node.int_attribute(swaps, 0) != 0;
    return is_swapped ? shape.without(-1).inserted(-2, shape[-1]) : shape;
}

inline void fused_mat_mul(Context& node) {
    const Shape a = fused_operand(node, 0, "transA", "transBatchA");
    node.set_output(0, node.type(1), product_shape(node, a, fused_operand(node, 1, "transB", "transBatchB")));
}

inline void scaled_mat_mul(Context& node) {
    set_shape(node, 0, product_shape(node, node.shape(0), node.shape(1)));
}

/// The weights are packed, so attributes give their sizes.
inline void packed_mat_mul(Context& node) {
    const Shape weights{node.dim_attribute("K"), node.dim_attribute("N")};
    const bool is_swapped = node.int_attribute("transB", 1) == 0;
    node.set_output(0, node.type(0),
                    product_shape(node, node.shape(0), is_swapped ? Shape{weights[1], weights[0]} : weights));
}

/// Bytes hold several elements each, along the last axis.
inline void gather_block_quantized(Context& node) {
    const Shape& data = node.shape(0);
    Dim per_entry = node.type(0) == TensorProto::UINT8 ? Dim(8) / node.int_attribute("bits") : 1;
    per_entry = node.type(0) == TensorProto::UNDEFINED ? Dim() : per_entry;
    const Shape shape = data.spliced(node.axis(node.int_attribute("gather_axis"), data), node.shape(1));
    node.set_output(0, node.type(2), shape.with(-1, shape[-1] * per_entry));
}

/// The weights are transposed, so only the attribute gives the hidden size.
inline void quantized_lstm(Context& node) {
    set_recurrent(node, node.dim_attribute("hidden_size"));
}

inline constexpr BuiltIn microsoft_rules[] = {
    {"BiasGelu BiasSoftmax FastGelu Gelu QuickGelu", like_input},
    {"QLinearLeakyRelu QLinearSigmoid QLinearSoftmax", like_input},
    {"BiasDropout", dropout},
    {"BitmaskDropout", bitmask_dropout},
    {"DequantizeLinear QuantizeLinear", retyped_input},
    {"QLinearAdd QLinearMul", qlinear_binary},
    {"QLinearWhere", qlinear_where},
    {"QLinearConcat", qlinear_concat},
    {"QLinearReduceMean", reduce},
    {"FusedConv", conv},
    {"NhwcConv", nhwc_conv},
    {"QLinearConv", quantized_conv},
    {"QLinearAveragePool", pool},
    {"QLinearGlobalAveragePool", global_pool},
    {"FusedGemm", gemm},
    {"QGemm", qgemm},
    {"FusedMatMul SparseToDenseMatMul", fused_mat_mul},
    {"DynamicQuantizeMatMul GemmFastGelu MatMulIntegerToFloat", scaled_mat_mul},
    {"MatMulBnb4 MatMulNBits", packed_mat_mul},
    {"GatherBlockQuantized", gather_block_quantized},
    {"DynamicQuantizeLSTM", quantized_lstm},
};

}  // namespace onnxio::detail::inference
