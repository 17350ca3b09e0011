#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/simplify/formula.hpp"
#include "onnxio/passes/detail/simplify/transposes.hpp"
#include "onnxio/shapes/detail/arrays.hpp"

// The pass that turns the formulas of layer, instance and RMS normalization, and of softmax, into operators.
namespace onnxio::detail::simplifying {

/// The first axis of a reduction that keeps its rank and takes all the axes from there on.
inline std::optional<std::int64_t> first_of_last_axes(const Value* reduced) {
    const Node& node = *reduced->producer();
    const auto rank = static_cast<std::size_t>(node.input(0)->shape().size());
    const std::optional<std::vector<bool>> marks = reduced_axes(node, rank);
    if (!marks || integer_of(node, "keepdims") != 1 || !std::is_sorted(marks->begin(), marks->end())) {
        return std::nullopt;
    }
    return -std::count(marks->begin(), marks->end(), true);
}

/// The ways to write `v / sqrt(mean(v ^ 2) + epsilon)`.
inline std::vector<ir::Pattern> divisions_by_spread(const ir::Pattern& v) {
    using ir::op;
    std::vector<ir::Pattern> forms;
    for (const ir::Pattern& square : {op("Pow", {v, ir::scalar(2)}), op("Mul", {v, v})}) {
        const ir::Pattern sum =
            op("Add", {op("ReduceMean", {square}).named("variance"), ir::any_constant("epsilon")});
        const ir::Pattern root = op("Sqrt", {sum});
        forms.push_back(op("Div", {v, root}));
        forms.push_back(op("Mul", {v, op("Reciprocal", {root})}));
        forms.push_back(op("Mul", {v, op("Div", {ir::scalar(1), root})}));
        forms.push_back(op("Mul", {v, op("Pow", {sum, ir::scalar(-0.5)})}));
    }
    return forms;
}

/// If the one reader of `last` combines its result with a value of this shape, gives that value and moves
/// `last` on to the reader.
inline Value* take_operand(Node*& last, std::string_view op_type, const Shape& shape) {
    const Value* result = last->output();
    const ir::Use use = result->has_one_reader() ? result->uses()[0] : ir::Use();
    if (use.node == nullptr || !is_plain(*use.node) || !is_broadcasting(*use.node, op_type) ||
        &use.node->block() != &last->block() || use.node->input(1 - use.index)->shape() != shape) {
        return nullptr;
    }
    last = use.node;
    return last->input(1 - use.index);
}

/// Adds a constant with one number in every element; null if there is no room for it.
inline Value* add_filled(Session& session, Patch& patch, const Shape& shape, int number) {
    std::optional<Array> array = inference::blank_array(patch.anchor().output()->element_type(), shape);
    if (!array || !eval::Filler(session.allowance, 0).generate(*array, [&] { return to_number(number); })) {
        return nullptr;
    }
    session.allowance.grow(array->data.size(), 0);
    return &patch.add_constant(eval::to_tensor(*array));
}

/// A normalization of `x` over its axes from `axis` on, which counts from the back.
struct Normalization {
    Value* x;
    std::int64_t axis;
    float epsilon;
    bool is_centred;
};

/// It stands for the axes after the first two, whatever their sizes. `fuse_scaling` gives it its weights.
inline Rewritten normalize_instances(Session& session, const Formula& formula, Node& root,
                                     const Normalization& found) {
    const Shape shape = found.x->shape();
    const bool fits = found.is_centred && shape.size() + found.axis == 2 && shape[1].number() > 0;
    Rewritten patch = fits ? formula.start_patch(found.x, root) : std::nullopt;
    Value* scale = patch ? add_filled(session, *patch, {shape[1]}, 1) : nullptr;
    Value* bias = scale != nullptr ? add_filled(session, *patch, {shape[1]}, 0) : nullptr;
    if (bias == nullptr) {
        return std::nullopt;
    }
    put_in_place(*patch, "InstanceNormalization", {found.x, scale, bias},
                 {make_attribute("epsilon", found.epsilon)});
    return patch;
}

/// The scale and the bias after the formula join it.
inline Rewritten normalize_layer(Session& session, const Formula& formula, Node& root,
                                 const Normalization& found) {
    const Shape shape = found.x->shape().from(found.axis);
    Node* last = &root;
    Value* scale = take_operand(last, "Mul", shape);
    Node* const scaled = last;
    Value* bias = found.is_centred ? take_operand(last, "Add", shape) : nullptr;
    Rewritten patch = shape.count().number() > 0 ? formula.start_patch(found.x, *last) : std::nullopt;
    scale = patch && scale == nullptr ? add_filled(session, *patch, shape, 1) : scale;
    if (!patch || scale == nullptr) {
        return std::nullopt;
    }
    put_in_place(*patch, found.is_centred ? "LayerNormalization" : "RMSNormalization",
                 bias != nullptr ? std::vector{found.x, scale, bias} : std::vector{found.x, scale},
                 {make_attribute("axis", found.axis), make_attribute("epsilon", found.epsilon)});
    return patch->remove(*scaled);
}

/// `parts` has a "mean" unless it is an RMS normalization.
inline Rewritten normalize(Session& session, Formula& formula, const ir::Match& parts) {
    const bool is_centred = parts["mean"] != nullptr;
    const std::optional<std::int64_t> axis = first_of_last_axes(parts["variance"]);
    const std::optional<double> epsilon = formula.number(parts["epsilon"]);
    if (!axis || !epsilon || (is_centred && first_of_last_axes(parts["mean"]) != axis)) {
        return std::nullopt;
    }
    Node& root = *parts.nodes[0];
    const Normalization found{parts["x"], *axis, static_cast<float>(*epsilon), is_centred};
    const bool has_layer_form = root.opset() >= 17;
    Rewritten patch =
        *axis < -1 || !has_layer_form ? normalize_instances(session, formula, root, found) : std::nullopt;
    return !patch && has_layer_form ? normalize_layer(session, formula, root, found) : patch;
}

/// `exp(x - max(x)) / sum(exp(x - max(x)))` along the last axis, on which all versions of `Softmax` agree.
inline Rewritten read_softmax(Formula formula, Node& root) {
    using ir::op;
    static const ir::Pattern x = ir::any_value("x");
    static const ir::Pattern power =
        op("Exp", {op("Sub", {x, op("ReduceMax", {x}).named("max")})}).named("power");
    static const ir::Pattern share = op("Div", {power, op("ReduceSum", {power}).named("sum")});
    const std::optional<ir::Match> found = formula.match(share, root.output());
    if (!found || first_of_last_axes((*found)["max"]) != -1 || first_of_last_axes((*found)["sum"]) != -1) {
        return std::nullopt;
    }
    return formula.become("Softmax", (*found)["x"],
                          {make_attribute("axis", (*found)["x"]->shape().size() - 1)});
}

inline Rewritten fuse_normalization(Session& session, Node& node) {
    static const ir::Pattern x = ir::any_value("x");
    static const std::vector<ir::Pattern> layer_forms =
        divisions_by_spread(ir::op("Sub", {x, ir::op("ReduceMean", {x}).named("mean")}));
    static const std::vector<ir::Pattern> rms_forms = divisions_by_spread(x);
    if (!is_simple(node, 2)) {
        return std::nullopt;
    }
    for (const auto& [forms, since] : {std::pair(&layer_forms, 7), std::pair(&rms_forms, 23)}) {
        for (std::size_t i = 0; node.opset() >= since && i < forms->size(); ++i) {
            Formula formula(session, node);
            if (const std::optional<ir::Match> found = formula.match((*forms)[i], node.output())) {
                return normalize(session, formula, *found);
            }
        }
    }
    return read_softmax(Formula(session, node), node);
}

}  // namespace onnxio::detail::simplifying
