#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// What the quantizers of ONNX Runtime 1.26 write, in the domain `com.microsoft`.
inline constexpr std::string_view microsoft_quantized_table = R"(
QuantizeLinear {
    1: (x y_scale: T, y_zero_point: Q?) -> (y: Q); T = float float16; Q = bytes int4s int16 uint16
    Q from uint8; axis: int?
}
DequantizeLinear {
    1: (x: Q, x_scale: T, x_zero_point: Q?) -> (y: T); T = float float16; Q = bytes int4s int16 uint16 int32
    axis: int?
}

QLinearAdd QLinearMul {
    1: (A: T, A_scale: float, A_zero_point: T?, B: T, B_scale: float, B_zero_point: T?,
        C_scale: float, C_zero_point: T?) -> (C: T); T = bytes
}
@quantized_activation {
    (X: T, X_scale: float, X_zero_point: T?, Y_scale: float, Y_zero_point: T?) -> (Y: T); T = bytes
}
QLinearSigmoid { 1: @quantized_activation }
QLinearLeakyRelu { 1: @quantized_activation; alpha: float = 0.01 }
QLinearSoftmax {
    1: (X: T, X_scale: float, x_zero_point: T?, y_scale: float, y_zero_point: T) -> (Y: T); T = bytes
    axis: int = -1; opset: int
}
QLinearWhere {
    1: (condition: bool, X: T, x_scale: float, x_zero_point Y: T, y_scale: float, y_zero_point: T,
        z_scale: float, z_zero_point: T) -> (Z: T); T = bytes
}
QLinearConcat {
    1: (Y_scale: float, Y_zero_point: T, inputs: V... mixed) -> (Y: T); T = bytes; V = bytes float; axis: int
}
QLinearReduceMean {
    1: (data: T, data_scale: float, data_zero_point: T?, reduced_scale: float, reduced_zero_point: T?)
       -> (reduced: T); T = bytes; axes: ints; keepdims: int
}
QLinearConv { 1: @quantized_convolution; channels_last: int = 0 }
QLinearAveragePool {
    1: (X: T, x_scale: float, x_zero_point: T?, y_scale: float, y_zero_point: T?) -> (Y: T); T = bytes
    @window; kernel_shape: ints; ceil_mode channels_last count_include_pad: int = 0
}
QLinearGlobalAveragePool {
    1: (X: T, x_scale: float, x_zero_point: T, y_scale: float, y_zero_point: T) -> (Y: T); T = bytes
    channels_last: int = 0
}

QGemm {
    1: (A: T, a_scale: float, a_zero_point: T, B: U, b_scale: float, b_zero_point: U, C: int32?,
        y_scale: float?, y_zero_point: Z?) -> (Y: V); T U Z = bytes; V = bytes float; V from Z or float
    @scaled_product
}
DynamicQuantizeMatMul {
    1: (A: float, B: Q, b_scale: float, b_zero_point: Q?, bias: float?) -> (Y: float); Q = bytes
}
MatMulIntegerToFloat {
    1: (A: T, B: U, a_scale b_scale: F, a_zero_point: T?, b_zero_point: U?, bias: F?) -> (Y: F)
    T U = bytes; F = float float16
}
MatMulNBits {
    1: (A: T, B: uint8, scales: T, zero_points: Z?, g_idx: int32?, bias: T?) -> (Y: T)
    T = short_floats; Z = short_floats uint8; K N block_size: int; bits: int = 4; accuracy_level: int = 0
}
MatMulBnb4 {
    1: (A: T, B: uint8, absmax: T) -> (Y: T); T = short_floats
    K N block_size quant_type: int; training_mode: int = 0; transB: int = 1
}
GatherBlockQuantized {
    1: (data: Q, indices: indices, scales: T, zero_points: Q?) -> (output: T)
    Q = int4s uint8; T = short_floats
    bits: int = 4; block_size: int = 128; gather_axis: int = 0; quantize_axis: int = 1
}

QAttention {
    1: (input: T, weight: U, bias input_scale weight_scale: F, mask_index: int32?, input_zero_point: T?,
        weight_zero_point: U?, past: F?) -> (output: F, present: F?); T U = bytes; F = float float16
    @heads; unidirectional: int = 0; do_rotary past_present_share_buffer: int?
}
QEmbedLayerNormalization {
    1: (input_ids: int32, segment_ids: int32?, word_embedding_quant position_embedding_quant: Q,
        segment_embedding: Q?, gamma_quant beta_quant: Q, mask: int32?,
        word_embedding_scale position_embedding_scale: float, segment_embedding_scale: float?,
        gamma_scale beta_scale: float, word_embedding_zero_point position_embedding_zero_point: Q,
        segment_embedding_zero_point: Q?, gamma_zero_point beta_zero_point: Q)
       -> (layernorm_out: float, mask_index_out: int32); Q = bytes; epsilon: float = 1e-12
}
DynamicQuantizeLSTM {
    1: (X: float, W R: Q, B: float?, sequence_lens: int32?, initial_h initial_c P: float?,
        W_scale: float, W_zero_point: Q, R_scale: float, R_zero_point: Q) -> (Y Y_h Y_c: float?)
    Q = bytes; @cell; input_forget: int = 0
}
)";

}  // namespace onnxio::detail::signatures
