#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/simplify/no_ops.hpp"
#include "onnxio/passes/detail/simplify/transposes.hpp"

// The passes on nodes that give elements another shape and leave them in their order.
namespace onnxio::detail::simplifying {

/// A first axis is taken to be a batch, which is not empty. Any other size needs a proof: a cache of past
/// tokens starts empty, and so may whatever depends on data.
inline bool is_taken_as_positive(const Dim& size, std::int64_t axis) {
    const bool is_batch = axis == 0 && size.is_known() && !algebra::holds_nameless(size) &&
                          algebra::is_positive_with_symbols(size);
    return is_batch || (size - 1).is_nonnegative();
}

/// The constant with which `Reshape` turns one shape into the other: numbers, 0 for a size that stays on
/// its axis, and at most one -1, which needs the other sizes not to be zero.
inline std::optional<Dims> reshape_target(const Shape& from, const Shape& to) {
    Dims target;
    bool are_positive = true;
    for (const Dim& size : to) {
        const auto axis = static_cast<std::int64_t>(target.size());
        target.push_back(size.number() > 0 ? *size.number() : size == from[axis] ? 0 : -1);
        are_positive = are_positive && (target.back() == -1 || is_taken_as_positive(size, axis));
    }
    const auto open = std::count(target.begin(), target.end(), -1);
    return to.has_rank() && (open == 0 || (open == 1 && are_positive)) ? std::optional(target) : std::nullopt;
}

/// Puts a `Reshape` of `source` by a constant in the node's place, if one gives the node's shape.
inline Rewritten reshape_in_place(Node& node, Value& source) {
    const Shape from = source.shape();
    const std::optional<Dims> target = reshape_target(from, node.output()->shape());
    if (!target || node.opset() < 5) {
        return std::nullopt;
    }
    Patch patch(node);
    put_in_place(patch, "Reshape", {&source, &add_list(patch, *target)});
    return patch;
}

inline Rewritten fix_reshape_target(Session& /*session*/, Node& node) {
    const bool is_computed = is_simple(node, 2) && node.input(1) != nullptr &&
                             node.input(1)->producer() != nullptr && node.input(1)->constant() == nullptr;
    return is_computed ? reshape_in_place(node, *node.input(0)) : std::nullopt;
}

inline bool moves_only_ones(const Node& transpose) {
    const Shape shape = transpose.input(0)->shape();
    Dims order = order_of(transpose, static_cast<std::size_t>(shape.size())).value_or(Dims());
    const bool is_known = shape.has_rank() && !order.empty();
    std::erase_if(order, [&](std::int64_t axis) { return shape[axis] == 1; });
    return is_known && std::is_sorted(order.begin(), order.end());
}

/// Whether the output holds the elements of the first input, in their order.
inline bool only_reshapes(const Node* node) {
    if (node == nullptr || !is_simple(*node, 2) || !node->failure().empty()) {
        return false;
    }
    if (node->is("Expand")) {
        const Shape before = node->input(0)->shape();
        const Shape after = node->output()->shape();
        return after.has_rank() && Shape::filled(after.size() - before.size(), 1) + before == after;
    }
    if (node->is("Gather") && node->input(1) != nullptr) {
        const std::optional<std::int64_t> axis = integer_of(*node, "axis");
        return axis && node->input(0)->shape()[*axis] == 1 && node->input(1)->shape().count() == 1;
    }
    return is_one_of(*node, {"Reshape", "Flatten", "Squeeze", "Unsqueeze"}) ||
           (is_transpose(node) && moves_only_ones(*node));
}

/// The axes of `longer` that `shorter` lacks, if they are all that it lacks and each has the size 1.
inline std::optional<Dims> added_ones(const Shape& shorter, const Shape& longer) {
    Dims axes;
    std::int64_t matched = 0;
    for (std::int64_t axis = 0; axis < longer.size(); ++axis) {
        if (longer[axis] == shorter[matched]) {
            ++matched;
        } else if (longer[axis] == 1) {
            axes.push_back(axis);
        } else {
            return std::nullopt;
        }
    }
    return shorter.has_rank() && matched == shorter.size() && !axes.empty() ? std::optional(axes)
                                                                            : std::nullopt;
}

/// Puts an `Unsqueeze` or a `Squeeze` of `source` in the node's place, if one gives the node's shape.
inline Rewritten squeeze_in_place(Node& node, Value& source) {
    const Shape from = source.shape();
    const Shape to = node.output()->shape();
    const bool grows = to.size() > from.size();
    const std::optional<Dims> axes = grows ? added_ones(from, to) : added_ones(to, from);
    if (!axes) {
        return std::nullopt;
    }
    Patch patch(node);
    if (node.opset() >= 13) {
        put_in_place(patch, grows ? "Unsqueeze" : "Squeeze", {&source, &add_list(patch, *axes)});
    } else {
        put_in_place(patch, grows ? "Unsqueeze" : "Squeeze", {&source}, {make_attribute("axes", *axes)});
    }
    return patch;
}

/// Whether a `Reshape` takes no size from the shape of its input.
inline bool ignores_input_shape(const Node& node) {
    if (!node.is("Reshape") || node.input(1) == nullptr) {
        return false;
    }
    const std::vector<inference::Element>& target = node.input(1)->info().elements;
    bool has_no_zero = !target.empty();
    for (std::size_t axis = 0; axis < target.size(); ++axis) {
        const Dim size = inference::as_dim(target[axis]);
        has_no_zero =
            has_no_zero && (size == -1 || is_taken_as_positive(size, static_cast<std::int64_t>(axis)));
    }
    return has_no_zero || integer_of(node, "allowzero") == 1;
}

/// Lets the node start from where `first` does.
inline Rewritten skip_reshape(Node& node, const Node& first) {
    Value& source = *first.input(0);
    if (have_one_shape(source, *node.output())) {
        return forward(node, source);
    }
    // Unless the first goes too, a `Reshape` stays a `Reshape` and nothing else changes.
    if (!first.output()->has_one_reader() && !node.is("Reshape")) {
        return std::nullopt;
    }
    Rewritten patch = node.is("Reshape") ? std::nullopt : squeeze_in_place(node, source);
    patch = patch ? patch : reshape_in_place(node, source);
    if (!patch && ignores_input_shape(node)) {
        patch.emplace(node).replace_node(node, node.proto(), {&source, node.input(1)});
    }
    return patch ? patch : squeeze_in_place(node, source);
}

/// A reduction whose kept axes the node takes away again need not keep them.
inline Rewritten drop_kept_axes(Node& node) {
    Node* reduction = sole_producer(node, 0);
    if (!is_reduction(reduction) || integer_of(*reduction, "keepdims") != 1) {
        return std::nullopt;
    }
    Shape rest = reduction->output()->shape();
    const std::optional<std::vector<bool>> reduced =
        reduced_axes(*reduction, static_cast<std::size_t>(rest.size()));
    for (std::size_t axis = reduced ? reduced->size() : 0; axis-- > 0;) {
        rest = (*reduced)[axis] ? rest.without(static_cast<std::int64_t>(axis)) : rest;
    }
    if (!reduced || rest != node.output()->shape()) {
        return std::nullopt;
    }
    NodeProto proto = reduction->proto();
    set_attribute(proto, make_attribute("keepdims", 0));
    Patch patch(node);
    patch.replace(*node.output(), *patch.add_node(std::move(proto), reduction->inputs()).output());
    return patch.remove(*reduction);
}

inline Rewritten merge_reshapes(Session& /*session*/, Node& node) {
    constexpr int longest_chain = 4;  // Sizes may be regained several nodes back.
    if (!only_reshapes(&node)) {
        return std::nullopt;
    }
    Node* first = producer_of(node, 0);
    for (int length = 0; length < longest_chain && only_reshapes(first) && can_gain_readers(*first->input(0));
         ++length) {
        if (Rewritten patch = skip_reshape(node, *first)) {
            return patch->remove(*first);
        }
        first = producer_of(*first, 0);
    }
    return drop_kept_axes(node);
}

}  // namespace onnxio::detail::simplifying
