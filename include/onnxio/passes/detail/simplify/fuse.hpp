#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/graph/get_attribute.hpp"
#include "onnxio/passes/detail/simplify/editor.hpp"

// The passes that merge an operator into the `Conv` or `MatMul` before it.
namespace onnxio::detail::simplifying {

/// The types for which runtimes have `Conv` and `Gemm`.
constexpr bool is_fusable(TensorProto::DataType type) noexcept {
    return type == TensorProto::FLOAT || type == TensorProto::DOUBLE || type == TensorProto::FLOAT16;
}

/// Before opset 7, `Add` and `Mul` broadcast by other rules.
inline bool is_broadcasting(const Editor& editor, const Node& node, std::string_view op_type) noexcept {
    return node.is(op_type) && editor.opset() >= 7 && node.is_simple(2) && node.input(1) != nullptr;
}

/// `x * scale + shift`, on one channel.
struct Affine {
    double scale = 1;
    double shift = 0;
};

/// What an `Add` or `Mul` by `operand` does to each channel of the result of a `Conv`; empty if it does more.
inline std::vector<Affine> broadcast_effect(const Node& node, const Array* operand, const Array& weights) {
    if (operand == nullptr || operand->type != weights.type || operand->rank() > weights.rank()) {
        return {};
    }
    Dims dims = operand->dims;
    dims.insert(dims.begin(), weights.rank() - dims.size(), 1);
    const bool is_per_channel =
        dims[1] == weights.dims[0] && operand->size() == static_cast<std::size_t>(dims[1]);
    if (!is_per_channel && operand->size() != 1) {
        return {};
    }
    std::vector<Affine> effect(static_cast<std::size_t>(weights.dims[0]));
    for (std::size_t channel = 0; channel < effect.size(); ++channel) {
        const double value = (*operand)[is_per_channel ? channel : 0].real;
        effect[channel] = node.is("Mul") ? Affine{.scale = value} : Affine{.shift = value};
    }
    return effect;
}

inline bool is_channel_list(const Array* array, const Array& weights) {
    return array != nullptr && is_fusable(array->type) && array->dims == Dims{weights.dims[0]};
}

/// What an inference-time `BatchNormalization` with constant statistics does to each channel, or nothing.
inline std::vector<Affine> normalization_effect(const Editor& editor, const Node& node,
                                                const Array& weights) {
    const Result<float> epsilon = editor.view(node).try_get<float>("epsilon");
    const bool is_inference = integer_of(editor, node, "is_test").value_or(0) != 0 &&
                              integer_of(editor, node, "training_mode") == 0;
    if (!epsilon || !is_inference || integer_of(editor, node, "spatial") != 1) {
        return {};
    }
    const Array* gain = array_of(node.input(1));
    const Array* offset = array_of(node.input(2));
    const Array* mean = array_of(node.input(3));
    const Array* variance = array_of(node.input(4));
    for (const Array* array : {gain, offset, mean, variance}) {
        if (!is_channel_list(array, weights)) {
            return {};
        }
    }
    std::vector<Affine> effect;
    for (std::size_t channel = 0; channel < gain->size(); ++channel) {
        const double spread = (*variance)[channel].real + static_cast<double>(*epsilon);
        if (!(spread > 0)) {
            return {};
        }
        const double scale = (*gain)[channel].real / std::sqrt(spread);
        effect.push_back({scale, (*offset)[channel].real - (*mean)[channel].real * scale});
    }
    return effect;
}

/// A weight that has to stay finite in its type; a fused infinity would spread where it did not before.
inline std::optional<Number> finite_weight(double value, TensorProto::DataType type) noexcept {
    const double largest = type == TensorProto::FLOAT16 ? 65504.0 : static_cast<double>(max_of<float>);
    return std::fabs(value) <= largest ? std::optional(to_number(value)) : std::nullopt;
}

/// Gives `conv` the weights and bias that include `effect`, and puts it in the place of `node`.
inline bool absorb_effect(Editor& editor, Node& conv, Node& node, const std::vector<Affine>& effect) {
    const Array& weights = *array_of(conv.input(1));
    const Array* bias = array_of(conv.input(2));
    const bool scales = !node.is("Add");
    const bool needs_bias = bias != nullptr || !node.is("Mul");
    const bool keeps_weights = !scales && conv.input(1)->has_one_reader();
    const std::uint64_t freed =
        bytes_freed_by(conv) + bytes_freed_by(node) - (keeps_weights ? weights.data.size() : 0);
    const std::uint64_t added =
        (scales ? weights.data.size() : 0) + (needs_bias ? effect.size() * weights.width() : 0);
    if (!editor.allowance().fits(added, freed)) {
        return false;
    }

    const eval::Filler filler(editor.allowance(), freed);
    const std::size_t per_channel = weights.size() / effect.size();
    std::size_t index = 0;
    const auto next_weight = [&] {
        const std::size_t at = index++;
        return finite_weight(weights[at].real * effect[at / per_channel].scale, weights.type);
    };
    std::size_t channel = 0;
    const auto next_bias = [&] {
        const std::size_t at = channel++;
        const double old = bias != nullptr ? (*bias)[at].real : 0;
        return finite_weight(old * effect[at].scale + effect[at].shift, weights.type);
    };
    Array new_weights{weights.type, weights.dims};
    Array new_bias{weights.type, {weights.dims[0]}};
    if ((scales && !filler.generate(new_weights, next_weight)) ||
        (needs_bias && !filler.generate(new_bias, next_bias))) {
        return false;
    }

    editor.allowance().grow(added, freed);
    const String& stem = node.outputs[0]->name;
    std::vector<Value*> inputs{conv.input(0), conv.input(1)};
    if (scales) {
        inputs[1] = &editor.add_constant(*node.scope, stem + "_weights", to_tensor(new_weights));
    }
    if (needs_bias) {
        inputs.push_back(&editor.add_constant(*node.scope, stem + "_bias", to_tensor(new_bias)));
    }
    editor.absorb(node, conv, inputs);
    return true;
}

/// The weights of a `Conv` whose weights and bias are sound constants, or null.
inline const Array* conv_weights(const Node* conv) {
    if (conv == nullptr || !conv->is("Conv") || !conv->is_simple(3)) {
        return nullptr;
    }
    const Array* weights = array_of(conv->input(1));
    if (weights == nullptr || !is_fusable(weights->type) || weights->rank() < 3 || weights->size() == 0) {
        return nullptr;
    }
    return conv->input(2) == nullptr || is_channel_list(array_of(conv->input(2)), *weights) ? weights
                                                                                            : nullptr;
}

inline bool fuse_conv(Editor& editor, Node& node) {
    const bool normalizes = node.is("BatchNormalization") && node.is_simple(5);
    if (!normalizes && !is_broadcasting(editor, node, "Add") && !is_broadcasting(editor, node, "Mul")) {
        return false;
    }
    const std::size_t side = normalizes || !node.input(0)->is_constant ? 0 : 1;
    Node* conv = node.sole_producer(side);
    const Array* weights = conv_weights(conv);
    if (weights == nullptr || !editor.allowance().take_work(static_cast<std::uint64_t>(weights->dims[0]))) {
        return false;
    }
    const std::vector<Affine> effect = normalizes
                                           ? normalization_effect(editor, node, *weights)
                                           : broadcast_effect(node, array_of(node.input(1 - side)), *weights);
    return !effect.empty() && absorb_effect(editor, *conv, node, effect);
}

/// Whether adding along this axis is sure not to stretch the product. A known size above 1 cannot be.
inline bool fits_within(const Extent& addend, const Extent& product) noexcept {
    return addend.size == 1 || product.size > 1 ||
           (!addend.symbol.empty() && addend.symbol == product.symbol);
}

inline bool can_become_gemm(const Node* matmul, const Value& addend) {
    if (matmul == nullptr || !matmul->is("MatMul") || !matmul->is_simple(2)) {
        return false;
    }
    const auto a = extents_of(matmul->input(0));
    const auto b = extents_of(matmul->input(1));
    const auto c = extents_of(&addend);
    if (!a || !b || !c || a->size() != 2 || b->size() != 2 || c->size() > 2) {
        return false;
    }
    return is_fusable(element_type_in(addend)) && (c->empty() || fits_within(c->back(), b->back())) &&
           (c->size() < 2 || fits_within(c->front(), a->front()));
}

inline bool fuse_gemm(Editor& editor, Node& node) {
    if (!is_broadcasting(editor, node, "Add")) {
        return false;
    }
    for (std::size_t side = 0; side < 2; ++side) {
        Node* matmul = node.sole_producer(side);
        Value* addend = node.input(1 - side);
        if (can_become_gemm(matmul, *addend)) {
            matmul->proto->op_type = "Gemm";
            matmul->proto->attribute.clear();
            editor.absorb(node, *matmul, {matmul->input(0), matmul->input(1), addend});
            return true;
        }
    }
    return false;
}

}  // namespace onnxio::detail::simplifying
