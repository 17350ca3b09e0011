#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Control flow, sequences and optionals.
inline constexpr std::string_view control_table = R"(
@carried_from_13 {
    13: T += seq(basic)
    16: T += bfloat16 seq(bfloat16) optional(basic bfloat16 seq(basic bfloat16))
    19: T += float8s seq(float8s) optional(float8s)
    21: T += int4s seq(int4s) optional(int4s)
    23: T += float4e2m1 seq(float4e2m1) optional(float4e2m1)
    24: T += float8e8m0 seq(float8e8m0) optional(float8e8m0)
    25: T += int2s seq(int2s) optional(int2s)
}
If {
    1: (cond: bool) -> (outputs: T... mixed); T = basic; then_branch else_branch: graph
    11: @carried_from_13
}
Loop {
    1: (M: int64?, cond: bool?, v_initial: T... mixed) -> (v_final_and_scan_outputs: T... mixed)
       T = basic; body: graph
    11: (M: int64?, cond: bool?, v_initial: T...? mixed); @carried_from_13
}
Scan {
    8: (sequence_lens: int64?, initial_state_and_scan_inputs: T... mixed)
       -> (final_state_and_scan_outputs: T... mixed)
       T = basic; body: graph; num_scan_inputs: int; directions: ints?
    9: (initial_state_and_scan_inputs: T... mixed); move directions to scan_input_directions
       scan_input_axes scan_input_directions scan_output_axes scan_output_directions: ints?
    11:  16: T += bfloat16; @types_from_19
}

@sequence { T = basic; S = seq(basic); T from S; S from T }
SequenceEmpty { 11: () -> (output: S); S = seq(basic); dtype: int?; S from dtype or float }
SequenceConstruct { 11: (inputs: T...) -> (output_sequence: S); @sequence }
SequenceInsert { 11: (input_sequence: S, tensor: T, position: indices?) -> (output_sequence: S); @sequence }
SequenceErase { 11: (input_sequence: S, position: indices?) -> (output_sequence: S); S = seq(basic) }
SequenceAt { 11: (input_sequence: S, position: indices) -> (tensor: T); @sequence }
SequenceLength { 11: (input_sequence: S) -> (length: int64); S = seq(basic) }
SequenceMap {
    17: (input_sequence: S, additional_inputs: V...? mixed) -> (out_sequence: S... mixed)
    S = seq(basic); V = basic seq(basic); body: graph
}
SplitToSequence {
    11: (input: T, split: indices?) -> (output_sequence: S); @sequence; axis: int = 0; keepdims: int = 1
    24: T += bfloat16; S += seq(bfloat16)
}
ConcatFromSequence { 11: (input_sequence: S) -> (concat_result: T); @sequence; axis: int; new_axis: int = 0 }

@optional { V = basic seq(basic); O = optional(basic seq(basic)) }
@optional_28 { 28: V += narrow_28 seq(narrow_28); O += optional(narrow_28 seq(narrow_28)) }
@or_present_28 { @optional_28; O += narrow_28 seq(narrow_28) }
Optional { 15: (input: V?) -> (output: O); @optional; type: type_proto?; @optional_28 }
OptionalGetElement { 15: (input: O) -> (output: V); @optional  18: O += basic seq(basic); @or_present_28 }
OptionalHasElement {
    15: (input: O) -> (output: bool); @optional  18: (input: O?); O += basic seq(basic); @or_present_28
}
)";

}  // namespace onnxio::detail::signatures
