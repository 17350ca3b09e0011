#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Operators that sum up along axes, and the losses.
inline constexpr std::string_view reduction_table = R"(
@reduce {
    1: (data: T) -> (reduced: T); T = floats wide_integers; axes: ints?; keepdims: int = 1; is reduction  11:
}
@axes_as_input { add (axes: int64?); move axes; noop_with_empty_axes: int = 0 }
ReduceSum { @reduce  13: T += bfloat16; @axes_as_input }
ReduceL1 ReduceL2 ReduceMean ReduceProd ReduceSumSquare { @reduce  13: T += bfloat16  18: @axes_as_input }
ReduceLogSum ReduceLogSumExp { @reduce  13: T += bfloat16  18: @axes_as_input  28: T = floats bfloat16 }
ReduceMax ReduceMin { @reduce  12: T += bytes  13: T += bfloat16  18: @axes_as_input  20: T += bool }
ArgMax ArgMin {
    1: (data: T) -> (reduced: int64); T = numbers; axis: int = 0; keepdims: int = 1  11:
    12: select_last_index: int = 0  13: T += bfloat16
}

@cumulative { (x: T, axis: indices) -> (y: T); T = float double wide_integers; exclusive reverse: int = 0 }
CumSum { 11: @cumulative  14: T += float16 bfloat16 }
CumProd { 26: @cumulative; T += float16 bfloat16 }

@loss { T = floats; ignore_index: int?; reduction: string(none sum mean) = mean }
NegativeLogLikelihoodLoss {
    12: (input: T, target: indices, weight: T?) -> (loss: T); @loss  13:  22: T += bfloat16
}
SoftmaxCrossEntropyLoss {
    12: (scores: T, labels: indices, weights: T?) -> (output: T, log_prob: T?); @loss  13: T += bfloat16
}
)";

}  // namespace onnxio::detail::signatures
