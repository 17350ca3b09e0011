#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/simplify/reshapes.hpp"
#include "onnxio/shapes/detail/arrays.hpp"

// The pass that merges chains of nodes which pick elements or put them together.
namespace onnxio::detail::simplifying {

/// What a `Slice` takes of one axis.
struct Cut {
    std::int64_t axis = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::int64_t step = 1;
};

/// Nothing unless the arguments are known. The axes are distinct, and count from the front.
inline std::optional<std::vector<Cut>> cuts_of(const Node* node) {
    if (node == nullptr || !node->is("Slice") || !is_simple(*node, 5) || !node->failure().empty()) {
        return std::nullopt;
    }
    const std::optional<Dims> starts = list_of(*node, "starts");
    const std::optional<Dims> ends = list_of(*node, "ends");
    const std::size_t count = starts ? starts->size() : 0;
    Dims leading(count);
    for (std::size_t i = 0; i < count; ++i) {
        leading[i] = static_cast<std::int64_t>(i);
    }
    const std::optional<Dims> axes = node->view().has("axes") ? list_of(*node, "axes") : leading;
    const std::optional<Dims> steps = node->view().has("steps") ? list_of(*node, "steps") : Dims(count, 1);
    const auto rank = static_cast<std::size_t>(node->input(0)->shape().size());
    if (!starts || !ends || !axes || !steps || ends->size() != count || axes->size() != count ||
        steps->size() != count || !eval::mark_axes(*axes, rank)) {
        return std::nullopt;
    }
    std::vector<Cut> cuts;
    for (std::size_t i = 0; i < count; ++i) {
        const auto axis = static_cast<std::int64_t>(*eval::to_axis((*axes)[i], rank));
        cuts.push_back({axis, (*starts)[i], (*ends)[i], (*steps)[i]});
    }
    return cuts;
}

inline void slice_in_place(Patch& patch, Value& source, const std::vector<Cut>& cuts) {
    const auto column = [&](std::int64_t Cut::* member) {
        Dims list;
        for (const Cut& cut : cuts) {
            list.push_back(cut.*member);
        }
        return list;
    };
    if (patch.anchor().opset() < 10) {
        return put_in_place(
            patch, "Slice", {&source},
            {make_attribute("starts", column(&Cut::start)), make_attribute("ends", column(&Cut::end)),
             make_attribute("axes", column(&Cut::axis))});
    }
    std::vector<Value*> inputs{&source};
    for (std::int64_t Cut::* member : {&Cut::start, &Cut::end, &Cut::axis, &Cut::step}) {
        inputs.push_back(&add_list(patch, column(member)));
    }
    put_in_place(patch, "Slice", std::move(inputs));
}

/// Narrows `first` by a second cut of its axis, if both count from the front in steps of one.
inline bool narrow(Cut& first, const Cut& second) noexcept {
    if (first.step != 1 || second.step != 1 ||
        (std::min)({first.start, first.end, second.start, second.end}) < 0) {
        return false;
    }
    const auto shifted = [start = first.start](std::int64_t offset) {
        return start + (std::min)(offset, max_of<std::int64_t> - start);
    };
    first.end = (std::min)(first.end, shifted(second.end));
    first.start = shifted(second.start);
    return true;
}

inline Rewritten merge_slices(Node& node) {
    Node* first = sole_producer(node, 0);
    std::optional<std::vector<Cut>> cuts = cuts_of(first);
    const std::optional<std::vector<Cut>> later = cuts ? cuts_of(&node) : std::nullopt;
    if (!later) {
        return std::nullopt;
    }
    for (const Cut& cut : *later) {
        const auto earlier = std::find_if(cuts->begin(), cuts->end(),
                                          [&](const Cut& other) { return other.axis == cut.axis; });
        if (earlier == cuts->end()) {
            cuts->push_back(cut);
        } else if (!narrow(*earlier, cut)) {
            return std::nullopt;
        }
    }
    Patch patch(node);
    slice_in_place(patch, *first->input(0), *cuts);
    return patch.remove(*first);
}

/// A `Gather` by a short list or a scalar that is known.
struct Picks {
    std::int64_t axis = 0;  ///< From the front.
    Dims indices{};
    Dims dims{};  ///< Of the indices.
};

inline std::optional<Picks> picks_of(const Node* node) {
    if (node == nullptr || !node->is("Gather") || !is_simple(*node, 2) || node->input(1) == nullptr ||
        !node->failure().empty()) {
        return std::nullopt;
    }
    const std::optional<Array> indices = inference::array_of(node->input(1)->info());
    const auto rank = static_cast<std::size_t>(node->input(0)->shape().size());
    const std::optional<std::int64_t> given = integer_of(*node, "axis");
    const std::optional<std::size_t> axis = given ? eval::to_axis(*given, rank) : std::nullopt;
    std::optional<Dims> list = indices && axis ? eval::to_list(*indices) : std::nullopt;
    if (!list) {
        return std::nullopt;
    }
    return Picks{static_cast<std::int64_t>(*axis), std::move(*list), indices->dims};
}

inline Rewritten gather_in_place(Node& node, Node& first, const Picks& picks) {
    Patch patch(node);
    Value& indices = patch.add_constant(make_tensor({}, picks.dims, picks.indices));
    put_in_place(patch, "Gather", {first.input(0), &indices}, {make_attribute("axis", picks.axis)});
    return patch.remove(first);
}

/// The indices along `axis` that a `Gather` by a list, or a `Slice` of that axis alone, takes.
inline std::optional<Dims> indices_taken(const Node& node, std::int64_t axis) {
    if (std::optional<Picks> picks = picks_of(&node)) {
        return picks->axis == axis && picks->dims.size() == 1 ? std::optional(picks->indices) : std::nullopt;
    }
    const std::optional<std::vector<Cut>> cuts = cuts_of(&node);
    if (!cuts || cuts->size() != 1 || cuts->front().axis != axis || cuts->front().step != 1) {
        return std::nullopt;
    }
    const std::int64_t size = node.input(0)->shape()[axis].number().value_or(-1);
    const std::int64_t count = node.output()->shape()[axis].number().value_or(-1);
    if (size < 0 || count < 0 || count > inference::most_computed_elements) {
        return std::nullopt;
    }
    const std::int64_t start = cuts->front().start;
    Dims indices;
    for (std::int64_t i = 0; i < count; ++i) {
        indices.push_back((start < 0 ? (std::max)(start + size, std::int64_t{0}) : start) + i);
    }
    return indices;
}

inline Rewritten merge_gathers(Node& node) {
    Node* first = producer_of(node, 0);
    std::optional<Picks> picks = first != nullptr ? picks_of(&node) : std::nullopt;
    const std::optional<Dims> earlier = picks ? indices_taken(*first, picks->axis) : std::nullopt;
    if (!earlier || !can_gain_readers(*first->input(0))) {
        return std::nullopt;
    }
    for (std::int64_t& index : picks->indices) {
        const std::optional<std::size_t> position = eval::to_axis(index, earlier->size());
        if (!position) {
            return std::nullopt;
        }
        index = (*earlier)[*position];
    }
    return gather_in_place(node, *first, *picks);
}

/// A node that reshapes what a `Gather` or a `Slice` of one element took becomes a `Gather` by indices of
/// another shape.
inline Rewritten reshape_indices(Node& node) {
    Node* first = only_reshapes(&node) ? producer_of(node, 0) : nullptr;
    const std::optional<std::vector<Cut>> cuts = cuts_of(first);
    std::optional<Picks> picks = picks_of(first);
    if (cuts && cuts->size() == 1) {
        const std::optional<Dims> taken = indices_taken(*first, cuts->front().axis);
        picks = taken && taken->size() == 1 ? std::optional(Picks{cuts->front().axis, *taken}) : std::nullopt;
    }
    // Where others read the first node too, only sizes are cheap enough to take twice.
    if (!picks || !can_gain_readers(*first->input(0)) ||
        (!first->output()->has_one_reader() && first->output()->info().elements.empty())) {
        return std::nullopt;
    }
    const Shape data = first->input(0)->shape();
    const Shape result = node.output()->shape();
    const std::int64_t index_rank = result.size() - data.size() + 1;
    const Shape indices = result.slice(picks->axis, picks->axis + (std::max)(index_rank, std::int64_t{0}));
    const std::optional<Array> blank = inference::blank_array(TensorProto::INT64, indices);
    if (index_rank < 0 || !blank || indices.count() != Dim(picks->indices.size()) ||
        data.spliced(picks->axis, indices) != result) {
        return std::nullopt;
    }
    picks->dims = blank->dims;
    return gather_in_place(node, *first, *picks);
}

inline Rewritten merge_concats(Node& node) {
    const std::optional<std::int64_t> axis = integer_of(node, "axis");
    const auto is_part = [&](const Node* inner) {
        const std::optional<std::int64_t> own =
            inner != nullptr && inner->is("Concat") ? integer_of(*inner, "axis") : std::nullopt;
        return axis && own == axis && is_simple(*inner, inner->inputs().size());
    };
    constexpr std::size_t most_inputs = 64;  // which keeps the work on a long chain linear
    Patch patch(node);
    std::vector<Value*> inputs;
    bool has_part = false;
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        if (Node* inner = sole_producer(node, i); is_part(inner)) {
            inputs.insert(inputs.end(), inner->inputs().begin(), inner->inputs().end());
            patch.remove(*inner);
            has_part = true;
        } else {
            inputs.push_back(node.input(i));
        }
    }
    if (!has_part || inputs.size() > most_inputs) {
        return std::nullopt;
    }
    patch.replace_node(node, node.proto(), std::move(inputs));
    return patch;
}

inline Rewritten merge_selections(Session& /*session*/, Node& node) {
    if (node.is("Slice")) {
        return merge_slices(node);
    }
    if (node.is("Concat")) {
        return merge_concats(node);
    }
    return node.is("Gather") ? merge_gathers(node) : reshape_indices(node);
}

}  // namespace onnxio::detail::simplifying
