#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// The domain `ai.onnx.preview`.
inline constexpr std::string_view preview_table = R"(
FlexAttention {
    1: (Q K V: T) -> (Y: T); T = floats bfloat16
    score_mod prob_mod: graph?; scale: float?; softmax_precision: int?
}
)";

/// The domain `ai.onnx.preview.training`.
inline constexpr std::string_view training_table = R"(
@optimizer { (R: F, T: int64, inputs: V... mixed) -> (outputs: V... mixed); F V = float double }
Adagrad { 1: @optimizer; decay_factor norm_coefficient: float = 0; epsilon: float = 1e-6 }
Adam {
    1: @optimizer; alpha: float = 0.9; beta: float = 0.999; epsilon: float = 1e-6
    norm_coefficient norm_coefficient_post: float = 0
}
Momentum { 1: @optimizer; alpha beta norm_coefficient: float; mode: string(standard nesterov) }
Gradient {
    1: (Inputs: T... mixed) -> (Outputs: U... mixed); T = basic; U = floats
    xs: strings; zs: strings?; y: string
}
)";

}  // namespace onnxio::detail::signatures
