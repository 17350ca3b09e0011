#pragma once

#include <string_view>

#include "onnxio/graph/detail/text.hpp"
#include "onnxio/passes/detail/edit/batch_routes.hpp"

namespace onnxio::detail::batching {

using Router = MaybeRoute (*)(const ir::Node&, Entry);

struct Routing {
    std::string_view domain;
    std::string_view op_types;
    Router router;
};

/// The catalogue tells the elementwise operators and the reductions.
inline constexpr Routing routings[] = {
    {"", "Conv ConvTranspose ConvInteger QLinearConv AveragePool LpPool LRN", first_axis},
    {"", "GlobalAveragePool GlobalMaxPool GlobalLpPool DepthToSpace SpaceToDepth Col2Im", first_axis},
    {"", "InstanceNormalization GroupNormalization STFT", first_axis},
    {"", "BatchNormalization MaxPool", first_axis_alone},
    {"", "GridSample", first_axes<0, 1>},
    {"", "Softmax LogSoftmax Hardmax", softmax},
    {"", "LayerNormalization RMSNormalization SimplifiedLayerNormalization", layer_norm},
    {"", "Split TopK CumSum LpNormalization", beside_axis},
    {"", "Concat GatherElements", side_by_side<0, 1>},
    {"", "ArgMax ArgMin", reduce},
    {"", "Tile Dropout CastLike", straight},
    {"", "Trilu", before_last},
    {"", "Expand", expand},
    {"", "Transpose", transpose},
    {"", "Gather", gather},
    {"", "Slice Pad", slice_or_pad},
    {"", "Resize Upsample", resize},
    {"", "QuantizeLinear DequantizeLinear", quantize},
    {"", "MatMul MatMulInteger", matrix_product<1>},
    {"", "QLinearMatMul", matrix_product<3>},
    {"", "Gemm", gemm<2>},
    {"", "LSTM GRU RNN", recurrent},
    {"ai.onnx.ml", "Imputer Scaler Normalizer LinearClassifier LinearRegressor ZipMap", rows},
    {"ai.onnx.ml", "SVMClassifier SVMRegressor TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor",
     rows},
    {"ai.onnx.ml", "ArrayFeatureExtractor", before_last},
    {"ai.onnx.ml", "LabelEncoder CategoryMapper OneHotEncoder", straight},
    {"com.microsoft", "QLinearGlobalAveragePool QLinearAveragePool QLinearConv NhwcMaxPool", first_axis},
    {"com.microsoft", "FusedConv", first_axes<0, 3>},
    {"com.microsoft", "FusedGemm", gemm<2>},
    {"com.microsoft", "QGemm", gemm<6>},
    {"com.microsoft", "MatMulNBits", before_last},
    {"com.microsoft", "QLinearAdd QLinearMul QLinearSigmoid QLinearLeakyRelu", elementwise},
    {"com.microsoft", "QLinearConcat", side_by_side<2, 3>},
    {"com.microsoft", "QLinearSoftmax", before_axis},
    {"com.microsoft", "QuantizeLinear DequantizeLinear", quantize},
    {"com.microsoft", "SkipLayerNormalization SkipSimplifiedLayerNormalization", skip_layer_norm},
    {"com.microsoft", "EmbedLayerNormalization", first_axes<0, 1, 7, 8>},
    {"com.microsoft", "Attention", fused_attention},
};

/// Null for an operator of which nothing is known.
inline Router router_for(const ir::Node& node) {
    if (is_default_domain(node.proto().domain) && !node.is_standard()) {
        return nullptr;
    }
    for (const Routing& routing : routings) {
        std::string_view names =
            routing.domain == canonical_domain(node.proto().domain) ? routing.op_types : "";
        while (!names.empty()) {
            if (take_until(names, " ") == node.op_type().view()) {
                return routing.router;
            }
        }
    }
    if (node.view().is(ops::Trait::elementwise)) {
        return elementwise;
    }
    return node.view().is(ops::Trait::reduction) ? reduce : nullptr;
}

}  // namespace onnxio::detail::batching
