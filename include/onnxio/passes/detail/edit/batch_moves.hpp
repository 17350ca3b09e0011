#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/edit/batch_repairs.hpp"

// A batch of 1 can change its axis for free, so a simplifier drops the nodes that moved it. These put them
// back, and hold only where the old size is 1.
namespace onnxio::detail::batching {

inline ir::Value& with_axis_moved(ir::Patch& patch, ir::Value& value, std::int64_t from, std::int64_t to) {
    Integers order(static_cast<std::size_t>(value.shape().size()));
    std::iota(order.begin(), order.end(), 0);
    order.erase(order.begin() + static_cast<std::ptrdiff_t>(from));
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(to), from);
    return from == to ? value : patch.add("Transpose", {&value}, {make_attribute("perm", order)});
}

/// Moves the batch in a node's first input to where the elements form `runs` runs of it, if there is such a
/// place. Gives the layout that the input then has.
inline Layout move_to_runs(ir::Node& node, const Layout& from, const Dim& runs, Repairs& repairs) {
    const Shape others = node.input(0)->shape().without(from.axis);
    for (std::int64_t axis = 0; from.share == 1 && axis <= others.size(); ++axis) {
        if (others.first(axis).count() == runs) {
            ir::Patch patch(node);
            ir::Value& moved = with_axis_moved(patch, *node.input(0), from.axis, axis);
            repairs.commit(std::move(patch), 0, moved);
            return {axis};
        }
    }
    return from;
}

/// Gives an input that is broadcast to a higher `rank` that rank, with the batch alone on the first axis.
inline bool move_to_front(ir::Node& node, std::size_t index, const Layout& from, std::int64_t rank,
                          Repairs& repairs) {
    ir::Patch patch(node);
    ir::Value* value = node.input(index);
    if (from.share != 1 || from.axis != 0) {
        std::optional<Integers> sizes = numbers_of(value->shape().with(from.axis, from.share));
        if (!sizes || from.outer != from.share) {
            return false;
        }
        sizes->insert(sizes->begin() + static_cast<std::ptrdiff_t>(from.axis + 1), -1);
        value = &patch.add("Reshape", {value, &patch.add_constant(list_tensor(*sizes))});
        value = &with_axis_moved(patch, *value, from.axis + 1, 0);
    }
    Integers axes(static_cast<std::size_t>(rank - value->shape().size()));
    std::iota(axes.begin(), axes.end(), 1);
    if (!axes.empty()) {
        value = node.opset() < 13 ? &patch.add("Unsqueeze", {value}, {make_attribute("axes", axes)})
                                  : &patch.add("Unsqueeze", {value, &patch.add_constant(list_tensor(axes))});
    }
    repairs.commit(std::move(patch), index, *value);
    return true;
}

}  // namespace onnxio::detail::batching
