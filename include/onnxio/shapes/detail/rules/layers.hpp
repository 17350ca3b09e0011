#pragma once

#include <cstddef>
#include <cstdint>

#include "onnxio/shapes/detail/rules/common.hpp"

// Normalizations, recurrent layers and attention.
namespace onnxio::detail::inference {

inline void batch_normalization(Context& node) {
    like_input(node);
    const Shape statistics = node.int_attribute("spatial") != 0 ? Shape{node.shape(0)[1]} : Shape();
    for (std::size_t i = 1; i < node.output_count(); ++i) {
        node.set_output(i, node.type(3), node.same(node.shape(3), statistics));
    }
}

inline void layer_normalization(Context& node) {
    retyped_input(node);
    const Shape& input = node.shape(0);
    const std::int64_t axis = node.int_attribute("axis");
    const Shape statistics = input.first(axis) + Shape::filled(input.from(axis).rank(), 1);
    set_shape(node, 1, statistics);
    set_shape(node, 2, statistics);
}

inline void recurrent(Context& node) {
    const Shape input = node.shape(0, 3);
    const bool batch_first = node.int_attribute("layout") != 0;
    const Dim directions = node.string_attribute("direction") == "bidirectional" ? 2 : 1;
    const Dim hidden = node.same(node.dim_attribute("hidden_size"), node.shape(2, 3)[2]);
    const Shape state =
        batch_first ? Shape{input[0], directions, hidden} : Shape{directions, input[1], hidden};
    node.set_output(0, node.type(0), batch_first ? state.inserted(1, input[1]) : state.inserted(0, input[0]));
    node.set_output(1, node.type(0), state);
    node.set_output(2, node.type(0), state);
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
    {"Hardmax LogSoftmax Softmax RotaryEmbedding", like_input},
    {"GroupNormalization InstanceNormalization LpNormalization LRN MeanVarianceNormalization", like_input},
    {"BatchNormalization", batch_normalization},
    {"LayerNormalization", layer_normalization},
    {"RMSNormalization", retyped_input},
    {"GRU LSTM RNN", recurrent},
    {"Attention", attention},
    {"LinearAttention", linear_attention},
};

/// Of `ai.onnx.preview`.
inline constexpr BuiltIn preview_rules[] = {
    {"FlexAttention", flex_attention},
};

}  // namespace onnxio::detail::inference
