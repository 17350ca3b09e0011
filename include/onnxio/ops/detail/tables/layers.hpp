#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Normalizations, recurrent layers and attention.
inline constexpr std::string_view layers_table = R"(
Hardmax LogSoftmax Softmax {
    1: (input: T) -> (output: T); T = floats; axis: int = 1  11:  13: T += bfloat16; axis: int = -1
}
Dropout {
    1: (data: T) -> (output: T, mask: T?); T = floats; ratio: float = 0.5; is_test: int = 0; is random
    @consumed_until_6
    7: drop is_test; implies is_test = 1
    10: -> (output: T, mask: bool?)
    12: add (ratio: R? = 0.5, training_mode: bool?); move ratio; R = floats; seed: int?
    13: T += bfloat16  22: T R += bfloat16 float8s
}

BatchNormalization {
    1: (X scale B mean var: T) -> (Y: T, mean var saved_mean saved_var: T?); yields 1 or 5; T = floats
       epsilon: float = 1e-5; momentum: float = 0.9; is_test: int = 0; spatial: int = 1; consumed_inputs: ints
    6: drop consumed_inputs  7: drop is_test; implies is_test = 1  9: drop spatial; implies spatial = 1
    14: (X scale B: T, input_mean input_var: U) -> (Y: T, running_mean running_var: U?); yields 1 or 3
        T U = floats bfloat16; training_mode: int = 0
    15: (X: T, scale B: S, input_mean input_var: U); S = floats bfloat16
}
InstanceNormalization {
    1: (input scale B: T) -> (output: T); T = floats; epsilon: float = 1e-5; @consumed_until_6
    22: T += bfloat16
}
GroupNormalization {
    18: (X scale bias: T) -> (Y: T); T = floats bfloat16; epsilon: float = 1e-5; num_groups: int; deprecated
    21: stash_type: int = 1
}
@layer_norm { T = floats bfloat16; axis: int = -1; epsilon: float = 1e-5; stash_type: int = 1 }
@early_layer_norm { @layer_norm; V = floats bfloat16; U = float double; U from stash_type; is unofficial }
LayerNormalization {
    1: (X: T, Scale: V, B: V?) -> (Y: V, Mean InvStdDev: U?); @early_layer_norm
    17: (X Scale: T, B: T?) -> (Y: T, Mean InvStdDev: U?); U = float bfloat16; is extensible
}
SimplifiedLayerNormalization { 1: (X: T, scale: V) -> (Y: V, inv_std_var: U?); @early_layer_norm }
RMSNormalization { 23: (X: T, scale: V) -> (Y: V); @layer_norm; V = floats bfloat16 }
LpNormalization { 1: (input: T) -> (output: T); T = floats; axis: int = -1; p: int = 2  22: T += bfloat16 }
LRN {
    1: (X: T) -> (Y: T); T = floats; size: int; alpha: float = 0.0001; beta: float = 0.75; bias: float = 1
    13: T += bfloat16
}
MeanVarianceNormalization {
    1: (input: T) -> (output: T); T = floats; across_channels: int = 0; normalize_variance: int = 1
       is unofficial
    9: (X: T) -> (Y: T); drop across_channels normalize_variance; axes: ints = (0 2 3)
    13: T += bfloat16
}

@cell {
    hidden_size: int?; direction: string(forward reverse bidirectional) = forward; clip: float?
    activations: strings?; activation_alpha activation_beta: floats?
}
@recurrent {
    1: (X W R: T, B: T?, sequence_lens: int32?, initial_h: T?) -> (Y Y_h: T?); T = floats; @cell
    output_sequence: int = 0
}
@recurrent_from_7 { 7: drop output_sequence  14: layout: int = 0  22: T += bfloat16 }
RNN { @recurrent; activations: strings = (Tanh Tanh); @recurrent_from_7 }
GRU { @recurrent; -> (Y: T?, Y_h: T)  3: -> (Y Y_h: T?); linear_before_reset: int = 0; @recurrent_from_7 }
LSTM { @recurrent; add (initial_c P: T?) -> (Y Y_h Y_c: T?); input_forget: int = 0; @recurrent_from_7 }

Attention {
    23: (Q K: T, V: U, attn_mask: M?, past_key: T?, past_value: U?)
        -> (Y: T, present_key: T?, present_value: U?, qk_matmul_output: T?)
        T U = floats bfloat16; M = numbers bfloat16 bool
        q_num_heads kv_num_heads softmax_precision: int?; is_causal qk_matmul_output_mode: int = 0
        scale: float?; softcap: float = 0
    24: add (nonpad_kv_seqlen: int64?)
    25: left_window_size right_window_size: int = -1
}
LinearAttention {
    27: (query key value: T, past_state: S?, decay beta: T?) -> (output: T, present_state: S)
    T S = short_floats; S from T; q_num_heads kv_num_heads: int; chunk_size: int = 64; scale: float = 0
    update_rule: string(linear gated delta gated_delta) = gated_delta
}
RotaryEmbedding {
    23: (X cos_cache sin_cache: T, position_ids: int64?) -> (Y: T); T = short_floats
    num_heads: int?; interleaved rotary_embedding_dim: int = 0
}
)";

}  // namespace onnxio::detail::signatures
