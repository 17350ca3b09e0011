#pragma once

#include <cstdint>

#include "onnxio/passes/detail/opsets/body.hpp"

// Attention and rotary embeddings.
namespace onnxio::detail::opsets {

/// From [batch, sequence, heads * size] to [batch, heads, sequence, size].
inline void separate_heads(Body& body, std::string_view name, std::int64_t heads) {
    body.with("heads", Ints{0, 0, heads, -1});
    body.add(concat(name, " = Reshape (", name, ", heads)  ", name, " = Transpose <perm = [0, 2, 1, 3]> (",
                    name, ')'));
}

/// Takes from `Scores` what a query may not see.
inline void mask_scores(Step& step, Body& body) {
    body.add(R"(Sizes = Shape (K)  Keys = Gather (Sizes, "2")  Key = Range ("0", Keys, "1"))");
    if (body["Mask"] != nullptr) {
        const bool is_boolean = step.type(3) == TensorProto::BOOL;
        body.add(is_boolean ? R"(Zero = CastLike ("0", Q)  Mask = Where (Mask, Zero, "-inf"))"
                            : "Mask = CastLike (Mask, Q)");
        if (step.from.since > 23 && !step.is_refused() &&
            !are_equal(step.shape(3)[-1], body["K"]->shape()[2])) {
            body.with("last", Ints{step.rank(3) - 1}).add(R"(
                Width = Shape <start = -1> (Mask)
                Missing = Sub (Keys, Width)
                Pads = Concat <axis = 0> ("[0]", Missing)
                Mask = Pad (Mask, Pads, "-inf", last)
            )");
        }
        body.add("Scores = Add (Scores, Mask)");
    }
    if (step.integer("is_causal") != 0) {
        body.add(R"(Sizes = Shape (Q)  Queries = Gather (Sizes, "2")  Query = Range ("0", Queries, "1"))");
        body.add_if(body["PastK"] != nullptr,
                    R"(Sizes = Shape (PastK)  Past = Gather (Sizes, "2")  Query = Add (Query, Past))");
        body.add(R"(
            Query = Unsqueeze (Query, "[1]")
            IsLater = Greater (Key, Query)
            Scores = Where (IsLater, "-inf", Scores)
        )");
    }
    body.add_if(body["Lengths"] != nullptr, R"(
        Lengths = Reshape (Lengths, "[-1, 1, 1, 1]")
        IsReal = Less (Key, Lengths)
        Scores = Where (IsReal, Scores, "-inf")
    )");
}

inline void expand_attention(Step& step) {
    for (const std::string_view side : {"left_window_size", "right_window_size"}) {
        step.require(!step.has(side) || step.integer(side) < 0, "its window needs opset 25");
    }
    const bool is_flat = step.rank() == 3;
    Body body(step, "Q K V Mask PastK PastV Lengths");
    if (is_flat) {
        separate_heads(body, "Q", step.integer("q_num_heads"));
        separate_heads(body, "K", step.integer("kv_num_heads"));
        separate_heads(body, "V", step.integer("kv_num_heads"));
    }
    body.add_if(body["PastK"] != nullptr, "K = Concat <axis = 2> (PastK, K)").let("PresentK", body["K"]);
    body.add_if(body["PastV"] != nullptr, "V = Concat <axis = 2> (PastV, V)").let("PresentV", body["V"]);
    body.add_if(!step.is_refused() && !are_equal(body["Q"]->shape()[1], body["K"]->shape()[1]), R"(
        Sizes = Shape (Q)
        Heads = Gather (Sizes, "1")
        Sizes = Shape (K)
        Groups = Gather (Sizes, "1")
        Members = Div (Heads, Groups)
        Group = Range ("0", Heads, "1")
        Group = Div (Group, Members)
        K = Gather <axis = 1> (K, Group)
        V = Gather <axis = 1> (V, Group)
    )");
    body.add(step.has("scale") ? "Scaled = Mul (Q, scale)" : R"(
        Width = Shape <start = 3> (Q)
        Width = CastLike (Width, Q)
        Root = Sqrt (Width)
        Scaled = Div (Q, Root)
    )");
    body.add("Turned = Transpose <perm = [0, 1, 3, 2]> (K)  Scores = MatMul (Scaled, Turned)");

    const std::int64_t shown_stage = step.integer("qk_matmul_output_mode");
    const auto end_stage = [&](std::int64_t stage) {
        if (stage == shown_stage) {
            body.let("Shown", body["Scores"]);
        }
    };
    end_stage(0);
    body.add_if(step.real("softcap") > 0,
                "Scores = Div (Scores, softcap)  Scores = Tanh (Scores)  Scores = Mul (Scores, softcap)");
    end_stage(1);
    mask_scores(step, body);
    end_stage(2);
    body.add_if(step.has("softmax_precision"), "Scores = Cast <to = @softmax_precision> (Scores)");
    body.add("Scores = Softmax (Scores)  Scores = CastLike (Scores, Q)");
    end_stage(3);
    body.add("V = CastLike (V, Q)  Y = MatMul (Scores, V)");
    body.add_if(is_flat, R"(Y = Transpose <perm = [0, 2, 1, 3]> (Y)  Y = Reshape (Y, "[0, 0, -1]"))");
    body.replace("Y PresentK PresentV Shown");
}

inline void expand_rotary_embedding(Step& step) {
    const bool is_flat = step.rank() == 3;
    const std::int64_t turned = step.integer("rotary_embedding_dim");
    Body body(step, "X Cos Sin Positions");
    body.with("heads", Ints{0, 0, step.integer("num_heads"), -1}).with("head_axis", Ints{is_flat ? 2 : 1});
    body.add_if(is_flat, "X = Reshape (X, heads)");
    body.add_if(body["Positions"] != nullptr, "Cos = Gather (Cos, Positions)  Sin = Gather (Sin, Positions)");
    body.add(
        "Cos = Unsqueeze (Cos, head_axis)  Sin = Unsqueeze (Sin, head_axis)  Width = Shape <start = 3> (X)");
    body.with("turned", Ints{turned})
        .add(turned != 0 ? "End = Identity (turned)" : "End = Shape <start = 3> (X)");

    const bool is_interleaved = step.integer("interleaved") != 0;
    body.add(is_interleaved ? R"(
        Real = Slice (X, "[0]", End, "[3]", "[2]")
        Imaginary = Slice (X, "[1]", End, "[3]", "[2]")
    )"
                            : R"(
        Half = Div (End, "2")
        Real = Slice (X, "[0]", Half, "[3]")
        Imaginary = Slice (X, Half, End, "[3]")
    )");
    body.add(R"(
        Kept = Mul (Real, Cos)
        Taken = Mul (Imaginary, Sin)
        First = Sub (Kept, Taken)
        Kept = Mul (Imaginary, Cos)
        Taken = Mul (Real, Sin)
        Second = Add (Taken, Kept)
    )");
    body.add(is_interleaved ? R"(
        First = Unsqueeze (First, "[4]")
        Second = Unsqueeze (Second, "[4]")
        Y = Concat <axis = 4> (First, Second)
        Y = Reshape (Y, "[0, 0, 0, -1]")
    )"
                            : "Y = Concat <axis = 3> (First, Second)");
    body.add_if(turned != 0, R"(Rest = Slice (X, End, Width, "[3]")  Y = Concat <axis = 3> (Y, Rest))");
    body.add_if(is_flat, R"(Y = Reshape (Y, "[0, 0, -1]"))").replace("Y");
}

inline constexpr Expansion attention_expansions[] = {
    {"Attention", expand_attention},
    {"RotaryEmbedding", expand_rotary_embedding},
};

}  // namespace onnxio::detail::opsets
