#pragma once

#include <cstddef>
#include <cstdint>

#include "onnxio/shapes/detail/rules/common.hpp"

// Normalizations, recurrent layers and attention.
namespace onnxio::detail::inference {

/// The first version flattens at its axis, which may lie behind the last.
inline void softmax(Context& node) {
    like_input(node);
    if (node.opset() >= 11) {
        node.axis(node.int_attribute("axis"), node.shape(0));
    }
}

inline void require_scale_and_bias(Context& node, const Dim& length) {
    require_vector(node, 1, "the scale", length);
    require_vector(node, 2, "the bias", length);
}

inline void batch_normalization(Context& node) {
    like_input(node);
    const Shape statistics = node.int_attribute("spatial") != 0 ? Shape{node.shape(0)[1]} : Shape();
    if (statistics.has_rank()) {
        require_scale_and_bias(node, statistics[0]);
        require_vector(node, 3, "the mean", statistics[0]);
        require_vector(node, 4, "the variance", statistics[0]);
    }
    for (std::size_t i = 1; i < node.output_count(); ++i) {
        node.set_output(i, node.type(3), node.same(node.shape(3), statistics));
    }
}

inline void instance_normalization(Context& node) {
    like_input(node);
    require_scale_and_bias(node, node.shape(0)[1]);
}

/// Before opset 21 there is a scale for each group.
inline void group_normalization(Context& node) {
    like_input(node);
    const Dim groups = positive(node, "num_groups", node.dim_attribute("num_groups"));
    node.divide(node.shape(0)[1], groups);
    require_scale_and_bias(node, node.opset() >= 21 ? node.shape(0)[1] : groups);
}

/// ONNX Runtime also takes a scale and a bias of any shape that has one element for each normalized one.
inline void rms_normalization(Context& node) {
    retyped_input(node);
    const Shape& input = node.shape(0);
    const Dim count = input.from(node.axis(node.int_attribute("axis"), input)).count();
    for (std::size_t i = 1; i <= 2; ++i) {
        if (!meet(node.shape(i).count(), count)) {
            require_stretch(node, i, i == 1 ? "the scale" : "the bias", input);
        }
    }
}

inline void layer_normalization(Context& node) {
    rms_normalization(node);
    const Shape& input = node.shape(0);
    const std::int64_t axis = node.int_attribute("axis");
    const Shape statistics = input.first(axis) + Shape::filled(input.from(axis).rank(), 1);
    set_shape(node, 1, statistics);
    set_shape(node, 2, statistics);
}

inline void set_recurrent(Context& node, const Dim& hidden) {
    const Shape input = node.shape(0, 3);
    const bool batch_first = node.int_attribute("layout") != 0;
    const Dim directions = node.string_attribute("direction") == "bidirectional" ? 2 : 1;
    const Shape state =
        batch_first ? Shape{input[0], directions, hidden} : Shape{directions, input[1], hidden};
    node.set_output(0, node.type(0), batch_first ? state.inserted(1, input[1]) : state.inserted(0, input[0]));
    node.set_output(1, node.type(0), state);
    node.set_output(2, node.type(0), state);
}

template <int gates>
void recurrent(Context& node) {
    const Dim hidden = node.same(node.dim_attribute("hidden_size"), node.shape(2, 3)[2]);
    node.same(node.shape(1), Shape{Dim(), hidden * gates, node.shape(0)[2]});
    node.same(node.shape(2), Shape{Dim(), hidden * gates, hidden});
    node.same(node.shape(3), Shape{Dim(), hidden * gates * 2});
    set_recurrent(node, hidden);
}

/// An input as batch, heads, sequence and head size, whether or not its heads are packed.
inline Shape by_heads(Context& node, std::size_t index, std::string_view head_count) {
    const Shape& input = node.shape(index);
    if (input.rank() != 3) {
        return input.has_rank() ? node.shape(index, 4) : Shape::filled(4);
    }
    const Dim heads = positive(node, head_count, node.dim_attribute(head_count));
    return {input[0], heads, input[1], node.divide(input[2], heads)};
}

inline void attention(Context& node) {
    const Shape query = by_heads(node, 0, "q_num_heads");
    const Shape key = by_heads(node, 1, "kv_num_heads");
    const Shape value = by_heads(node, 2, "kv_num_heads");
    const Dim length = node.same(key[2], value[2]) + (node.has_input(4) ? node.shape(4, 4)[2] : 0);
    const Shape& given = node.shape(0);
    node.set_output(0, node.type(0), given.with(-1, given.rank() == 3 ? query[1] * value[3] : value[3]));
    node.set_output(1, node.type(1), key.with(2, length));
    node.set_output(2, node.type(2), value.with(2, length));
    node.set_output(3, node.type(0), query.with(3, length));
}

inline void linear_attention(Context& node) {
    const Shape query = by_heads(node, 0, "q_num_heads");
    const Shape value = by_heads(node, 2, "kv_num_heads");
    node.set_output(0, node.type(0), node.shape(0, 3).with(2, query[1] * value[3]));
    node.set_output(1, node.type(node.has_input(3) ? 3 : 0),
                    node.same(Shape{query[0], value[1], query[3], value[3]}, node.shape(3)));
}

inline void flex_attention(Context& node) {
    node.set_output(0, node.type(0), node.shape(0, 4).with(3, node.shape(2, 4)[3]));
    node.infer_graph("score_mod", {});
    node.infer_graph("prob_mod", {});
}

inline constexpr BuiltIn layer_rules[] = {
    {"Hardmax LogSoftmax Softmax", softmax},
    {"LpNormalization LRN MeanVarianceNormalization RotaryEmbedding", like_input},
    {"GroupNormalization", group_normalization},
    {"InstanceNormalization", instance_normalization},
    {"BatchNormalization", batch_normalization},
    {"LayerNormalization SimplifiedLayerNormalization", layer_normalization},
    {"RMSNormalization", rms_normalization},
    {"RNN", recurrent<1>},
    {"GRU", recurrent<3>},
    {"LSTM", recurrent<4>},
    {"Attention", attention},
    {"LinearAttention", linear_attention},
};

/// Of `ai.onnx.preview`.
inline constexpr BuiltIn preview_rules[] = {
    {"FlexAttention", flex_attention},
};

}  // namespace onnxio::detail::inference
