#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/simplify/formula.hpp"

// The pass that turns the formula of an activation function into its operator. Each reader takes a copy of
// the formula, so one that fails leaves no trace.
namespace onnxio::detail::simplifying {

/// Whether `value` is `coefficient * x ^ exponent`.
inline bool is_term(Formula& formula, Value* value, double coefficient, Value* x, std::size_t exponent) {
    const Product term = formula.product(value);
    return term.is_power(x, exponent) && formula.equals(term.coefficient, coefficient);
}

/// Whether `value` is `sqrt(2 / pi) * (x + 0.044715 * x ^ 3)`, perhaps with `x` factored out.
inline bool is_gelu_cubic(Formula& formula, Value* value, Value* x) {
    constexpr double bend = 0.044715;
    const Product whole = formula.product(value);
    if (!formula.equals(whole.coefficient, std::numbers::sqrt2 * std::numbers::inv_sqrtpi)) {
        return false;
    }
    if (const Value* bracket = whole.beside(x)) {
        return is_term(formula, formula.one_plus(bracket), bend, x, 2);
    }
    const Node* sum = whole.factors.size() == 1 ? formula.take(whole.factors[0], "Add") : nullptr;
    return sum != nullptr && (sum->input(0) == x || sum->input(1) == x) &&
           is_term(formula, sum->input(sum->input(0) == x ? 1 : 0), bend, x, 3);
}

/// `coefficient * x * gate`, as most activations are.
struct Gated {
    double coefficient;
    Value* x;
    Value* gate;
};

inline Rewritten read_gelu(Formula formula, const Gated& gated) {
    const Value* curve = formula.equals(gated.coefficient, 0.5) ? formula.one_plus(gated.gate) : nullptr;
    if (Value* argument = formula.argument(curve, "Erf")) {
        const bool fits = is_term(formula, argument, 1 / std::numbers::sqrt2, gated.x, 1);
        return fits ? formula.become("Gelu", gated.x) : std::nullopt;
    }
    const bool fits = is_gelu_cubic(formula, formula.argument(curve, "Tanh"), gated.x);
    return fits ? formula.become("Gelu", gated.x, {make_attribute("approximate", "tanh")}) : std::nullopt;
}

inline Rewritten read_mish(Formula formula, const Gated& gated) {
    const bool fits = formula.argument(formula.argument(gated.gate, "Tanh"), "Softplus") == gated.x;
    return fits && gated.coefficient == 1 ? formula.become("Mish", gated.x) : std::nullopt;
}

inline Rewritten read_swish(Formula formula, const Gated& gated) {
    const Product argument = formula.product(formula.argument(gated.gate, "Sigmoid"));
    if (gated.coefficient != 1 || !argument.is_power(gated.x, 1)) {
        return std::nullopt;
    }
    return formula.become("Swish", gated.x,
                          {make_attribute("alpha", static_cast<float>(argument.coefficient))});
}

/// `height * HardSigmoid(x)`, with these attributes.
struct Ramp {
    Value* x = nullptr;
    double height = 1;
    double alpha = 1;
    double beta = 0;

    std::vector<AttributeProto> attributes() const {
        return {make_attribute("alpha", static_cast<float>(alpha)),
                make_attribute("beta", static_cast<float>(beta))};
    }
};

/// An argument that is one constant number, or its default.
inline std::optional<double> real_argument(const Node& node, std::string_view name) {
    const Result<float> value = node.view().try_get<float>(name);
    return value ? std::optional(static_cast<double>(*value)) : std::nullopt;
}

/// What is clipped between zero and `height`, by a `Clip` or by a `Min` of a `Relu` or `Max`; else null.
inline Value* read_clipping(Formula& formula, const Value* value, double& height) {
    if (const Node* clip = formula.take(value, "Clip")) {
        height = real_argument(*clip, "max").value_or(0);
        return real_argument(*clip, "min") == 0.0 ? clip->input(0) : nullptr;
    }
    const Value* rectified = formula.combined(value, "Min", height);
    double lowest = 0;
    Value* inner = formula.combined(rectified, "Max", lowest);
    return inner == nullptr ? formula.argument(rectified, "Relu") : lowest == 0 ? inner : nullptr;
}

/// The value as a number times another, which may be itself.
inline Product as_multiple(Formula& formula, Value* value) {
    const Product product = formula.product(value);
    return product.factors.size() == 1 ? product : Product{1, {value}};
}

/// A clipped `a * x + b`. It has no `x` if the value is something else, or a `Clip` that gains nothing.
inline Ramp read_ramp(Formula& formula, const Value* value) {
    double height = 0;
    double offset = 0;
    const Product outer = as_multiple(formula, read_clipping(formula, value, height));
    Value* term = formula.combined(outer.factors[0], "Add", offset);
    const Product inner = as_multiple(formula, term != nullptr ? term : outer.factors[0]);
    const double slope = outer.coefficient * inner.coefficient;
    if (!(height > 0) || (height == 1 && slope == 1 && term == nullptr)) {
        return {};
    }
    const Ramp ramp{inner.factors[0], height, slope / height, outer.coefficient * offset / height};
    const auto is_modest = [](double number) { return std::fabs(number) < 1e6; };
    return is_modest(height) && is_modest(ramp.alpha) && is_modest(ramp.beta) ? ramp : Ramp();
}

/// Where `HardSwish` is too new or has another slope, the gate still becomes a `HardSigmoid`.
inline Rewritten read_hard_swish(Formula formula, Node& root, const Gated& gated) {
    const Node* gate = formula.take(gated.gate, "HardSigmoid");
    const Ramp ramp = gate == nullptr ? read_ramp(formula, gated.gate)
                                      : Ramp{gate->input(0), 1, real_argument(*gate, "alpha").value_or(0),
                                             real_argument(*gate, "beta").value_or(0)};
    if (ramp.x != gated.x || !formula.equals(gated.coefficient * ramp.height, 1)) {
        return std::nullopt;
    }
    if (root.opset() >= 14 && formula.equals(ramp.alpha, 1.0 / 6) && formula.equals(ramp.beta, 0.5)) {
        return formula.become("HardSwish", gated.x);
    }
    Rewritten patch = gate == nullptr ? formula.start_patch(gated.x, root) : std::nullopt;
    if (patch) {
        put_in_place(*patch, "Mul", {gated.x, &patch->add("HardSigmoid", {gated.x}, ramp.attributes())});
    }
    return patch;
}

inline Rewritten read_gated(const Formula& formula, Node& root, const Gated& gated) {
    Rewritten patch = read_hard_swish(formula, root, gated);
    if (!patch && root.opset() >= 18) {
        patch = read_mish(formula, gated);
    }
    if (!patch && root.opset() >= 20) {
        patch = read_gelu(formula, gated);
    }
    return !patch && root.opset() >= 24 ? read_swish(formula, gated) : patch;
}

inline Rewritten read_product(Formula formula, Node& root) {
    const Product whole = formula.product(root.output());
    if (whole.factors.size() == 1) {
        const Ramp ramp = read_ramp(formula, whole.factors[0]);
        const bool fits = formula.equals(whole.coefficient * ramp.height, 1);
        return fits ? formula.become("HardSigmoid", ramp.x, ramp.attributes()) : std::nullopt;
    }
    for (Value* x : whole.factors) {
        Value* gate = whole.beside(x);
        if (Rewritten patch =
                gate != nullptr ? read_gated(formula, root, {whole.coefficient, x, gate}) : std::nullopt) {
            return patch;
        }
    }
    return std::nullopt;
}

/// `1 / (1 + exp(-x))` and `x / (1 + abs(x))`.
inline Rewritten read_fraction(Formula formula, Node& root) {
    const Value* denominator = root.input(root.is("Div") ? 1 : 0);
    const Value* term = formula.one_plus(denominator);
    if (root.is("Div") && formula.number(root.input(0)) != 1.0) {
        return formula.argument(term, "Abs") == root.input(0) ? formula.become("Softsign", root.input(0))
                                                              : std::nullopt;
    }
    double factor = -1;
    const Value* exponent = formula.argument(term, "Exp");
    Value* x = formula.combined(exponent, "Mul", factor);
    x = x != nullptr ? x : formula.argument(exponent, "Neg");
    return factor == -1 ? formula.become("Sigmoid", x) : std::nullopt;
}

inline Rewritten read_softplus(Formula formula, Node& root) {
    return formula.become("Softplus", formula.argument(formula.one_plus(root.input(0)), "Exp"));
}

/// `max(x, a * x)`, for a slope between 0 and 1.
inline Rewritten read_leaky_relu(Formula formula, Node& root) {
    const ir::Pattern x = ir::any_value("x");
    const auto found =
        formula.match(ir::op("Max", {x, ir::op("Mul", {x, ir::any_constant("slope")})}), root.output());
    const double slope = found ? formula.number((*found)["slope"]).value_or(0) : 0;
    if (!(slope > 0 && slope < 1)) {
        return std::nullopt;
    }
    return formula.become("LeakyRelu", (*found)["x"], {make_attribute("alpha", static_cast<float>(slope))});
}

inline Rewritten fuse_activation(Session& session, Node& node) {
    if (!is_simple(node, 3) || !has_fused_kernels(*node.output())) {
        return std::nullopt;
    }
    const Formula formula(session, node);
    if (node.is("Log")) {
        return read_softplus(formula, node);
    }
    if (node.is("Max")) {
        return read_leaky_relu(formula, node);
    }
    Rewritten patch = node.is("Div") || node.is("Reciprocal") ? read_fraction(formula, node) : std::nullopt;
    return patch ? patch : read_product(formula, node);
}

}  // namespace onnxio::detail::simplifying
