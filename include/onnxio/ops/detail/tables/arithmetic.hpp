#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Operators that combine the matching elements of several tensors, and products of matrices.
inline constexpr std::string_view arithmetic_table = R"(
@old_broadcast { axis: int?; broadcast: int = 0; is elementwise }
@broadcast_from_7 { 7: drop axis broadcast }
@arithmetic {
    1: (A B: T) -> (C: T); T = floats; @old_broadcast; @consumed_until_6; T += wide_integers
    @broadcast_from_7
}
Add Mul { @arithmetic; is commutative  13: T += bfloat16  14: T += integers }
Div Sub { @arithmetic  13: T += bfloat16  14: T += integers }
Mod { 10: (A B: T) -> (C: T); T = numbers; fmod: int = 0; is elementwise  13: T += bfloat16 }
Pow {
    1: (X Y: T) -> (Z: T); T = floats; @old_broadcast; @broadcast_from_7
    12: (X: T, Y: E); T += indices; E = numbers  13: T += bfloat16  15: E += bfloat16
}

@any_number { (data_0: T...); T = floats; is elementwise commutative; @consumed_until_6  8: }
Max { 1: -> (max: T); @any_number  12: T += integers  13: T += bfloat16 }
Min { 1: -> (min: T); @any_number  12: T += integers  13: T += bfloat16 }
Mean { 1: -> (mean: T); @any_number  13: T += bfloat16 }
Sum { 1: -> (sum: T); @any_number  13: T += bfloat16 }

@predicate { 1: (A B: T) -> (C: bool); @old_broadcast }
And Or Xor { @predicate; T = bool; @broadcast_from_7; is commutative }
Equal {
    @predicate; T = bool indices; @broadcast_from_7; is commutative
    11: T += numbers  13: T += bfloat16  19: T += string
}
Greater Less { @predicate; T = floats; @broadcast_from_7  9: T += integers  13: T += bfloat16 }
GreaterOrEqual LessOrEqual { 12: (A B: T) -> (C: bool); T = numbers; is elementwise  16: T += bfloat16 }
Where { 9: (condition: bool, X Y: T) -> (output: T); T = basic; is elementwise  16: T += bfloat16 }

BitShift { 11: (X Y: T) -> (Z: T); T = unsigned; direction: string(LEFT RIGHT); is elementwise }
BitwiseAnd BitwiseOr BitwiseXor { 18: (A B: T) -> (C: T); T = integers; is elementwise commutative }

MatMul { 1: (A B: T) -> (Y: T); T = floats  9: T += wide_integers  13: T += bfloat16 }
@scaled_product { alpha: float = 1; transA transB: int = 0 }
Gemm {
    1: (A B C: T) -> (Y: T); T = floats; @scaled_product; beta: float = 1; broadcast: int = 0  6:
    7: drop broadcast  9: T += wide_integers  11: (A B: T, C: T?)  13: T += bfloat16
}
Det { 11: (X: T) -> (Y: T); T = floats  22: T += bfloat16 }
Einsum { 12: (Inputs: T...) -> (Output: T); T = numbers; equation: string }
)";

}  // namespace onnxio::detail::signatures
