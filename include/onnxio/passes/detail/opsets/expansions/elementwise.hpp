#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/passes/detail/opsets/widening.hpp"

// Activations, comparisons and other operators on single elements.
namespace onnxio::detail::opsets {

/// An operator whose nodes, from `X` to `Y`, are the same whatever its arguments.
struct Formula {
    std::string_view op_type;
    std::string_view nodes;
};

inline constexpr Formula formulas[] = {
    {"HardSwish", "Gate = HardSigmoid <alpha = 0.16666667, beta = 0.5> (X)  Y = Mul (X, Gate)"},
    {"Mish", "Soft = Softplus (X)  Gate = Tanh (Soft)  Y = Mul (X, Gate)"},
    {"Swish", "Scaled = Mul (X, alpha)  Gate = Sigmoid (Scaled)  Y = Mul (X, Gate)"},
    {"Celu", "Scaled = Div (X, alpha)  Y = Elu (Scaled)  Y = Mul (Y, alpha)"},
    {"ThresholdedRelu", R"(Passes = Greater (X, alpha)  Y = Where (Passes, X, "0"))"},
    {"BitwiseNot", R"(Zero = CastLike ("0", X)  Ones = Sub (Zero, "1")  Y = Sub (Ones, X))"},
};

inline void expand_formula(Step& step) {
    for (const Formula& formula : formulas) {
        if (formula.op_type == step.node.op_type()) {
            Body(step, "X").add(formula.nodes).replace("Y");
        }
    }
}

inline void expand_gelu(Step& step) {
    Body body(step, "X");
    if (step.word("approximate") == "tanh") {
        body.add(R"(
            Square = Mul (X, X)
            Cube = Mul (Square, X)
            Cube = Mul (Cube, "0.044715")
            Inner = Add (X, Cube)
            Inner = Mul (Inner, "0.7978845608")
            Gate = Tanh (Inner)
        )");
    } else {
        body.add(R"(Inner = Div (X, "1.4142135624")  Gate = Erf (Inner))");
    }
    body.add(R"(Gate = Add (Gate, "1")  Half = Mul (X, "0.5")  Y = Mul (Half, Gate))").replace("Y");
}

inline void expand_comparison(Step& step) {
    const bool is_greater = step.node.op_type() == "GreaterOrEqual";
    Body body(step, "A B");
    if (is_real(step.type())) {  // NaN is neither below nor above.
        body.add(is_greater ? "Beyond = Greater (A, B)" : "Beyond = Less (A, B)");
        body.add("Same = Equal (A, B)  Y = Or (Beyond, Same)");
    } else {
        body.add(is_greater ? "Short = Less (A, B)" : "Short = Greater (A, B)").add("Y = Not (Short)");
    }
    body.replace("Y");
}

inline void expand_cast_like(Step& step) {
    Body(step, "X").with("type", step.type(1)).add("Y = Cast <to = @type> (X)").replace("Y");
}

inline void expand_bernoulli(Step& step) {
    Body(step, "X")
        .with("type", step.has("dtype") ? step.integer("dtype") : std::int64_t{step.type()})
        .add(R"(
        Drawn = RandomUniformLike <seed = @seed> (X)
        Hit = Less (Drawn, X)
        Y = Cast <to = @type> (Hit)
    )")
        .replace("Y");
}

inline void expand_window(Step& step) {
    const std::string_view op_type = step.node.op_type();
    Body body(step, "Size");
    body.add(R"(Size = Cast <to = 1> (Size)  Place = Range ("0", Size, "1"))")
        .add_if(step.integer("periodic") == 0, R"(Size = Sub (Size, "1"))")
        .add(R"(Turn = Div ("6.283185307", Size)  Angle = Mul (Place, Turn)  Wave = Cos (Angle))")
        .add_if(op_type == "HannWindow", R"(Wave = Mul (Wave, "0.5")  Y = Sub ("0.5", Wave))")
        .add_if(op_type == "HammingWindow",
                R"(Wave = Mul (Wave, "0.45652174")  Y = Sub ("0.54347826", Wave))")
        .add_if(op_type == "BlackmanWindow", R"(
            Wave = Mul (Wave, "0.5")
            Y = Sub ("0.42", Wave)
            Angle = Add (Angle, Angle)
            Wave = Cos (Angle)
            Wave = Mul (Wave, "0.08")
            Y = Add (Y, Wave)
        )");
    body.add("Y = Cast <to = @output_datatype> (Y)").replace("Y");
}

inline constexpr Expansion elementwise_expansions[] = {
    {"Celu HardSwish Mish Swish ThresholdedRelu BitwiseNot", expand_formula},
    {"Gelu", expand_gelu},
    {"GreaterOrEqual LessOrEqual", expand_comparison},
    {"CastLike", expand_cast_like},
    {"Bernoulli", expand_bernoulli},
    {"BlackmanWindow HammingWindow HannWindow", expand_window},
};

}  // namespace onnxio::detail::opsets
