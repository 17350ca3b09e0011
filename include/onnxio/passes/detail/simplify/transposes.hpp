#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/eval/detail/call.hpp"
#include "onnxio/passes/detail/simplify/editor.hpp"
#include "onnxio/tensor/make_tensor.hpp"

// The pass that merges each `Transpose` with an earlier one.
namespace onnxio::detail::simplifying {

inline bool is_transpose(const Node* node) noexcept {
    return node != nullptr && node->is("Transpose") && node->inputs.size() == 1 &&
           node->outputs.size() == 1 && node->is_simple(1) && node->proto->attribute.size() <= 1;
}

/// The rank that a `Transpose` works on, from its `perm` or its input.
inline std::optional<std::size_t> transposed_rank(const Node& node) {
    if (const AttributeProto* perm = find_attribute(*node.proto, "perm")) {
        return perm->ints.size() <= eval::most_axes ? std::optional(perm->ints.size()) : std::nullopt;
    }
    const auto extents = extents_of(node.input(0));
    return extents ? std::optional(extents->size()) : std::nullopt;
}

/// The permutation of a `Transpose`, if it is one of `rank` axes.
inline std::optional<Dims> order_of(const Node& node, std::size_t rank) {
    const AttributeProto* perm = find_attribute(*node.proto, "perm");
    if (perm == nullptr) {
        return reversed_axes(rank);
    }
    const bool is_sound = rank != 0 && perm->ints.size() == rank && eval::is_permutation(perm->ints, rank);
    return is_sound ? std::optional(perm->ints) : std::nullopt;
}

inline void set_order(Node& transpose, const Dims& order) {
    transpose.proto->attribute = {make_attribute("perm", order)};
}

/// Lets `node` read what the `Transpose` before it reads, which goes unless others need it.
inline void read_through(Editor& editor, Node& node, Node& transpose, Value* axes = nullptr) {
    Value* source = transpose.input(0);
    editor.set_inputs(node, axes != nullptr ? std::vector{source, axes} : std::vector{source});
    if (!transpose.outputs[0]->is_used()) {
        editor.remove(transpose);
    }
}

inline bool merge_adjacent(Editor& editor, Node& second) {
    Node* first = second.input(0)->producer;
    if (!is_transpose(first) || first->scope != second.scope || first->input(0)->has_huge_name()) {
        return false;
    }
    const std::optional<std::size_t> own_rank = transposed_rank(second);
    const std::size_t rank = own_rank ? *own_rank : transposed_rank(*first).value_or(0);
    const std::optional<Dims> before = order_of(*first, rank);
    const std::optional<Dims> after = order_of(second, rank);
    if (rank == 0 || !before || !after) {
        return false;
    }
    set_order(second, eval::permuted(*before, *after));
    read_through(editor, second, *first);
    return true;
}

inline bool is_reduction(const Editor& editor, const Node* node) {
    return node != nullptr && node->is_standard && node->is_simple(2) &&
           editor.view(*node).is(ops::Trait::reduction);
}

/// Which axes a reduction names, if it names some and they are constant.
inline std::optional<std::vector<bool>> reduced_axes(Editor& editor, const Node& node, std::size_t rank) {
    const Array* input = array_of(node.input(1));
    if (input == nullptr && node.input(1) != nullptr) {
        return std::nullopt;
    }
    const ops::NodeView view = editor.view(node);
    const ops::Argument argument = view.locate("axes");
    const bool is_input = input != nullptr && argument.input && !argument.is_misplaced;
    const Dims axes =
        is_input ? eval::to_list(*input).value_or(Dims()) : view.try_get<Dims>("axes").value_or(Dims());
    return axes.empty() ? std::nullopt : eval::mark_axes(axes, rank);
}

/// `Transpose`, a reduction and `Transpose` become the reduction over the original axes and one `Transpose`.
inline bool merge_across_reduction(Editor& editor, Node& second) {
    Node* reduction = second.sole_producer(0);
    Node* first = is_reduction(editor, reduction) ? reduction->sole_producer(0) : nullptr;
    if (!is_transpose(first)) {
        return false;
    }
    const std::size_t rank = transposed_rank(*first).value_or(0);
    const std::optional<Dims> before = order_of(*first, rank);
    const std::optional<std::vector<bool>> reduced = reduced_axes(editor, *reduction, rank);
    const std::optional<std::int64_t> keeps_dims = integer_of(editor, *reduction, "keepdims");
    if (!before || !reduced || !keeps_dims) {
        return false;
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
        return false;
    }

    Value& old_result = *reduction->outputs[0];
    Value* axes_input = nullptr;
    if (reduction->input(1) != nullptr) {
        const TensorProto tensor = make_tensor({}, {static_cast<std::int64_t>(axes.size())}, axes);
        axes_input = &editor.add_constant(*second.scope, old_result.name + "_axes", tensor);
    } else {
        set_attribute(*reduction->proto, make_attribute("axes", axes));
    }
    read_through(editor, *reduction, *first, axes_input);
    editor.set_inputs(second, {&editor.renew_output(*reduction)});
    set_order(second, eval::permuted(remaining, *after));
    return true;
}

/// A `Transpose` that moves no axis goes or, where the names forbid that, becomes an `Identity`.
inline bool drop_if_idle(Editor& editor, Node& node) {
    const std::size_t rank = transposed_rank(node).value_or(0);
    const std::optional<Dims> order = order_of(node, rank);
    if (rank == 0 || !order || !std::is_sorted(order->begin(), order->end())) {
        return false;
    }
    if (!editor.bypass(node, *node.input(0))) {
        node.proto->op_type = "Identity";
        node.proto->attribute.clear();
    }
    return true;
}

inline bool merge_transposes(Editor& editor, Node& node) {
    if (!is_transpose(&node)) {
        return false;
    }
    const bool merged = merge_adjacent(editor, node) || merge_across_reduction(editor, node);
    return drop_if_idle(editor, node) || merged;
}

}  // namespace onnxio::detail::simplifying
