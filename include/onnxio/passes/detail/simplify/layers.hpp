#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxio/passes/detail/simplify/weights.hpp"

// The operators whose result is a linear function of their weights and bias, channel by channel.
namespace onnxio::detail::simplifying {

/// The types for which runtimes have `Conv` and `Gemm`.
constexpr bool is_fusable(TensorProto::DataType type) noexcept {
    return type == TensorProto::FLOAT || type == TensorProto::DOUBLE || type == TensorProto::FLOAT16;
}

/// Before opset 7, arithmetic broadcasts by other rules.
inline bool is_broadcasting(const Node& node, std::string_view op_type) noexcept {
    return node.is(op_type) && node.opset() >= 7 && is_simple(node, 2) && node.input(1) != nullptr;
}

/// Of an operator with two inputs: the second if the first is constant, else the first.
inline std::size_t variable_side(const Node& node) {
    return node.input(0)->constant() != nullptr ? 1 : 0;
}

/// A node whose second input is its constant weights.
struct Layer {
    Node* node = nullptr;
    Array weights{};
    Node* adder = nullptr;  ///< The `Add` after an operator that has no input for a bias.
    Value* bias = nullptr;
    double bias_factor = 1;

    std::size_t rank = 0;  ///< Of the result.
    std::size_t channel_axis = 1;
    std::size_t weights_axis = 0;  ///< The one that counts the channels of a group.
    std::size_t groups = 1;        ///< Above 1, they divide the first axis of the weights.

    std::size_t channels() const noexcept {
        return static_cast<std::size_t>(weights.dims[weights_axis]) * groups;
    }
    bool has_bias_input() const noexcept { return !node->is("MatMul") && !node->is("RMSNormalization"); }
};

/// Fills in how the channels of the result lie in the weights; false for an operator that is no layer.
inline bool find_channels(Layer& layer) {
    const Node& node = *layer.node;
    const Dims& dims = layer.weights.dims;
    layer.rank = dims.size();
    if (node.is("Conv")) {
        return dims.size() >= 3;
    }
    if (node.is("ConvTranspose")) {
        const std::int64_t groups = integer_of(node, "group").value_or(0);
        layer.weights_axis = 1;
        layer.groups = static_cast<std::size_t>(groups);
        return dims.size() >= 3 && groups > 0 && dims[0] % groups == 0;
    }
    if (node.is("Gemm")) {
        const Result<float> beta = node.view().try_get<float>("beta");
        const std::optional<std::int64_t> is_transposed = integer_of(node, "transB");
        layer.weights_axis = is_transposed == 0 ? 1 : 0;
        layer.bias_factor = beta ? static_cast<double>(*beta) : 0;
        return dims.size() == 2 && node.opset() >= 7 && beta && is_transposed;
    }
    const bool is_last = node.is("MatMul") || node.is("LayerNormalization") || node.is("RMSNormalization");
    if (!is_last && !node.is("BatchNormalization") && !node.is("InstanceNormalization")) {
        return false;
    }
    layer.rank = static_cast<std::size_t>(node.output()->shape().size());
    layer.channel_axis = is_last ? layer.rank - 1 : 1;
    layer.weights_axis = node.is("MatMul") ? 1 : 0;
    return dims.size() == layer.weights_axis + 1 && layer.channel_axis < layer.rank;
}

/// Whether the bias is absent, or a constant with an entry for each channel or one for all.
inline bool has_sound_bias(Session& session, const Layer& layer) {
    const std::optional<Array> bias = session.array_of(layer.bias);
    if (!bias || !is_fusable(bias->type)) {
        return layer.bias == nullptr;
    }
    const Dims list{static_cast<std::int64_t>(layer.channels())};
    const bool broadcasts = layer.adder != nullptr || layer.node->is("Gemm");
    if (!broadcasts || bias->rank() > layer.rank) {
        return bias->dims == list;
    }
    return bias->size() == 1 || (bias->size() == layer.channels() && bias->dims.back() == list[0]);
}

/// The layer that ends in `last`.
inline std::optional<Layer> layer_at(Session& session, Node* last) {
    Layer layer{.node = last};
    if (last != nullptr && is_broadcasting(*last, "Add")) {
        layer.adder = last;
        layer.node = sole_producer(*last, variable_side(*last));
    }
    const Node* node = layer.node;
    if (node == nullptr || !is_simple(*node, node->is("BatchNormalization") ? 5 : 3) ||
        (layer.adder != nullptr && layer.has_bias_input())) {
        return std::nullopt;
    }
    layer.weights = array_or_blank(session, node->input(1)).value_or(Array());
    layer.bias = layer.adder != nullptr ? last->input(1 - variable_side(*last)) : node->input(2);
    const bool is_sound = is_fusable(layer.weights.type) && size_in_bytes(layer.weights) != 0 &&
                          find_channels(layer) && has_sound_bias(session, layer);
    return is_sound ? std::optional(layer) : std::nullopt;
}

}  // namespace onnxio::detail::simplifying
