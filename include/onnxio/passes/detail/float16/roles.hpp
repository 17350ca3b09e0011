#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxio/ops/signature.hpp"

// What is known of operators in float16, beyond the types that their signatures allow.
namespace onnxio::detail::half {

/// What an operator does to the range of its values.
enum class Role : std::uint8_t {
    moving,      ///< It copies, picks or compares values, which is as exact in either type.
    arithmetic,  ///< Its results are about as large as its inputs.
    growing,     ///< Its results may pass 65504 where its inputs are ordinary.
    bounding,    ///< Its results are ordinary whatever its inputs are.
    product,     ///< It multiplies matrices, or is not known: most of the gain is here.
    quantizing,  ///< It works with scales, which have to stay as they were calibrated.
};

/// `names` has a space between them.
inline bool is_among(std::string_view name, std::string_view names) noexcept {
    for (std::size_t at = names.find(name); at < names.size(); at = names.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        if ((at == 0 || names[at - 1] == ' ') && (end == names.size() || names[end] == ' ')) {
            return true;
        }
    }
    return false;
}

inline Role role_of(const ops::Signature& signature) noexcept {
    constexpr std::string_view moving =
        "ArgMax ArgMin Cast CastLike CenterCropPad Compress Concat ConstantOfShape DepthToSpace Dropout "
        "Equal "
        "Expand Flatten Gather GatherElements GatherND Greater GreaterOrEqual Identity IsInf IsNaN Less "
        "LessOrEqual NonZero OneHot Pad Reshape ReverseSequence Scatter ScatterElements ScatterND Shape Size "
        "Slice SpaceToDepth Split Squeeze TensorScatter Tile TopK Transpose Trilu Unique Unsqueeze Where";
    constexpr std::string_view growing =
        "Cosh CumProd CumSum DFT Det Exp GlobalLpPool LpPool NegativeLogLikelihoodLoss Pow Range ReduceL1 "
        "ReduceL2 ReduceLogSum ReduceLogSumExp ReduceProd ReduceSum ReduceSumSquare STFT Sinh "
        "SoftmaxCrossEntropyLoss Tan";
    constexpr std::string_view bounding =
        "Acos Acosh Asin Asinh Atan Attention BiasSoftmax Cos Erf GRU GroupQueryAttention HardSigmoid "
        "Hardmax "
        "LSTM Log LogSoftmax MultiHeadAttention Sigmoid Sign Sin Softmax Softsign Tanh";
    constexpr std::string_view quantizing =
        "DequantizeLinear DynamicQuantizeLSTM DynamicQuantizeLinear DynamicQuantizeMatMul "
        "MatMulIntegerToFloat "
        "QAttention QEmbedLayerNormalization QGemm QuantizeLinear";
    const std::string_view name = signature.name;
    if (name.starts_with("QLinear") || is_among(name, quantizing)) {
        return Role::quantizing;
    }
    if (is_among(name, moving)) {
        return Role::moving;
    }
    if (is_among(name, growing)) {
        return Role::growing;
    }
    if (is_among(name, bounding) || name.ends_with("Normalization")) {
        return Role::bounding;
    }
    const bool is_light = signature.is(ops::Trait::elementwise) || signature.is(ops::Trait::reduction) ||
                          name.ends_with("Pool") || is_among(name, "Resize Upsample");
    return is_light ? Role::arithmetic : Role::product;
}

/// Whether an input is a coordinate, an angle, a size or something else in which an error of one part in
/// 2,000 changes the result by far more.
inline bool needs_exact_input(const ops::Signature& signature, std::size_t position) noexcept {
    if (is_among(signature.name, "GridSample MaxRoiPool Resize RoiAlign Upsample")) {
        return position > 0;
    }
    if (signature.name == "OneHot") {
        return position < 2;
    }
    return signature.domain == "ai.onnx.ml" ||
           is_among(
               signature.name,
               "AffineGrid BitCast Ceil Cos Floor MelWeightMatrix Mod NonMaxSuppression Range Round Sin Tan");
}

}  // namespace onnxio::detail::half
