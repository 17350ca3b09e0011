#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "onnxio/passes/detail/opsets/body.hpp"

// Softmax, dropout, normalizations, recurrent layers and attention.
namespace onnxio::detail::opsets {

/// Up to opset 12 these operators act on all axes from theirs on, and later on theirs alone.
inline bool acts_on_one_axis(Step& step) {
    const std::int64_t axis = step.integer("axis");
    return axis == -1 ||
           (step.shape().has_axis(axis) && step.shape().from(step.from_front(axis) + 1).count() == 1);
}

inline void softmax_on_flattened(Step& step) {
    if (!acts_on_one_axis(step)) {
        Body(step, "X")
            .add(R"(
            Rows = Flatten <axis = @axis> (X)
            Rows = Self <axis = -1> (Rows)
            Sizes = Shape (X)
            Y = Reshape <allowzero = 1> (Rows, Sizes)
        )")
            .replace("Y");
    }
}

inline void softmax_on_last_axis(Step& step) {
    if (acts_on_one_axis(step)) {
        return;
    }
    Ints order = counting(0, step.rank());
    const auto axis = static_cast<std::size_t>(step.from_front(step.integer("axis")));
    if (!step.is_refused()) {
        std::swap(order[axis], order.back());
        Body(step, "X")
            .with("order", order)
            .with("last", step.rank() - 1)
            .add(R"(
            Y = Transpose <perm = @order> (X)
            Y = Self <axis = @last> (Y)
            Y = Transpose <perm = @order> (Y)
        )")
            .replace("Y");
    }
}

inline void drop_is_test(Step& step) {
    step.drop("is_test");
}

inline void drop_output_sequence(Step& step) {
    step.drop("output_sequence");
}

inline void dropout_with_boolean_mask(Step& step) {
    if (step.uses_output(1)) {
        Body(step, "X").add("Y, Mask = Self (X)  Mask = CastLike (Mask, X)").replace("Y Mask");
    } else {
        step.graph.trim_outputs(step.node, 1);
    }
}

/// Outside training, it keeps every element. Only opset 12 says that the mask shows this.
inline void dropout_without_mask(Step& step) {
    if (!step.graph.trim_outputs(step.node, 1)) {
        Body(step, "X")
            .add(R"(Sizes = Shape (X)  True = Cast <to = 9> ("1")  Mask = Expand (True, Sizes))")
            .replace("X Mask");
    }
}

inline void dropout_without_training(Step& step) {
    const bool is_off = step.input(2) == nullptr || (step.known(2) && step.integer("training_mode") == 0);
    step.require(is_off || (step.known(1) && step.real("ratio") == 0),
                 "a Dropout that may train needs opset 12");
    step.drop("seed");
    step.drop("ratio");
    if (step.known(1)) {
        step.set(make_attribute("ratio", step.real("ratio")));
    }
    step.inputs.resize(1);
    dropout_without_mask(step);
}

/// Up to opset 13, the further outputs select training.
inline void batch_normalization_with_mode(Step& step) {
    const auto& outputs = step.node.outputs();
    if (std::count(outputs.begin(), outputs.end(), nullptr) + 1 < std::ssize(outputs)) {
        step.set(make_attribute("training_mode", std::int64_t{1}));
    } else {
        step.graph.trim_outputs(step.node, 1);
    }
}

inline void scale_each_channel(Step& step) {
    Body(step, "X Scale Bias")
        .add(R"(
        Sizes = Shape (X)
        Channels = Gather (Sizes, "1")
        Members = Div (Channels, num_groups)
        Group = Range ("0", Channels, "1")
        Group = Div (Group, Members)
        Scale = Gather (Scale, Group)
        Bias = Gather (Bias, Group)
    )")
        .feed("X Scale Bias");
    if (step.input(0)->element_type() == TensorProto::DOUBLE) {
        step.set(make_attribute("stash_type", std::int64_t{TensorProto::DOUBLE}));
    }
}

inline void recur_with_time_first(Step& step) {
    if (step.integer("layout") == 0) {
        return;
    }
    Body body(step, "X W R B Lengths H C P");
    const bool has_cell = step.node.op_type() == "LSTM";
    body.add("X = Transpose <perm = [1, 0, 2]> (X)")
        .add_if(body["H"] != nullptr, "H = Transpose <perm = [1, 0, 2]> (H)")
        .add_if(body["C"] != nullptr, "C = Transpose <perm = [1, 0, 2]> (C)")
        .add(concat(has_cell ? "Y, H, C" : "Y, H", " = Self <layout = 0> (X, W, R, B, Lengths, H, C, P)"))
        .add("Y = Transpose <perm = [2, 0, 1, 3]> (Y)  H = Transpose <perm = [1, 0, 2]> (H)")
        .add_if(has_cell, "C = Transpose <perm = [1, 0, 2]> (C)")
        .replace("Y H C");
}

/// Version 24 pads a mask that is shorter than the keys.
inline void attention_with_whole_mask(Step& step) {
    const Dim keys = step.shape(1)[-2] + (step.input(4) != nullptr ? step.shape(4)[2] : 0);
    step.require(step.input(3) == nullptr || are_equal(step.shape(3)[-1], keys),
                 "a mask that may be shorter than the keys needs opset 24");
}

inline constexpr Adapter layer_adapters[] = {
    {"BatchNormalization Dropout", 7, drop_is_test, nullptr},
    {"GRU LSTM RNN", 7, drop_output_sequence, nullptr},
    {"Dropout", 10, dropout_with_boolean_mask, dropout_without_mask},
    {"Dropout", 12, nullptr, dropout_without_training},
    {"Hardmax LogSoftmax Softmax", 13, softmax_on_flattened, softmax_on_last_axis},
    {"BatchNormalization", 14, batch_normalization_with_mode, nullptr},
    {"GRU LSTM RNN", 14, nullptr, recur_with_time_first},
    {"GroupNormalization", 21, scale_each_channel, nullptr},
    {"Attention", 24, nullptr, attention_with_whole_mask},
};

}  // namespace onnxio::detail::opsets
