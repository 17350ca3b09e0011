#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/opsets/widening.hpp"

// Operators on matching elements, products and casts.
namespace onnxio::detail::opsets {

/// Gives the second input dimensions of 1 at its end, so that it starts at this axis of the first.
inline void align_second_input(Step& step, std::int64_t axis) {
    const std::int64_t rank = step.rank(1);
    if (const std::int64_t missing = step.rank() - step.from_front(axis) - rank; missing > 0) {
        Body(step, "A B")
            .with("axes", counting(rank, rank + missing))
            .add("B = Unsqueeze (B, axes)")
            .feed("A B");
    }
}

inline void broadcast_from_back(Step& step) {
    if (step.integer("broadcast") != 0 && step.has("axis") && step.shape(1).count() != 1) {
        align_second_input(step, step.integer("axis"));
    }
    step.drop("axis");
    step.drop("broadcast");
}

/// Before opset 7, a list of slopes has one for each channel.
inline void broadcast_slope(Step& step) {
    if (step.shape(1).count() != 1 && step.rank(1) == 1 && step.rank() > 2) {
        align_second_input(step, 1);
    }
}

inline void drop_broadcast(Step& step) {
    step.drop("broadcast");
}

inline void gemm_with_bias(Step& step) {
    if (step.input(2) == nullptr) {
        step.set_input(2, step.constant(try_make_tensor("", step.type(), {1}, Ints{0}), "bias"));
    }
}

/// Combines all the inputs from left to right, where `combine` makes `Y` of `Y` and `Next`.
inline Body combined(Step& step, std::string_view combine) {
    Body body(step, "Y");
    for (std::size_t i = 1; i < step.inputs.size(); ++i) {
        step.require(step.input(i) != nullptr, "it lacks an input");
        body.let("Next", step.input(i)).add(combine);
    }
    return body;
}

inline void combine_without_broadcast(Step& step) {
    const Shape first = step.shape();
    const auto is_alike = [&](const ir::Value* input) { return input != nullptr && input->shape() == first; };
    if (step.inputs.size() == 1 ||
        (first.has_rank() && std::all_of(step.inputs.begin(), step.inputs.end(), is_alike))) {
        return;
    }
    if (step.require(is_listed(step.node.op_type(), "Sum Mean"), "inputs of different shapes need opset 8")) {
        Body body = combined(step, "Y = Add (Y, Next)");
        body.with("count", std::ssize(step.inputs))
            .add_if(step.node.op_type() == "Mean", "Y = Div (Y, count)")
            .replace("Y");
    }
}

/// Whether the integers are too wide for a float, and can be compared as they are.
inline bool is_wide_integer(DataType type) noexcept {
    return type == TensorProto::INT32 || type == TensorProto::INT64 || type == TensorProto::UINT64;
}

inline void extreme_of_integers(Step& step) {
    if (is_wide_integer(step.input(0)->element_type())) {
        const std::string_view beats = step.node.op_type() == "Max" ? "Greater" : "Less";
        combined(step, concat("Wins = ", beats, " (Next, Y)  Y = Where (Wins, Next, Y)")).replace("Y");
    }
}

inline void clip_by_extremes(Step& step) {
    Body body(step, "X Low High");
    body.add_if(body["Low"] != nullptr, "X = Max (X, Low)")
        .add_if(body["High"] != nullptr, "X = Min (X, High)")
        .replace("X");
}

inline void clip_integers(Step& step) {
    if (is_wide_integer(step.input(0)->element_type())) {
        clip_by_extremes(step);
    }
}

/// The attributes are floats, and so are their defaults.
inline void clip_with_attributes(Step& step) {
    const auto is_fixed = [&](std::size_t position) {
        return step.input(position) == nullptr || step.known(position);
    };
    if (!is_fixed(1) || !is_fixed(2) || precision_of(step.type()) > precision_of(TensorProto::FLOAT)) {
        clip_by_extremes(step);
    }
}

/// Before opset 12, the base and the exponent are floats of one type.
inline void power_of_one_type(Step& step) {
    const DataType base = step.type();
    const DataType exponent = step.type(1);
    if (base == exponent && is_real(base)) {
        return;
    }
    const std::optional<TensorProto> known = step.known(1);
    const Result<std::vector<double>> powers = known ? try_to_vector<double>(*known) : std::vector<double>();
    if (is_real(base) && known && powers) {
        const Result<TensorProto> narrowed = try_make_tensor("", base, known->dims, *powers);
        if (narrowed && try_to_vector<double>(*narrowed).value_or({}) == *powers) {
            return step.set_input(1, step.constant(narrowed, "exponent"));
        }
    }
    step.require(holds(TensorProto::DOUBLE, base),
                 concat("a base of type ", type_name(base), " needs opset 12"));
    const bool suffices =
        is_real(base) && holds(TensorProto::FLOAT, base) && holds(TensorProto::FLOAT, exponent);
    Body(step, "X Power")
        .with("wide", suffices ? TensorProto::FLOAT : TensorProto::DOUBLE)
        .add(R"(
        Base = Cast <to = @wide> (X)
        Power = Cast <to = @wide> (Power)
        Y = Pow (Base, Power)
        Y = CastLike (Y, X)
    )")
        .replace("Y");
}

inline void equal_floats(Step& step) {
    if (is_real(step.input(0)->element_type())) {
        Body(step, "A B")
            .add(R"(
            Below = Less (A, B)
            Above = Greater (A, B)
            Differs = Or (Below, Above)
            IsNaN = IsNaN (A)
            Differs = Or (Differs, IsNaN)
            IsNaN = IsNaN (B)
            Differs = Or (Differs, IsNaN)
            Y = Not (Differs)
        )")
            .replace("Y");
    }
}

inline void cast_to_number(Step& step) {
    const std::optional<DataType> type = find_type(to_lower(step.word("to")));
    if (step.require(type.has_value(), "it casts to an unknown type")) {
        step.set(make_attribute("to", std::int64_t{*type}));
    }
}

/// These two attributes concern only types that came with them.
inline void drop_saturate(Step& step) {
    step.drop("saturate");
}

inline void drop_round_mode(Step& step) {
    step.drop("round_mode");
}

inline void quantize_per_tensor(Step& step) {
    step.require(step.shape(1).count() == 1, "a scale for each channel needs opset 13");
    step.drop("axis");
    if (step.rank(1) != 0) {
        Body body(step, "X Scale Zero");
        body.add(R"(Scale = Reshape (Scale, "[]"))")
            .add_if(body["Zero"] != nullptr, R"(Zero = Reshape (Zero, "[]"))");
        body.feed("X Scale Zero");
    }
}

/// Before opset 21, only the zero point tells the type of the result.
inline void quantize_by_zero_point(Step& step) {
    const auto type = static_cast<DataType>(step.integer("output_dtype"));
    step.drop("output_dtype");
    if (step.input(2) == nullptr && type != TensorProto::UNDEFINED && type != TensorProto::UINT8) {
        Body(step, "X Scale")
            .let("Zero", step.constant(try_make_tensor("", type, {}, Ints{0}), "zero"))
            .add("Sizes = Shape (Scale)  Zero = Expand (Zero, Sizes)")
            .feed("X Scale Zero");
    }
}

/// For an attribute that names a type, which is that of the scale by default.
inline void drop_type_of_scale(Step& step) {
    const std::string_view name = step.node.op_type() == "QuantizeLinear" ? "precision" : "output_dtype";
    if (step.integer(name) != 0 && step.integer(name) == step.type(1)) {
        step.drop(name);
    }
}

inline constexpr Adapter arithmetic_adapters[] = {
    {"Cast", 6, cast_to_number, nullptr},
    {"Add And Div Equal Greater Less Mul Or Pow Sub Xor", 7, broadcast_from_back, nullptr},
    {"Gemm", 7, drop_broadcast, nullptr},
    {"PRelu", 7, broadcast_slope, nullptr},
    {"Max Mean Min Sum", 8, nullptr, combine_without_broadcast},
    {"Clip", 11, nullptr, clip_with_attributes},
    {"Equal", 11, nullptr, equal_floats},
    {"Gemm", 11, nullptr, gemm_with_bias},
    {"Clip", 12, nullptr, clip_integers},
    {"Max Min", 12, nullptr, extreme_of_integers},
    {"Pow", 12, nullptr, power_of_one_type},
    {"DequantizeLinear QuantizeLinear", 13, nullptr, quantize_per_tensor},
    {"Cast CastLike QuantizeLinear", 19, nullptr, drop_saturate},
    {"QuantizeLinear", 21, nullptr, quantize_by_zero_point},
    {"DequantizeLinear QuantizeLinear", 23, nullptr, drop_type_of_scale},
    {"Cast CastLike", 24, nullptr, drop_round_mode},
};

}  // namespace onnxio::detail::opsets
