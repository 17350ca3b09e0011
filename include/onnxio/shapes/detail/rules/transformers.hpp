#pragma once

#include <cstddef>
#include <cstdint>

#include "onnxio/shapes/detail/rules/layers.hpp"

// The layers of transformers that ONNX Runtime has in the domain `com.microsoft`.
namespace onnxio::detail::inference {

/// Runtimes leave the statistics unwritten, so they have no sure shape.
inline void skip_normalization(Context& node) {
    like_input(node);
    node.set_output(1, TensorProto::FLOAT, {});
    node.set_output(2, TensorProto::FLOAT, {});
    node.set_output(3, node.type(0), node.shape(0));
}

inline void set_embedded(Context& node, TensorProto::DataType type) {
    const Shape ids = node.shape(0, 2);
    const Shape shape = ids + Shape{node.shape(2, 2)[1]};
    node.set_output(0, type, shape);
    node.set_output(1, TensorProto::INT32, {ids[0]});
    node.set_output(2, type, shape);
}

inline void embed_normalization(Context& node) {
    set_embedded(node, node.type(2));
}

inline void quantized_embed_normalization(Context& node) {
    set_embedded(node, TensorProto::FLOAT);
}

/// The length of a cache that held `past` positions, after `added` more. A shared buffer keeps its length.
inline Dim cache_length(Context& node, const Dim& past, const Dim& added) {
    return node.int_attribute("past_present_share_buffer", 0) != 0 ? past : past + added;
}

/// Attention with the weights of its three projections side by side, and keys and values in one cache.
template <std::size_t typed_input, std::size_t past_input>
void projected_attention(Context& node) {
    const Shape input = node.shape(0, 3);
    const List widths(node.ints_attribute("qkv_hidden_sizes"));
    const Dim width = widths.length() == 0 ? node.shape(1, 2)[1] / 3 : widths[2];
    const Dim heads = positive(node, "num_heads", node.dim_attribute("num_heads"));
    const Dim past = node.has_input(past_input) ? node.shape(past_input, 5)[3] : 0;
    node.set_output(0, node.type(typed_input), input.with(2, width));
    node.set_output(1, node.type(typed_input),
                    {2, input[0], heads, cache_length(node, past, input[1]), width / heads});
}

/// Keys and values come by heads, with their heads side by side, or packed with each other or the query.
template <std::size_t past_input>
void multi_head_attention(Context& node) {
    const Shape& query = node.shape(0);
    if (query.has_rank() && query.size() != 3 && query.size() != 5) {
        node.fail(concat("the query is ", query.str(), ", but must have rank 3 or 5"));
    }
    const Dim heads = positive(node, "num_heads", node.dim_attribute("num_heads"));
    const Shape key = node.shape(1).rank() == 3 ? by_heads(node, 1, "num_heads") : Shape::filled(4);
    const bool has_values = node.has_input(2);
    const Shape value = has_values ? by_heads(node, 2, "num_heads") : Shape::filled(4);
    const Dim packed_width = query.rank() == 5 ? query[2] * query[4] : node.has_input(1) ? query[2] : Dim();
    node.set_output(0, node.type(0), {query[0], query[1], has_values ? heads * value[3] : packed_width});

    // With `past_sequence_length`, or in the decoder's own operator, the cache may be a shared buffer.
    const bool grows = past_input == 6 && !node.has_input(8);
    const Dim past = node.has_input(past_input) ? node.shape(past_input, 4)[2] : 0;
    const Dim length = grows ? past + key[2] : Dim();
    node.set_output(1, node.type(0), {query[0], heads, length, key[3]});
    node.set_output(2, node.type(0), {query[0], heads, length, value[3]});
}

/// The cache is as long as the total length, or stays longer where it is a shared buffer.
inline void group_query_attention(Context& node) {
    const Shape query = node.shape(0, 3);
    const Dim heads = positive(node, "num_heads", node.dim_attribute("num_heads"));
    const Dim groups = positive(node, "kv_num_heads", node.dim_attribute("kv_num_heads"));
    const Dim head_size = query[2] / (node.has_input(1) ? heads : heads + groups * 2);
    node.set_output(0, node.type(0), query.with(2, node.has_input(1) ? query[2] : heads * head_size));
    for (std::size_t i = 1; i <= 2; ++i) {
        const bool has_past = node.has_input(2 + i);
        const Shape past = has_past ? node.shape(2 + i, 4) : Shape{query[0], groups, 0, head_size};
        node.set_output(i, node.type(has_past ? 2 + i : 0),
                        {query[0], groups, maximum(past[2], node.scalar(6)), past[3]});
    }
    node.set_output(3, node.type(0), {query[0], heads, query[1], node.scalar(6)});
}

inline void remove_padding(Context& node) {
    const Shape input = node.shape(0, 3);
    node.set_output(0, node.type(0), {Dim(), input[2]});
    node.set_output(1, TensorProto::INT32, input.first(2));
    node.set_output(2, TensorProto::INT32, {input[0] + 1});
    node.set_output(3, TensorProto::INT32, {1});
}

inline void restore_padding(Context& node) {
    node.set_output(0, node.type(0), node.shape(1, 2) + Shape{node.shape(0, 2)[1]});
}

/// The runtime feeds the graphs itself, so only their declarations say what they take.
inline void infer_decoders(Context& node) {
    for (const char* name : {"encoder", "init_decoder", "decoder"}) {
        node.infer_graph(name, {});
    }
}

inline void beam_search(Context& node) {
    infer_decoders(node);
    const Dim batch = node.shape(0)[0];
    node.set_output(0, TensorProto::INT32, {batch, node.scalar(4), node.scalar(1)});
    node.set_output(1, node.type(5), {batch, node.scalar(4)});
    node.set_output(2, node.type(5), {Dim(), batch, node.scalar(3), Dim()});
}

inline void greedy_search(Context& node) {
    infer_decoders(node);
    node.set_output(0, TensorProto::INT32, {node.shape(0)[0], node.scalar(1)});
}

inline constexpr BuiltIn transformer_rules[] = {
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization", skip_normalization},
    {"EmbedLayerNormalization", embed_normalization},
    {"QEmbedLayerNormalization", quantized_embed_normalization},
    {"Attention", projected_attention<0, 4>},
    {"QAttention", projected_attention<2, 8>},
    {"MultiHeadAttention", multi_head_attention<6>},
    {"DecoderMaskedMultiHeadAttention", multi_head_attention<5>},
    {"GroupQueryAttention", group_query_attention},
    {"RotaryEmbedding", like_input},
    {"RemovePadding", remove_padding},
    {"RestorePadding", restore_padding},
    {"BeamSearch", beam_search},
    {"GreedySearch", greedy_search},
};

}  // namespace onnxio::detail::inference
