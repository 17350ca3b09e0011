#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/passes/detail/edit/batch_moves.hpp"

// Follows the batch through operators that keep the order of the elements and change the shape.
namespace onnxio::detail::batching {

/// How many runs of all the samples a tensor's elements form.
inline Dim runs_in(const Shape& shape, const Layout& layout) {
    return shape.first(layout.axis).count() * layout.outer;
}

/// Completes a layout of `shape` so that it has this many runs; nothing if its axis cannot hold them.
inline std::optional<Layout> with_runs(const Shape& shape, Layout layout, const Dim& runs) {
    const std::optional<Dim> outer = exact_quotient(runs, shape.first(layout.axis).count());
    if (!outer || !exact_quotient(layout.share, *outer)) {
        return {};
    }
    layout.outer = *outer;
    return layout;
}

/// Input and output have as many elements at the old size. If both grow in step with the batch, they have at
/// any size.
inline std::optional<Layout> regrouped(const ir::Node& node, const Layout& from, const Batch& batch) {
    const Shape& shape = node.output()->shape();
    const std::optional<Layout> layout = batch.layout_of(shape);
    const std::vector<Dim> target = elements_of(node.is("Reshape") ? node.input(1) : nullptr);
    for (std::int64_t axis = 0; layout && axis < std::ssize(target); ++axis) {
        if (axis != layout->axis && batch.is_in(entry_of(target, axis))) {
            return {};
        }
    }
    return layout ? with_runs(shape, *layout, runs_in(node.input(0)->shape(), from)) : std::nullopt;
}

/// Several axes of the old shape may be able to hold the batch. The best has nothing else in it, the next
/// best starts with the batch, and the last axis is the least likely. A wrong choice only fails the proof.
inline std::optional<Layout> likely_layout(const Shape& old_shape, const Dim& runs, std::int64_t old) {
    std::optional<Layout> best;
    int best_score = 0;
    for (std::int64_t axis = 0; axis < old_shape.size(); ++axis) {
        const std::optional<Dim> share = exact_quotient(old_shape[axis], old);
        const std::optional<Layout> layout =
            share ? with_runs(old_shape, {axis, *share}, runs) : std::nullopt;
        if (!layout) {
            continue;
        }
        const bool leads = layout->outer == 1 && axis + 1 < old_shape.size();
        if (const int score = 1 + (leads ? 1 : 0) + (layout->share == 1 ? 2 : 0); score > best_score) {
            best = layout;
            best_score = score;
        }
    }
    return best;
}

/// The same for a `Reshape` whose target may have the old size built in.
inline std::optional<Layout> reshaped(ir::Node& node, Layout from, const Batch& batch, Repairs& repairs) {
    std::optional<Layout> present = regrouped(node, from, batch);
    const std::vector<Dim> target = elements_of(node.input(1));
    if (!batch.old || target.empty() ||
        (present && (present->share == 1 || batch.is_in(entry_of(target, present->axis))))) {
        return present;
    }
    const Shape old_shape = node.output()->shape().evaluate(batch.as(*batch.old));
    const auto likely = [&] {
        return likely_layout(old_shape, runs_in(node.input(0)->shape(), from), *batch.old);
    };
    std::optional<Layout> wanted = likely();
    // An axis of size 1 is a likelier place than the middle of another. Only numbers survive the move.
    const std::int64_t single = std::find(old_shape.begin(), old_shape.end(), Dim(1)) - old_shape.begin();
    if (batch.old == 1 && (!wanted || wanted->outer != 1) && single < old_shape.size() &&
        numbers_of(old_shape)) {
        from = move_to_runs(node, from, old_shape.first(single).count(), repairs);
        present.reset();
        wanted = likely();
    }
    if (!wanted || (present && present->axis == wanted->axis)) {
        return present;
    }
    if (!repairs.retarget(node, old_shape.with(wanted->axis, wanted->share * batch.size()))) {
        if (entry_of(target, wanted->axis) != old_shape[wanted->axis]) {
            return present;
        }
        repairs.scale(node, {1, wanted->axis});
    }
    return regrouped(node, from, batch);
}

/// Exporters spell a strided view as a `Gather` from the flattened tensor, with indices that a `Loop` makes.
/// Inference cannot tell their shape, so the declaration of the result does. Gives the new result, or null.
inline const ir::Value* strided_view(ir::Node& node, const Layout& from, const Batch& batch,
                                     Repairs& repairs) {
    const std::int64_t length = from.share.number().value_or(0);
    if (!node.is("Gather") || batch.old != 1 || rank_of(node, 0) != 1 || length < 2 || from.outer != 1 ||
        node.input(1) == nullptr) {
        return nullptr;
    }
    const Shape shape =
        node.input(1)->shape().has_rank() ? node.input(1)->shape() : declared_shape(*node.output());
    const std::optional<Integers> picked = numbers_of(shape.from(1));
    return shape.size() > 1 && shape[0] == 1 && picked ? &repairs.gather_from_each(node, length, *picked)
                                                       : nullptr;
}

}  // namespace onnxio::detail::batching
