#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Operators that rearrange, join, cut or index tensors.
inline constexpr std::string_view layout_table = R"(
# An operator that only moves elements takes each new type as it comes.
@types_from_23 { 23: T += float4e2m1  24: T += float8e8m0  25: T += int2s }
@types_from_21 { 21: T += float8s int4s; @types_from_23 }
@types_from_19 { 19: T += float8s; @types_from_21 }

Identity {
    1: (input: T) -> (output: T); T = basic; is elementwise  13: T += bfloat16  14: T += seq(basic)
    16: T += optional(basic seq(basic)); @types_from_19
}
Shape {
    1: (data: T) -> (shape: int64); T = basic  13: T += bfloat16
    15: start: int = 0; end: int?; @types_from_19
}
Size { 1: (data: T) -> (size: int64); T = basic  13: T += bfloat16; @types_from_19 }
Reshape {
    1: (data: T) -> (reshaped: T); T = floats; shape consumed_inputs: ints?
    5: add (shape: int64); move shape; drop consumed_inputs; T = basic
    13: T += bfloat16  14: allowzero: int = 0; @types_from_19
}
Flatten {
    1: (input: T) -> (output: T); T = floats; axis: int = 1
    9: T = basic  11:  13: T += bfloat16; @types_from_21
}
Squeeze {
    1: (data: T) -> (squeezed: T); T = basic; axes: ints?  11:
    13: add (axes: int64?); move axes; T += bfloat16; @types_from_21
}
Unsqueeze {
    1: (data: T) -> (expanded: T); T = basic; axes: ints  11:
    13: add (axes: int64); move axes; T += bfloat16; @types_from_21
}
Transpose { 1: (data: T) -> (transposed: T); T = basic; perm: ints?  13: T += bfloat16; @types_from_21 }
DepthToSpace {
    1: (input: T) -> (output: T); T = basic; blocksize: int
    11: mode: string(DCR CRD) = DCR  13: T += bfloat16
}
SpaceToDepth { 1: (input: T) -> (output: T); T = basic; blocksize: int  13: T += bfloat16 }
ReverseSequence {
    10: (input: T, sequence_lens: int64) -> (Y: T); T = basic; batch_axis: int = 1; time_axis: int = 0
}
Trilu { 14: (input: T, k: int64? = 0) -> (output: T); T = basic bfloat16; upper: int = 1 }

Concat {
    1: (inputs: T...) -> (concat_result: T); T = floats; axis: int?; implies axis = 1
    4: T = basic; axis: int  11:  13: T += bfloat16
}
Expand { 8: (input: T, shape: int64) -> (output: T); T = basic  13: T += bfloat16 }
Tile {
    1: (input tiles axis: T) -> (output: T); T = floats
    6: (input: T, repeats: int64); T = basic  13: T += bfloat16
}
Pad {
    1: (data: T) -> (output: T); T = floats; paddings: ints; value: float = 0
       mode: string(constant reflect edge) = constant
    2: pads: ints; move paddings to pads
    11: add (pads: int64, constant_value: T? = 0); move pads; move value to constant_value; T = numbers
    13: T = basic bfloat16  18: add (axes: indices?)
    19: mode: string(constant reflect edge wrap) = constant; @types_from_21
}
Slice {
    1: (data: T) -> (output: T); T = basic; starts ends: ints; axes: ints?
    10: add (starts ends: indices, axes steps: indices?); move starts ends axes  11:  13: T += bfloat16
}
Split {
    1: (input: T, split: T?) -> (outputs: T...); T = floats; axis: int?; split: ints?
    2: (input: T); T = basic; axis: int = 0  11:
    13: add (split: int64?); move split; T += bfloat16  18: num_outputs: int?
}

Gather { 1: (data: T, indices: indices) -> (output: T); T = basic; axis: int = 0  11:  13: T += bfloat16 }
GatherElements { 11: (data: T, indices: indices) -> (output: T); T = basic; axis: int = 0  13: T += bfloat16 }
GatherND {
    11: (data: T, indices: int64) -> (output: T); T = basic  12: batch_dims: int = 0  13: T += bfloat16
}
@scatter { (data: T, indices: indices, updates: T) -> (output: T); T = basic; axis: int = 0 }
@scatter_from_13 {
    13: T += bfloat16  16: reduction: string(none add mul) = none
    18: reduction: string(none add mul max min) = none
}
Scatter { 9: @scatter  11: deprecated for ScatterElements }
ScatterElements { 11: @scatter; @scatter_from_13 }
ScatterND { 11: (data: T, indices: int64, updates: T) -> (output: T); T = basic; @scatter_from_13 }
TensorScatter {
    24: (past_cache update: T, write_indices: int64?) -> (present_cache: T)
    T = basic bfloat16 float8s float8e8m0 float4e2m1 int4s
    axis: int = -2; mode: string(linear circular) = linear
}
Compress { 9: (input: T, condition: bool) -> (output: T); T = basic; axis: int?  11: }
NonZero { 9: (X: T) -> (Y: int64); T = basic  13: T += bfloat16 }
OneHot { 9: (indices: I, depth: D, values: T) -> (output: T); I D = numbers; T = basic; axis: int = -1  11: }
TopK {
    1: (X: T) -> (Values: T, Indices: int64); T = floats; axis: int = -1; k: int
    10: add (K: int64); move k to K  11: T = numbers; largest sorted: int = 1  24: T += bfloat16
}
Unique {
    11: (X: T) -> (Y: T, indices inverse_indices counts: int64?); T = basic; axis: int?; sorted: int = 1
}
)";

}  // namespace onnxio::detail::signatures
