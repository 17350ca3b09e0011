#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Constants, random numbers, and the operators on signals and text.
inline constexpr std::string_view generators_table = R"(
Constant {
    1: () -> (output: T); T = floats; value: tensor; T from value  9: T = basic
    11: value: tensor?; sparse_value: sparse_tensor?; T from value or sparse_value
    12: value_float: float?; value_int: int?; value_string: string?
        value_floats: floats?; value_ints: ints?; value_strings: strings?
        T from value or sparse_value or value_float or value_int or value_string or
               value_floats or value_ints or value_strings
    13: T += bfloat16; @types_from_19
}
ConstantOfShape {
    9: (input: int64) -> (output: T); T = numbers bool; value: tensor?; T from value or float
    20: T += bfloat16 float8s; @types_from_21
}
Range {
    11: (start limit delta: T) -> (output: T); T = float double int16 indices
    27: T += float16 bfloat16; stash_type: int = 1
}
@typed_like { (input: T) -> (output: U); dtype: int?; U from dtype or T }
EyeLike { 9: @typed_like; T U = numbers bool; k: int = 0  22: T U += bfloat16 }

@random { seed: float?; is random }
@drawn { () -> (output: T); T = floats; shape: ints; dtype: int = 1; T from dtype; @random }
@drawn_like { @typed_like; T = basic; U = floats; @random }
RandomNormal { 1: @drawn; mean: float = 0; scale: float = 1  22: T += bfloat16 }
RandomUniform { 1: @drawn; low: float = 0; high: float = 1  22: T += bfloat16 }
RandomNormalLike { 1: @drawn_like; mean: float = 0; scale: float = 1  22: T U += bfloat16 }
RandomUniformLike { 1: @drawn_like; low: float = 0; high: float = 1  22: T U += bfloat16 }
Bernoulli { 15: @typed_like; T = floats; U = numbers bfloat16 bool; @random  22: T += bfloat16 }
Multinomial {
    7: (input: T) -> (output: U); T = floats; U = indices; dtype: int = 6; U from dtype
       sample_size: int = 1; @random
    22: T += bfloat16
}

@weights { -> (output: T); T = numbers bfloat16; output_datatype: int = 1; T from output_datatype }
BlackmanWindow HammingWindow HannWindow { 17: (size: indices); @weights; periodic: int = 1 }
MelWeightMatrix {
    17: (num_mel_bins dft_length sample_rate: indices, lower_edge_hertz upper_edge_hertz: F); @weights
    F = floats bfloat16
}
DFT {
    17: (input: T, dft_length: indices?) -> (output: T); T = floats bfloat16
        axis: int = 1; inverse onesided: int = 0
    20: add (axis: int64? = -2); move axis
}
STFT {
    17: (signal: T, frame_step: indices, window: T?, frame_length: indices?) -> (output: T)
    T = floats bfloat16; onesided: int = 1
}

RegexFullMatch { 20: (X: string) -> (Y: bool); pattern: string?; is elementwise }
StringConcat { 20: (X Y: string) -> (Z: string); is elementwise }
StringSplit { 20: (X: string) -> (Y: string, Z: int64); delimiter: string?; maxsplit: int? }
StringNormalizer {
    10: (X: string) -> (Y: string); case_change_action: string(NONE LOWER UPPER) = NONE
    is_case_sensitive: int = 0; locale: string?; stopwords: strings?
}
TfIdfVectorizer {
    9: (X: T) -> (Y: float); T = indices string; mode: string(TF IDF TFIDF)
    min_gram_length max_gram_length max_skip_count: int; ngram_counts ngram_indexes: ints
    pool_int64s: ints?; pool_strings: strings?; weights: floats?
}
)";

}  // namespace onnxio::detail::signatures
