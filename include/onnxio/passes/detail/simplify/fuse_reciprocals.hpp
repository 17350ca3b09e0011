#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "onnxio/passes/detail/simplify/layers.hpp"

// The pass that turns `x * (1 / y)` into `x / y`.
namespace onnxio::detail::simplifying {

/// The `y` of a node that computes `1 / y` in the shape of `y`, or null.
inline Value* inverted_value(Session& session, const Node* node) {
    if (node != nullptr && node->is("Reciprocal") && is_simple(*node, 1)) {
        return node->input(0);
    }
    const bool divides = node != nullptr && is_broadcasting(*node, "Div");
    const std::optional<Array> one = divides ? session.array_of(node->input(0)) : std::nullopt;
    const bool inverts = one && one->size() == 1 && (*one)[0].real == 1 && is_fusable(one->type) &&
                         std::cmp_less_equal(one->rank(), node->input(1)->shape().size());
    return inverts ? node->input(1) : nullptr;
}

inline Rewritten fuse_reciprocal(Session& session, Node& node) {
    for (std::size_t side = 0; side < 2 && is_broadcasting(node, "Mul"); ++side) {
        Node* inverse = sole_producer(node, side);
        if (Value* divisor = inverted_value(session, inverse)) {
            Patch patch(node);
            put_in_place(patch, "Div", {node.input(1 - side), divisor});
            return patch.remove(*inverse);
        }
    }
    return std::nullopt;
}

}  // namespace onnxio::detail::simplifying
