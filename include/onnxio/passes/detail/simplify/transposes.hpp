#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/call.hpp"
#include "onnxio/passes/detail/simplify/session.hpp"

// The pass that merges each `Transpose` with an earlier one.
namespace onnxio::detail::simplifying {

inline bool is_transpose(const Node* node) noexcept {
    return node != nullptr && node->is("Transpose") && node->outputs().size() == 1 && is_simple(*node, 1) &&
           node->proto().attribute.size() <= 1;
}

/// The rank that a `Transpose` works on, from its `perm` or its input.
inline std::optional<std::size_t> transposed_rank(const Node& node) {
    if (const AttributeProto* perm = find_attribute(node.proto(), "perm")) {
        return perm->ints.size() <= eval::most_axes ? std::optional(perm->ints.size()) : std::nullopt;
    }
    const Shape& shape = node.input(0)->shape();
    const auto rank = static_cast<std::size_t>(shape.size());
    return shape.has_rank() && rank <= eval::most_axes ? std::optional(rank) : std::nullopt;
}

/// The permutation of a `Transpose`, if it is one of `rank` axes.
inline std::optional<Dims> order_of(const Node& node, std::size_t rank) {
    const AttributeProto* perm = find_attribute(node.proto(), "perm");
    if (perm == nullptr) {
        return reversed_axes(rank);
    }
    const bool is_sound = rank != 0 && perm->ints.size() == rank && eval::is_permutation(perm->ints, rank);
    return is_sound ? std::optional(perm->ints) : std::nullopt;
}

/// Puts `source`, with its axes in this order, in the place of the patch's anchor.
inline void transpose_in_place(Patch& patch, Value& source, const Dims& order) {
    if (std::is_sorted(order.begin(), order.end())) {
        patch.replace(*patch.anchor().output(), source);
    } else {
        put_in_place(patch, "Transpose", {&source}, {make_attribute("perm", order)});
    }
}

inline Rewritten merge_adjacent(Node& second) {
    Node* first = producer_of(second, 0);
    if (!is_transpose(first) || !can_gain_readers(*first->input(0))) {
        return std::nullopt;
    }
    const std::optional<std::size_t> own_rank = transposed_rank(second);
    const std::size_t rank = own_rank ? *own_rank : transposed_rank(*first).value_or(0);
    const std::optional<Dims> before = order_of(*first, rank);
    const std::optional<Dims> after = order_of(second, rank);
    if (rank == 0 || !before || !after) {
        return std::nullopt;
    }
    Patch patch(second);
    transpose_in_place(patch, *first->input(0), eval::permuted(*before, *after));
    return patch.remove(*first);
}

inline bool is_reduction(const Node* node) {
    return node != nullptr && is_simple(*node, 2) && node->view().is(ops::Trait::reduction);
}

/// Which axes a reduction names, if it names some and they are constant.
inline std::optional<std::vector<bool>> reduced_axes(const Node& node, std::size_t rank) {
    const Dims axes = list_of(node, "axes").value_or(Dims());
    return axes.empty() ? std::nullopt : eval::mark_axes(axes, rank);
}

/// `Transpose`, a reduction and `Transpose` become the reduction over the original axes and one `Transpose`.
inline Rewritten merge_across_reduction(Node& second) {
    Node* reduction = sole_producer(second, 0);
    Node* first = is_reduction(reduction) ? sole_producer(*reduction, 0) : nullptr;
    if (!is_transpose(first)) {
        return std::nullopt;
    }
    const std::size_t rank = transposed_rank(*first).value_or(0);
    const std::optional<Dims> before = order_of(*first, rank);
    const std::optional<std::vector<bool>> reduced = reduced_axes(*reduction, rank);
    const std::optional<std::int64_t> keeps_dims = integer_of(*reduction, "keepdims");
    if (!before || !reduced || !keeps_dims) {
        return std::nullopt;
    }

    Dims axes;
    Dims remaining;  // what is left of the first permutation after the reduction
    for (std::size_t axis = 0; axis < rank; ++axis) {
        if ((*reduced)[axis]) {
            axes.push_back((*before)[axis]);
        }
        if (!(*reduced)[axis] || *keeps_dims != 0) {
            remaining.push_back((*before)[axis]);
        }
    }
    std::sort(axes.begin(), axes.end());
    if (*keeps_dims == 0) {
        for (std::int64_t& axis : remaining) {
            axis -= std::lower_bound(axes.begin(), axes.end(), axis) - axes.begin();
        }
    }
    const std::optional<Dims> after = order_of(second, remaining.size());
    if (!after || after->empty()) {
        return std::nullopt;
    }

    Patch patch(second);
    NodeProto moved = reduction->proto();
    std::vector<Value*> inputs{first->input(0)};
    if (reduction->input(1) != nullptr) {
        inputs.push_back(&add_list(patch, axes));
    } else {
        set_attribute(moved, make_attribute("axes", axes));
    }
    transpose_in_place(patch, *patch.add_node(std::move(moved), inputs).output(),
                       eval::permuted(remaining, *after));
    return patch.remove(*reduction).remove(*first);
}

inline Rewritten merge_transposes(Session& /*session*/, Node& node) {
    if (!is_transpose(&node)) {
        return std::nullopt;
    }
    const std::size_t rank = transposed_rank(node).value_or(0);
    if (const std::optional<Dims> order = order_of(node, rank);
        rank != 0 && order && std::is_sorted(order->begin(), order->end())) {
        return forward(node, *node.input(0));
    }
    Rewritten merged = merge_adjacent(node);
    return merged ? merged : merge_across_reduction(node);
}

}  // namespace onnxio::detail::simplifying
