#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// What the optimizers of ONNX Runtime 1.26 write, in the domain `com.microsoft`.
inline constexpr std::string_view microsoft_fused_table = R"(
Gelu { 1: @X_to_Y; T += bfloat16 }
QuickGelu { 1: @X_to_Y; T += bfloat16; alpha: float = 1.702 }
FastGelu { 1: @X_to_Y; add (bias: T?); T += bfloat16 }
BiasGelu { 1: (A B: T) -> (C: T); T = floats bfloat16; is elementwise }
BiasSoftmax { 1: (data bias: T) -> (output: T); T = floats; axis: int = 1; is_inner_broadcast: int }
@dropout { add (ratio: R? = 0.5, training_mode: bool?); T R = floats bfloat16; seed: int?; is random }
BiasDropout { 1: (data bias: T, residual: T?) -> (output: T, mask: bool?); @dropout }
BitmaskDropout { 1: (data: T) -> (output: T, mask: uint32?); @dropout }

NhwcConv { 1: @conv }
FusedConv { 1: @conv; add (Z: T?); activation: string?; activation_params: floats? }
FusedGemm {
    1: (A B: T, C: T?) -> (Y: T); T = floats wide_integers; @scaled_product; beta: float = 1
    activation: string?; activation_alpha activation_beta activation_gamma: float?
}
FusedMatMul { 1: (A B: T) -> (Y: T); T = floats bfloat16; @scaled_product; transBatchA transBatchB: int = 0 }
GemmFastGelu { 1: (X W: T, bias: T?) -> (Y: T); T = short_floats }
SparseToDenseMatMul {
    1: (A: S, B: T) -> (Y: T); S = sparse_tensor(float double wide_integers); T = float double wide_integers
    @scaled_product
}

@skip_norm {
    -> (output: T, mean inv_std_var: float?, input_skip_bias_sum: T?); T = short_floats
    epsilon: float = 1e-12
}
SkipLayerNormalization { 1: (input skip gamma: T, beta bias: T?); @skip_norm }
SkipSimplifiedLayerNormalization { 1: (input skip gamma: T, bias: T?); @skip_norm }
EmbedLayerNormalization {
    1: (input_ids: int32, segment_ids: int32?, word_embedding position_embedding: T, segment_embedding: T?,
        gamma beta: T, mask position_ids: int32?) -> (output: T, mask_index: int32?, embedding_sum: T?)
    T = float float16; epsilon: float = 1e-12; mask_index_type: int?
}

@heads { num_heads: int; scale mask_filter_value: float? }
Attention {
    1: (input weights: T, bias: T?, mask_index: int32?, past attention_bias: T?, past_sequence_length: int32?)
       -> (output: T, present: T?); T = short_floats; @heads; unidirectional: int = 0
    qkv_hidden_sizes: ints?; do_rotary rotary_embedding_dim past_present_share_buffer: int?
}
MultiHeadAttention {
    1: (query: T, key value bias: T?, key_padding_mask: int32?, attention_bias past_key past_value: T?,
        past_sequence_length cache_indirection: int32?) -> (output: T, present_key present_value: T?, qk: U?)
    T U = short_floats; @heads; unidirectional: int = 0
}
DecoderMaskedMultiHeadAttention {
    1: (query: T, key value: T?, mask_index: int32?, attention_bias past_key past_value: T?,
        past_sequence_length beam_width cache_indirection: int32?, bias: T?)
       -> (output: T, present_key present_value: T?, qk: U?)
    T U = float float16; @heads; output_qk past_present_share_buffer: int?
}
GroupQueryAttention {
    1: (query: T, key value: T?, past_key past_value: C?, seqlens_k total_sequence_length: int32,
        cos_cache sin_cache: T?, position_ids: int64?, attention_bias head_sink: T?, k_scale v_scale: float?)
       -> (output: T, present_key present_value: C, output_qk: T?)
    T = short_floats; C = short_floats bytes float8e4m3fn; num_heads kv_num_heads: int; scale softcap: float?
    local_window_size smooth_softmax: int = -1; do_rotary rotary_interleaved kv_cache_bit_width: int?
    qk_output: int = 0; k_quant_type v_quant_type: string = NONE
}
RotaryEmbedding {
    1: (input: T, position_ids: int64, cos_cache sin_cache: T) -> (output: T); T = short_floats
    interleaved is_packed_batching num_heads rotary_embedding_dim: int?; scale: float?
}
RemovePadding {
    1: (input: T, sequence_token_count: int32)
       -> (output: T, token_offset cumulated_seq_len max_seq_len: int32); T = float float16
}
RestorePadding { 1: (input: T, token_offset: int32) -> (output: T); T = float float16 }

@search {
    decoder: graph; encoder init_decoder: graph?; eos_token_id pad_token_id: int
    decoder_start_token_id vocab_size: int = -1; model_type no_repeat_ngram_size: int = 0
}
BeamSearch {
    1: (input_ids: F, max_length: int32, min_length: int32?, num_beams num_return_sequences: int32,
        length_penalty repetition_penalty: T?,
        vocab_mask prefix_vocab_mask attention_mask decoder_input_ids logits_processor: int32?)
       -> (sequences: int32, sequences_scores scores: T?)
    T = float float16; F = float float16 int32; @search; early_stopping: int = 0
}
GreedySearch {
    1: (input_ids max_length: int32, min_length: int32?, repetition_penalty: float?,
        vocab_mask prefix_vocab_mask attention_mask: int32?) -> (sequences: int32); @search
}
EPContext {
    1: (inputs: T... mixed) -> (outputs: T... mixed); T = numbers bfloat16 bool
    embed_mode main_context: int = 1; max_size: int = 0; ep_cache_context ep_sdk_version: string?
    hardware_architecture notes onnx_model_filename partition_name source: string?
}
)";

}  // namespace onnxio::detail::signatures
