#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Casts, and quantized operators.
inline constexpr std::string_view conversion_table = R"(
@narrow_casts {
    19: T U += float8s; saturate: int = 1  21: T U += int4s  23: T U += float4e2m1
    24: T U += float8e8m0; round_mode: string(up down nearest) = up  25: T U += int2s
}
Cast {
    1: (input: T) -> (output: U); T U = numbers bool; to: string; U from to; is elementwise
    6: to: int  9: T U += string  13: T U += bfloat16; @narrow_casts  28: T U += float6s
}
CastLike { 15: (input: T, target_type: U) -> (output: U); T U = numbers bfloat16 bool string; @narrow_casts }
BitCast {
    26: (input: T) -> (output: U); to: int; U from to; is elementwise
    T U = numbers complex bool bfloat16 float8s float8e8m0 float4e2m1 int4s int2s
}

QuantizeLinear {
    10: (x: T, y_scale: float, y_zero_point: Q?) -> (y: Q); T = float int32; Q = bytes; Q from uint8
    13: axis: int = 1
    19: (x y_scale: T, y_zero_point: Q?); T += short_floats; Q += float8s; saturate: int = 1
    21: Q += int4s int16 uint16; block_size output_dtype: int = 0; Q from output_dtype or uint8
    23: (x: T, y_scale: S, y_zero_point: Q?); S = short_floats int32; Q += float4e2m1; precision: int = 0
    24: S += float8e8m0  25: Q += int2s  28: Q += float6s
}
DequantizeLinear {
    10: (x: Q, x_scale: S, x_zero_point: Q?) -> (y: S); Q = bytes int32; S = float
    13: axis: int = 1
    19: Q += float8s; S = short_floats
    21: Q += int4s int16 uint16; block_size: int = 0
    23: -> (y: T); Q += float4e2m1; T = short_floats; output_dtype: int = 0; T from output_dtype or S
    24: S += float8e8m0  25: Q += int2s  28: Q += float6s
}
DynamicQuantizeLinear { 11: (x: float) -> (y: uint8, y_scale: float, y_zero_point: uint8) }

MatMulInteger { 10: (A: T, B: U, a_zero_point: T?, b_zero_point: U?) -> (Y: int32); T U = bytes }
QLinearMatMul {
    10: (a: T, a_scale: S, a_zero_point: T, b: U, b_scale: S, b_zero_point: U, y_scale: S, y_zero_point: V)
        -> (y: V); T U V = bytes; S = float
    21: T U V += float8s; S = short_floats
}
ConvInteger { 10: (x: T, w: U, x_zero_point: T?, w_zero_point: U?) -> (y: int32); T U = bytes; @convolution }
@quantized_convolution {
    (x: T, x_scale: float, x_zero_point: T, w: U, w_scale: float, w_zero_point: U,
     y_scale: float, y_zero_point: V, B: int32?) -> (y: V); T U V = bytes; @convolution
}
QLinearConv { 10: @quantized_convolution }
)";

}  // namespace onnxio::detail::signatures
