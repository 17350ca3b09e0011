#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/mobile/detail/operator_name.hpp"
#include "onnxio/mobile/provider.hpp"
#include "onnxio/mobile/rules.hpp"

// What ONNX Runtime's NNAPI and Core ML providers run.
namespace onnxio::detail::partitioning {

/// Operators, separated by spaces, that share a caveat.
struct OperatorGroup {
    std::string_view operators;
    std::string_view caveat{};
};

/// An operator that is in several groups has all their caveats.
inline mobile::Provider make_provider(std::string name, std::optional<std::size_t> max_rank,
                                      std::initializer_list<OperatorGroup> groups) {
    mobile::Provider provider{.name = std::move(name), .max_rank = max_rank};
    for (OperatorGroup group : groups) {
        while (!group.operators.empty()) {
            std::string& caveat = provider.operators[*parse_operator_name(take_until(group.operators, " "))];
            caveat += concat(caveat.empty() ? "" : "; ", group.caveat);
        }
    }
    return provider;
}

inline constexpr std::size_t coreml_max_rank = 5;

inline mobile::Provider nnapi_2022() {
    return make_provider(
        "NNAPI", std::nullopt,
        {{"Abs Add Cast Clip Concat Div Elu Exp Flatten Floor Identity Log MatMul Max Min Mul Neg Pow Relu "
          "Reshape Sigmoid Sin Slice Softmax Sqrt Sub Tanh Transpose"},
         {"AveragePool Conv GlobalAveragePool GlobalMaxPool MaxPool QLinearConv Resize "
          "com.microsoft:QLinearAveragePool",
          "two spatial axes only"},
         {"Conv QLinearConv", "needs constant weights and bias"},
         {"DequantizeLinear QLinearConv QLinearMatMul QuantizeLinear com.microsoft:QLinearAdd "
          "com.microsoft:QLinearAveragePool com.microsoft:QLinearSigmoid",
          "needs constant scales and zero points"},
         {"Gemm", "needs a constant B, or transB set"},
         {"Squeeze", "needs constant axes"}});
}

inline mobile::Provider nnapi_1_26() {
    mobile::Provider provider = make_provider(
        "NNAPI", std::nullopt,
        {{"BatchNormalization LRN LeakyRelu PRelu ReduceMean"},
         {"DepthToSpace", "mode DCR only"},
         {"Gather", "needs indices that are constant or int32"},
         {"Pad", "mode constant only; needs constant pads, none negative, and a constant value"},
         {"Split", "the parts must divide the axis evenly; any stated sizes must be constant"},
         {"Unsqueeze", "needs constant axes"}});
    provider.operators.merge(nnapi_2022().operators);
    return provider;
}

inline mobile::Provider coreml_2022() {
    return make_provider("CoreML", std::nullopt,
                         {{"Add ArgMax BatchNormalization Cast Clip Concat Relu Reshape Resize Sigmoid "
                           "Squeeze Tanh Transpose"},
                          {"AveragePool GlobalAveragePool GlobalMaxPool MaxPool", "two spatial axes only"},
                          {"Conv", "one or two spatial axes only; needs constant weights and bias"},
                          {"Gemm MatMul", "needs a constant B"}});
}

/// The published list loses `ReduceSum` to a typo.
inline mobile::Provider coreml_neural_network_1_26() {
    mobile::Provider provider = make_provider(
        "CoreML NeuralNetwork", coreml_max_rank,
        {{"Div Flatten LRN LeakyRelu Mul Reciprocal ReduceSum Softmax Sqrt Sub"},
         {"DepthToSpace", "mode DCR only"},
         {"Gather", "the indices cannot be a scalar"},
         {"Pad", "mode constant only, on the last two axes; needs constant pads, value and axes"},
         {"Pow", "float inputs only"},
         {"PRelu", "needs a constant slope, with one element or the shape [C,1,1]"},
         {"Resize",
          "rank 4 only; needs constant scales or sizes, asymmetric coordinates, mode linear or nearest "
          "with floor, and no exclude_outside"},
         {"Shape", "the whole shape only, without start or end"},
         {"Slice", "needs constant bounds, axes and steps, and a result that is not empty"},
         {"Split", "any stated sizes must be constant"}});
    provider.operators.merge(coreml_2022().operators);
    return provider;
}

/// The published list misspells `ArgMax`.
inline mobile::Provider coreml_ml_program_1_26() {
    return make_provider(
        "CoreML MLProgram", coreml_max_rank,
        {{"Add ArgMax Cast Clip Concat Div Elu Erf Exp Gelu GroupNormalization HardSigmoid "
          "InstanceNormalization LayerNormalization LeakyRelu Max Mul PRelu ReduceMax ReduceMean ReduceSum "
          "Relu Reshape Round Shape Sigmoid Softmax Softplus Sqrt Squeeze Sub Tanh Transpose Unsqueeze"},
         {"AveragePool GlobalAveragePool GlobalMaxPool MaxPool", "two spatial axes only"},
         {"Conv", "one or two spatial axes only; any bias must be constant"},
         {"ConvTranspose",
          "needs constant weights and bias, and the default kernel_shape and output_padding; no SAME "
          "padding and no output_shape"},
         {"DepthToSpace", "mode CRD needs a fixed shape"},
         {"Gemm", "needs a constant B"},
         {"GridSample", "rank 4 only; not every mode, such as linear with reflection and unaligned corners"},
         {"MatMul", "no transposed A, and no scaling by alpha or beta"},
         {"Pow", "float inputs only"},
         {"Reciprocal", "Core ML adds an epsilon of 1e-4"},
         {"Resize", "only some combinations of attributes"},
         {"Slice", "needs initializers for its bounds, axes and steps"},
         {"Split", "any stated sizes must be constant"},
         {"com.microsoft:QuickGelu", "runs as two multiplications and a sigmoid"}});
}

}  // namespace onnxio::detail::partitioning

namespace onnxio::mobile {

ONNXIO_API std::vector<Provider> default_providers(Rules rules) {
    using namespace detail::partitioning;
    if (rules == Rules::v2022) {
        return {nnapi_2022(), coreml_2022()};
    }
    return {nnapi_1_26(), coreml_neural_network_1_26(), coreml_ml_program_1_26()};
}

}  // namespace onnxio::mobile
