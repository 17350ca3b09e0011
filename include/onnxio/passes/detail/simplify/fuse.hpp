#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/simplify/session.hpp"

// The passes that merge an operator into the `Conv` or `MatMul` before it.
namespace onnxio::detail::simplifying {

/// The types for which runtimes have `Conv` and `Gemm`.
constexpr bool is_fusable(TensorProto::DataType type) noexcept {
    return type == TensorProto::FLOAT || type == TensorProto::DOUBLE || type == TensorProto::FLOAT16;
}

/// Before opset 7, `Add` and `Mul` broadcast by other rules.
inline bool is_broadcasting(const Node& node, std::string_view op_type) noexcept {
    return node.is(op_type) && node.opset() >= 7 && is_simple(node, 2) && node.input(1) != nullptr;
}

/// `x * scale + shift`, on one channel.
struct Affine {
    double scale = 1;
    double shift = 0;
};

/// What an `Add` or `Mul` by `operand` does to each channel of the result of a `Conv`; empty if it does more.
inline std::vector<Affine> broadcast_effect(const Node& node, const std::optional<Array>& operand,
                                            const Array& weights) {
    if (!operand || operand->type != weights.type || operand->rank() > weights.rank()) {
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

inline bool is_channel_list(const std::optional<Array>& array, const Array& weights) {
    return array && is_fusable(array->type) && array->dims == Dims{weights.dims[0]};
}

/// What an inference-time `BatchNormalization` with constant statistics does to each channel, or nothing.
inline std::vector<Affine> normalization_effect(Session& session, const Node& node, const Array& weights) {
    const Result<float> epsilon = node.view().try_get<float>("epsilon");
    const bool is_inference =
        integer_of(node, "is_test").value_or(0) != 0 && integer_of(node, "training_mode") == 0;
    if (!epsilon || !is_inference || integer_of(node, "spatial") != 1) {
        return {};
    }
    const std::optional<Array> gain = session.array_of(node.input(1));
    const std::optional<Array> offset = session.array_of(node.input(2));
    const std::optional<Array> mean = session.array_of(node.input(3));
    const std::optional<Array> variance = session.array_of(node.input(4));
    for (const std::optional<Array>& array : {gain, offset, mean, variance}) {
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
inline Rewritten absorb_effect(Session& session, Node& conv, Node& node, const std::vector<Affine>& effect) {
    const Array weights = *session.array_of(conv.input(1));
    const std::optional<Array> bias = session.array_of(conv.input(2));
    const bool scales = !node.is("Add");
    const bool needs_bias = bias || !node.is("Mul");
    const bool keeps_weights = !scales && conv.input(1)->has_one_reader();
    const std::uint64_t freed = bytes_freed_by(session, conv) + bytes_freed_by(session, node) -
                                (keeps_weights ? weights.data.size() : 0);
    const std::uint64_t added =
        (scales ? weights.data.size() : 0) + (needs_bias ? effect.size() * weights.width() : 0);
    if (!session.allowance.fits(added, freed)) {
        return std::nullopt;
    }

    const eval::Filler filler(session.allowance, freed);
    const std::size_t per_channel = weights.size() / effect.size();
    std::size_t index = 0;
    const auto next_weight = [&] {
        const std::size_t at = index++;
        return finite_weight(weights[at].real * effect[at / per_channel].scale, weights.type);
    };
    std::size_t channel = 0;
    const auto next_bias = [&] {
        const std::size_t at = channel++;
        const double old = bias ? (*bias)[at].real : 0;
        return finite_weight(old * effect[at].scale + effect[at].shift, weights.type);
    };
    Array new_weights{weights.type, weights.dims};
    Array new_bias{weights.type, {weights.dims[0]}};
    if ((scales && !filler.generate(new_weights, next_weight)) ||
        (needs_bias && !filler.generate(new_bias, next_bias))) {
        return std::nullopt;
    }

    session.allowance.grow(added, freed);
    Patch patch(node);
    const auto add = [&](const Array& array, std::string_view suffix) {
        TensorProto tensor = to_tensor(array);
        tensor.name = node.output()->name() + suffix;
        return &patch.add_constant(std::move(tensor));
    };
    std::vector<Value*> inputs{conv.input(0), scales ? add(new_weights, "_weights") : conv.input(1)};
    if (needs_bias) {
        inputs.push_back(add(new_bias, "_bias"));
    }
    return patch.replace(*node.output(), *patch.add_node(conv.proto(), inputs).output()).remove(conv);
}

/// The weights of a `Conv` whose weights and bias are sound constants.
inline std::optional<Array> conv_weights(Session& session, const Node* conv) {
    if (conv == nullptr || !conv->is("Conv") || !is_simple(*conv, 3)) {
        return std::nullopt;
    }
    const std::optional<Array> weights = session.array_of(conv->input(1));
    if (!weights || !is_fusable(weights->type) || weights->rank() < 3 || weights->size() == 0) {
        return std::nullopt;
    }
    const bool has_sound_bias =
        conv->input(2) == nullptr || is_channel_list(session.array_of(conv->input(2)), *weights);
    return has_sound_bias ? weights : std::nullopt;
}

inline Rewritten fuse_conv(Session& session, Node& node) {
    const bool normalizes = node.is("BatchNormalization") && is_simple(node, 5);
    if (!normalizes && !is_broadcasting(node, "Add") && !is_broadcasting(node, "Mul")) {
        return std::nullopt;
    }
    const std::size_t side = normalizes || node.input(0)->constant() == nullptr ? 0 : 1;
    Node* conv = sole_producer(node, side);
    const std::optional<Array> weights = conv_weights(session, conv);
    if (!weights || !session.allowance.take_work(static_cast<std::uint64_t>(weights->dims[0]))) {
        return std::nullopt;
    }
    const std::vector<Affine> effect =
        normalizes ? normalization_effect(session, node, *weights)
                   : broadcast_effect(node, session.array_of(node.input(1 - side)), *weights);
    return effect.empty() ? std::nullopt : absorb_effect(session, *conv, node, effect);
}

/// Whether adding along this axis is sure not to stretch the product. A known size above 1 cannot be.
inline bool fits_within(const Dim& addend, const Dim& product) noexcept {
    return addend == 1 || product.number() > 1 || addend == product;
}

inline bool can_become_gemm(const Node* matmul, const Value& addend) {
    if (matmul == nullptr || !matmul->is("MatMul") || !is_simple(*matmul, 2) || matmul->input(1) == nullptr) {
        return false;
    }
    const Shape a = matmul->input(0)->shape();
    const Shape b = matmul->input(1)->shape();
    const Shape c = addend.shape();
    if (a.rank() != 2 || b.rank() != 2 || !c.has_rank() || c.size() > 2) {
        return false;
    }
    return is_fusable(addend.element_type()) && (c.size() < 1 || fits_within(c[-1], b[1])) &&
           (c.size() < 2 || fits_within(c[0], a[0]));
}

inline Rewritten fuse_gemm(Session& /*session*/, Node& node) {
    for (std::size_t side = 0; side < 2 && is_broadcasting(node, "Add"); ++side) {
        Node* matmul = sole_producer(node, side);
        Value* addend = node.input(1 - side);
        if (can_become_gemm(matmul, *addend)) {
            NodeProto gemm = matmul->proto();
            gemm.op_type = "Gemm";
            gemm.attribute.clear();
            Patch patch(node);
            Node& fused = patch.add_node(std::move(gemm), {matmul->input(0), matmul->input(1), addend});
            return patch.replace(*node.output(), *fused.output()).remove(*matmul);
        }
    }
    return std::nullopt;
}

}  // namespace onnxio::detail::simplifying
