#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/passes/detail/opsets/body.hpp"

// Normalizations and losses.
namespace onnxio::detail::opsets {

/// Gives `Y` a mean of 0 along `axes`.
inline constexpr std::string_view centering = "Mean = ReduceMean (Y, axes)  Y = Sub (Y, Mean)";

/// Gives `Y` a mean square of 1 along `axes`.
inline constexpr std::string_view scaling = R"(
    Square = Pow (Y, Two)
    Variance = ReduceMean (Square, axes)
    Variance = Add (Variance, epsilon)
    Deviation = Sqrt (Variance)
    Y = Div (Y, Deviation)
)";

/// Starts a body in which `Y` is `X` in the type that the statistics are computed in.
inline Body in_stash_type(Step& step) {
    Body body(step, "X Scale Bias");
    const std::int64_t stash = step.has("stash_type") ? step.integer("stash_type") : 1;
    body.with("precise", step.type() == TensorProto::DOUBLE ? std::int64_t{TensorProto::DOUBLE} : stash);
    body.add(R"(Y = Cast <to = @precise> (X)  Two = Cast <to = @precise> ("2"))");
    return body;
}

inline Ints axes_from(Step& step, std::int64_t axis) {
    const bool is_plain = axis < 0 && axis >= -Shape::max_rank;
    return is_plain ? counting(axis, 0) : counting(step.from_front(axis), step.rank());
}

inline void expand_layer_normalization(Step& step) {
    Body body = in_stash_type(step);
    body.with("axes", axes_from(step, step.integer("axis"))).add(centering).add(scaling);
    body.add("Y = CastLike (Y, Scale)  Y = Mul (Y, Scale)")
        .add_if(body["Bias"] != nullptr, "Y = Add (Y, Bias)");
    body.add(R"(
        Mean = Cast <to = @stash_type> (Mean)
        Inverse = Reciprocal (Deviation)
        Inverse = Cast <to = @stash_type> (Inverse)
    )");
    body.replace("Y Mean Inverse");
}

inline void expand_rms_normalization(Step& step) {
    Body body = in_stash_type(step);
    body.with("axes", axes_from(step, step.integer("axis"))).add(scaling);
    body.add("Y = CastLike (Y, Scale)  Y = Mul (Y, Scale)").replace("Y");
}

/// Version 18 has a scale and a bias for each group, and 21 for each channel.
inline void expand_group_normalization(Step& step) {
    Body body = in_stash_type(step);
    body.with("axes", Ints{2}).with("groups", Ints{0, step.integer("num_groups"), -1});
    body.add("Y = Reshape (Y, groups)").add(centering).add(scaling).add(R"(
        Y = CastLike (Y, X)
        Count = Shape (Scale)
        Rows = Concat <axis = 0> ("[0]", Count, "[-1]")
        Y = Reshape (Y, Rows)
        Scale = Unsqueeze (Scale, "[1]")
        Bias = Unsqueeze (Bias, "[1]")
        Y = Mul (Y, Scale)
        Y = Add (Y, Bias)
        Sizes = Shape (X)
        Y = Reshape (Y, Sizes)
    )");
    body.replace("Y");
}

inline void expand_mean_variance_normalization(Step& step) {
    Body body(step, "Y");
    if (step.from.attribute("across_channels") != nullptr) {
        Ints axes = counting(step.integer("across_channels") != 0 ? 1 : 2, step.rank());
        axes.insert(axes.begin(), 0);
        body.with("axes", axes);
    }
    const bool scales = !step.has("normalize_variance") || step.integer("normalize_variance") != 0;
    body.add(centering).add_if(scales, R"(
        Square = Mul (Y, Y)
        Variance = ReduceMean (Square, axes)
        Deviation = Sqrt (Variance)
        Deviation = Add (Deviation, "1e-9")
        Y = Div (Y, Deviation)
    )");
    body.replace("Y");
}

inline void expand_loss(Step& step) {
    const bool ignores = step.has("ignore_index");
    Body body(step, "X Labels Weights");
    const bool has_weights = body["Weights"] != nullptr;
    body.add_if(step.node.op_type() == "SoftmaxCrossEntropyLoss", "X = LogSoftmax <axis = 1> (X)");
    body.add("Labels = Cast <to = 7> (Labels)").add_if(ignores, R"(
        IsIgnored = Equal (Labels, ignore_index)
        Labels = Where (IsIgnored, "0", Labels)
    )");
    body.add(R"(
        Places = Unsqueeze (Labels, "[1]")
        Loss = GatherElements <axis = 1> (X, Places)
        Loss = Squeeze (Loss, "[1]")
        Loss = Neg (Loss)
    )");
    body.add_if(has_weights, "Weights = Gather (Weights, Labels)  Loss = Mul (Loss, Weights)");
    body.add_if(ignores, R"(Loss = Where (IsIgnored, "0", Loss))");
    body.add_if(ignores, has_weights ? R"(Weights = Where (IsIgnored, "0", Weights))"
                                     : "Counts = Not (IsIgnored)  Weights = CastLike (Counts, X)");
    const std::string reduction = step.word("reduction");
    if (reduction == "mean" && !has_weights && !ignores) {
        body.add("Loss = ReduceMean <keepdims = 0> (Loss)");
    } else if (reduction != "none") {
        body.add("Loss = ReduceSum <keepdims = 0> (Loss)");
        body.add_if(reduction == "mean",
                    "Total = ReduceSum <keepdims = 0> (Weights)  Loss = Div (Loss, Total)");
    }
    body.replace("Loss X");
}

inline constexpr Expansion normalization_expansions[] = {
    {"LayerNormalization", expand_layer_normalization},
    {"RMSNormalization", expand_rms_normalization},
    {"GroupNormalization", expand_group_normalization},
    {"MeanVarianceNormalization", expand_mean_variance_normalization},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", expand_loss},
};

}  // namespace onnxio::detail::opsets
