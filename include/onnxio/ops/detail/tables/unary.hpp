#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Functions of one element, and activations.
inline constexpr std::string_view unary_table = R"(
@X_to_Y { (X: T) -> (Y: T); T = floats; is elementwise }
@input_to_output { (input: T) -> (output: T); T = floats; is elementwise }
@consumed_until_6 { consumed_inputs: ints?  6: drop consumed_inputs }

Abs { 1: @X_to_Y; @consumed_until_6; T += integers  13: T += bfloat16 }
Neg { 1: @X_to_Y; @consumed_until_6; T += signed  13: T += bfloat16 }
Ceil Floor Reciprocal Sigmoid Sqrt { 1: @X_to_Y; @consumed_until_6  13: T += bfloat16 }
Exp Log Tanh { 1: @input_to_output; @consumed_until_6  13: T += bfloat16 }
Acos Asin Atan Cos Sin Tan { 7: @input_to_output  22: T += bfloat16 }
Acosh Asinh Atanh Cosh Sinh { 9: @input_to_output  22: T += bfloat16 }
Erf { 9: @input_to_output; T = numbers  13: T = floats bfloat16 }
Sign { 9: @input_to_output; T = numbers  13: T += bfloat16 }
Round { 11: @X_to_Y  22: T += bfloat16 }
Not { 1: @X_to_Y; T = bool }
BitwiseNot { 18: @X_to_Y; T = integers }
IsNaN { 9: @X_to_Y; -> (Y: bool)  13: T += bfloat16  20: T += float8s }
IsInf {
    10: @X_to_Y; -> (Y: bool); T = float double; detect_negative detect_positive: int = 1
    20: T += float16 bfloat16 float8s
}
Clip {
    1: @input_to_output; min max: float?
    @consumed_until_6; min: float = -3.4028235e38; max: float = 3.4028235e38
    11: add (min max: T?); move min max  12: T += integers  13: T += bfloat16
}

Relu { 1: @X_to_Y; @consumed_until_6  13: T += bfloat16  14: T += signed }
LeakyRelu { 1: @X_to_Y; alpha: float = 0.01; @consumed_until_6  16: T += bfloat16 }
PRelu { 1: @X_to_Y; add (slope: T); @consumed_until_6  7:  9: T += wide_integers  16: T += bfloat16 }
ThresholdedRelu { 1: @X_to_Y; alpha: float = 1; is unofficial  10:  22: T += bfloat16 }
Elu { 1: @X_to_Y; alpha: float = 1; @consumed_until_6  22: T += bfloat16 }
Celu { 12: @X_to_Y; T = float; alpha: float = 1  28: T = floats bfloat16 }
Selu {
    1: @X_to_Y; alpha: float = 1.6732; gamma: float = 1.0507
    @consumed_until_6; alpha: float = 1.6732632; gamma: float = 1.050701
    22: T += bfloat16
}
Gelu { 20: @X_to_Y; T += bfloat16; approximate: string(none tanh) = none }
HardSigmoid { 1: @X_to_Y; alpha: float = 0.2; beta: float = 0.5; @consumed_until_6  22: T += bfloat16 }
HardSwish { 14: @X_to_Y  22: T += bfloat16 }
Swish { 24: @X_to_Y; T += bfloat16; alpha: float = 1 }
SwiGLU { 28: @X_to_Y; (A B: T); T += bfloat16; alpha: float = 1 }
Mish { 18: @X_to_Y  22: T += bfloat16 }
Softplus { 1: @X_to_Y  22: T += bfloat16 }
Softsign { 1: @input_to_output  22: T += bfloat16 }
Shrink { 9: @input_to_output; T = numbers; bias: float = 0; lambd: float = 0.5 }
)";

}  // namespace onnxio::detail::signatures
