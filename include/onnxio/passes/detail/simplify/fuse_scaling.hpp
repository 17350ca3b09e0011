#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/arithmetic.hpp"
#include "onnxio/passes/detail/simplify/layers.hpp"
#include "onnxio/passes/detail/simplify/transposes.hpp"

// The passes that merge constant arithmetic or a batch norm into the weights of the layer before it.
namespace onnxio::detail::simplifying {

/// `x * scale + shift`, on one channel.
struct Affine {
    double scale = 1;
    double shift = 0;
};

/// What a node does to each channel. It has none if the node does more than that.
struct Effect {
    std::vector<Affine> channels{};
    bool scales = true;
    bool shifts = true;
};

/// Of arithmetic with a constant, on a result of the layer that has its channels along `axis`.
inline Effect arithmetic_effect(Session& session, const Node& node, const Layer& layer, std::size_t axis) {
    const bool is_second = variable_side(node) == 1;
    const std::optional<Array> operand = session.array_of(node.input(is_second ? 0 : 1));
    if (!operand || operand->type != layer.weights.type || operand->rank() > layer.rank ||
        (node.is("Div") && is_second)) {
        return {};
    }
    Dims dims = operand->dims;
    dims.insert(dims.begin(), layer.rank - dims.size(), 1);
    const bool is_per_channel =
        std::cmp_equal(dims[axis], layer.channels()) && operand->size() == layer.channels();
    if (!is_per_channel && operand->size() != 1) {
        return {};
    }
    const bool shifts = node.is("Add") || node.is("Sub");
    const bool negates = node.is("Sub") && is_second;
    Effect effect{.scales = !shifts || negates, .shifts = shifts};
    for (std::size_t channel = 0; channel < layer.channels(); ++channel) {
        const double value = (*operand)[is_per_channel ? channel : 0].real;
        if (shifts) {
            effect.channels.push_back({negates ? -1.0 : 1.0, node.is("Sub") && !negates ? -value : value});
        } else {
            effect.channels.push_back({.scale = node.is("Div") ? eval::quotient(1, value) : value});
        }
    }
    return effect;
}

/// Of an inference-time `BatchNormalization` with constant statistics.
inline Effect normalization_effect(Session& session, const Node& node, std::size_t channels) {
    const Result<float> epsilon = node.view().try_get<float>("epsilon");
    const bool is_inference =
        integer_of(node, "is_test").value_or(0) != 0 && integer_of(node, "training_mode") == 0;
    if (!epsilon || !is_inference || integer_of(node, "spatial") != 1) {
        return {};
    }
    const Array gain = session.array_of(node.input(1)).value_or(Array());
    const Array offset = session.array_of(node.input(2)).value_or(Array());
    const Array mean = session.array_of(node.input(3)).value_or(Array());
    const Array variance = session.array_of(node.input(4)).value_or(Array());
    for (const Array* list : {&gain, &offset, &mean, &variance}) {
        if (!is_fusable(list->type) || list->rank() != 1 || list->size() != channels) {
            return {};
        }
    }
    Effect effect;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const double spread = variance[channel].real + static_cast<double>(*epsilon);
        if (!(spread > 0)) {
            return {};
        }
        const double scale = gain[channel].real / std::sqrt(spread);
        effect.channels.push_back({scale, offset[channel].real - mean[channel].real * scale});
    }
    return effect;
}

/// A weight that has to stay finite in its type; a fused infinity would spread where it did not before.
inline std::optional<Number> finite_weight(double value, TensorProto::DataType type) noexcept {
    const double largest = type == TensorProto::FLOAT16 ? 65504.0 : static_cast<double>(max_of<float>);
    return std::fabs(value) <= largest ? std::optional(to_number(value)) : std::nullopt;
}

/// Whether a float16 weight would lose more than three bits below the normal range, which starts at 2^-14.
/// What a wider type loses there is too little for any finite input to bring to light.
inline bool underflows_float16(double weight, double scale) noexcept {
    return weight * scale != 0 && std::fabs(weight * scale) < 0x1p-17 && std::fabs(scale) < 0x1p-3;
}

inline std::optional<Array> scaled_weights(const Session& session, const eval::Filler& filler,
                                           const Layer& layer, const Effect& effect) {
    const Array& weights = layer.weights;
    Array result{weights.type, weights.dims};
    if (is_blank(weights) || may_stay_blank(session, weights)) {
        return result;
    }
    const bool may_underflow = weights.type == TensorProto::FLOAT16 && session.aim == Aim::saving;
    const auto run = static_cast<std::size_t>(weights.strides()[layer.weights_axis]);
    const std::size_t width = layer.channels() / layer.groups;
    const std::size_t group_size = weights.size() / layer.groups;
    std::size_t index = 0;
    double scale = 1;
    const bool is_filled = filler.generate(result, [&] {
        if (index % run == 0) {
            scale = effect.channels[index / group_size * width + index / run % width].scale;
        }
        const double weight = weights[index++].real;
        return may_underflow && underflows_float16(weight, scale)
                   ? std::nullopt
                   : finite_weight(weight * scale, weights.type);
    });
    return is_filled ? std::optional(result) : std::nullopt;
}

inline std::optional<Array> shifted_bias(Session& session, const eval::Filler& filler, const Layer& layer,
                                         const Effect& effect) {
    const std::optional<Array> bias = session.array_of(layer.bias);
    Array result{layer.weights.type, {static_cast<std::int64_t>(layer.channels())}};
    std::size_t index = 0;
    const bool is_filled = filler.generate(result, [&] {
        const double old = bias ? (*bias)[index % bias->size()].real * layer.bias_factor : 0;
        const Affine& affine = effect.channels[index++];
        return finite_weight(old * affine.scale + affine.shift, result.type);
    });
    return is_filled ? std::optional(result) : std::nullopt;
}

/// Adds the layer to the patch, with the effect of the anchor. Gives its result, or null where it cannot.
inline Value* add_scaled_layer(Session& session, Patch& patch, const Layer& layer, const Effect& effect) {
    const Node& node = *layer.node;
    const bool needs_bias = layer.bias != nullptr || effect.shifts;
    const std::uint64_t freed = bytes_freed_by(session, patch.anchor()) +
                                bytes_freed_with(session, layer.bias) +
                                (effect.scales ? bytes_freed_with(session, node.input(1)) : 0);
    const std::uint64_t added = (effect.scales ? size_in_bytes(layer.weights) : 0) +
                                (needs_bias ? std::uint64_t{layer.channels()} * layer.weights.width() : 0);
    if (!session.allowance.fits(added, freed)) {
        return nullptr;
    }
    const eval::Filler filler(session.allowance, freed);
    const std::optional<Array> bias = needs_bias ? shifted_bias(session, filler, layer, effect) : Array();
    const std::optional<Array> weights =
        bias && effect.scales ? scaled_weights(session, filler, layer, effect) : Array();
    if (!bias || !weights) {
        release_values(*node.input(1)->constant());
        return nullptr;
    }
    session.allowance.grow(added, freed);

    const auto add = [&](const Array& array, Value* source, std::string_view suffix) {
        TensorProto tensor = derived_from({source}, array);
        tensor.name = patch.anchor().output()->name() + suffix;
        return &patch.add_constant(std::move(tensor));
    };
    std::vector<Value*> inputs = node.inputs();
    inputs[1] = effect.scales ? add(*weights, node.input(1), "_weights") : node.input(1);
    Value* addend = needs_bias ? add(*bias, layer.bias, "_bias") : nullptr;
    NodeProto proto = node.proto();
    if (addend != nullptr && layer.has_bias_input()) {
        inputs.resize((std::max)(inputs.size(), std::size_t{3}));
        inputs[2] = std::exchange(addend, nullptr);
        std::erase_if(proto.attribute,
                      [](const AttributeProto& attribute) { return attribute.name == "beta"; });
    }
    Value* result = patch.add_node(std::move(proto), std::move(inputs)).output();
    return addend != nullptr ? &patch.add("Add", {result, addend}) : result;
}

/// The input of a batch norm or of arithmetic that a layer may make, if the node alone reads it.
inline Node* scaled_producer(const Node& node) {
    if (node.is("BatchNormalization")) {
        return is_simple(node, 5) ? sole_producer(node, 0) : nullptr;
    }
    return is_broadcasting(node, node.op_type()) ? sole_producer(node, variable_side(node)) : nullptr;
}

/// Merges `node` into the layer that ends in `last`. Between them there may be a `transpose`.
inline Rewritten absorb(Session& session, Node& node, Node* last, Node* transpose) {
    const std::optional<Layer> layer = layer_at(session, last);
    if (!layer || !session.allowance.take_work(layer->channels())) {
        return std::nullopt;
    }
    std::size_t axis = layer->channel_axis;
    if (transpose != nullptr) {
        const Dims order = order_of(*transpose, layer->rank).value_or(Dims());
        const auto place = std::find(order.begin(), order.end(), static_cast<std::int64_t>(axis));
        if (place == order.end()) {
            return std::nullopt;
        }
        axis = static_cast<std::size_t>(place - order.begin());
    }
    const Effect effect = !node.is("BatchNormalization") ? arithmetic_effect(session, node, *layer, axis)
                          : axis == 1 ? normalization_effect(session, node, layer->channels())
                                      : Effect();
    // A first bias for a `MatMul` would take an `Add` in place of the node that goes.
    const bool needs_adder = effect.shifts && layer->adder == nullptr && !layer->has_bias_input();
    if (effect.channels.empty() || (needs_adder && (!effect.scales || node.opset() < 7))) {
        return std::nullopt;
    }
    Patch patch(node);
    Value* result = add_scaled_layer(session, patch, *layer, effect);
    if (result == nullptr) {
        return std::nullopt;
    }
    if (transpose != nullptr) {
        result = patch.remove(*transpose).add_node(transpose->proto(), {result}).output();
    }
    return patch.replace(*node.output(), *result).remove(*last).remove(*layer->node);
}

inline Rewritten fuse_conv(Session& session, Node& node) {
    Node* conv = scaled_producer(node);
    return conv != nullptr && conv->is("Conv") ? absorb(session, node, conv, nullptr) : std::nullopt;
}

/// Takes what `fuse_conv` does not.
inline Rewritten fuse_scaling(Session& session, Node& node) {
    Node* source = scaled_producer(node);
    if (source == nullptr || (source->is("Conv") && !node.is("Sub") && !node.is("Div"))) {
        return std::nullopt;
    }
    return is_transpose(source) ? absorb(session, node, sole_producer(*source, 0), source)
                                : absorb(session, node, source, nullptr);
}

}  // namespace onnxio::detail::simplifying
