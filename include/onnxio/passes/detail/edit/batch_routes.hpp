#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/edit/batch_terms.hpp"

// Along which axes each operator treats every position apart from the others.
namespace onnxio::detail::batching {

/// The input and the axis on which a batch arrives at a node.
struct Entry {
    std::size_t input = 0;
    std::int64_t axis = 0;
};

/// The axis of each input and output that lines up with the batch. The samples share an input that has
/// none, and an output that is not listed must be unused. The caller checks that the axis keeps its size.
struct Route {
    std::vector<Axis> inputs{};
    std::vector<std::int64_t> outputs{};
    bool broadcasts = false;        ///< An input may have the size 1 there.
    std::optional<Entry> target{};  ///< An input that lists the output's sizes, and the batch's place in it.
};

using MaybeRoute = std::optional<Route>;

/// The first input alone has the batch, and every output has it on the same axis.
inline MaybeRoute straight(const ir::Node& node, Entry entry) {
    return Route{{entry.axis}, std::vector(node.outputs().size(), entry.axis)};
}

inline MaybeRoute first_axis(const ir::Node& node, Entry /*entry*/) {
    return straight(node, {});
}

/// Further outputs are statistics of the whole batch, or positions in it.
inline MaybeRoute first_axis_alone(const ir::Node& node, Entry /*entry*/) {
    const bool trains =
        integer(node, "training_mode") != 0 || (node.is("BatchNormalization") && node.output(1) != nullptr);
    return trains ? MaybeRoute() : Route{{0}, {0}};
}

inline MaybeRoute rows(const ir::Node& node, Entry entry) {
    return rank_of(node, 0) >= 2 ? first_axis(node, entry) : MaybeRoute();
}

/// The first axes of the inputs at these positions.
template <std::size_t... Positions>
MaybeRoute first_axes(const ir::Node& node, Entry /*entry*/) {
    Route route{std::vector<Axis>((std::max)({Positions...}) + 1),
                std::vector<std::int64_t>(node.outputs().size())};
    ((route.inputs[Positions] = 0), ...);
    return route;
}

/// Before opset 8, some operators broadcast only on request.
inline bool broadcasts(const ir::Node& node) {
    const ops::Signature* signature = node.view().signature();
    const bool is_variadic =
        signature != nullptr && signature->input(0) != nullptr && signature->input(0)->is_variadic;
    return !node.is_standard() || node.opset() >= (is_variadic ? 8 : 7) || integer(node, "broadcast") != 0;
}

/// The axis that is number `distance` from the back, if the input has that many.
inline Axis from_back(const ir::Node& node, std::size_t input, std::int64_t distance) {
    if (node.input(input) != nullptr && !node.input(input)->shape().has_rank()) {
        return 0;  // Its size there is unknown, so it fits no batch.
    }
    return rank_of(node, input) >= distance ? Axis(rank_of(node, input) - distance) : Axis();
}

inline MaybeRoute elementwise(const ir::Node& node, Entry entry) {
    const std::int64_t distance = rank_of(node, entry.input) - entry.axis;
    Route route{.broadcasts = broadcasts(node)};
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        route.inputs.push_back(from_back(node, i, distance));
    }
    if (node.is_standard() && node.opset() < 7 && node.inputs().size() == 2 && node.view().has("axis")) {
        const std::int64_t axis = entry.axis - integer(node, "axis");
        route.inputs = {entry.axis, axis >= 0 && axis < rank_of(node, 1) ? Axis(axis) : Axis()};
    }
    route.outputs.assign(node.outputs().size(), result_rank(node) - distance);
    return route;
}

inline MaybeRoute expand(const ir::Node& node, Entry entry) {
    const std::int64_t distance = rank_of(node, 0) - entry.axis;
    Route route{{entry.axis}, {result_rank(node) - distance}, true};
    const Dim length = node.input(1) != nullptr ? node.input(1)->shape()[0] : Dim();
    if (const std::int64_t place = length.number().value_or(0) - distance; place >= 0) {
        route.target = Entry{1, place};
    }
    return route;
}

inline MaybeRoute beside_axis(const ir::Node& node, Entry entry) {
    const Axis axis = axis_of(node, rank_of(node, entry.input));
    return axis && *axis != entry.axis ? straight(node, entry) : MaybeRoute();
}

/// The operator works on all the axes from its `axis` on.
inline MaybeRoute before_axis(const ir::Node& node, Entry entry) {
    const Axis axis = axis_of(node, rank_of(node, entry.input));
    return entry.input == 0 && axis && entry.axis < *axis ? straight(node, entry) : MaybeRoute();
}

inline MaybeRoute before_last(const ir::Node& node, Entry entry) {
    return entry.axis < rank_of(node, 0) - (node.is("Trilu") ? 2 : 1) ? straight(node, entry) : MaybeRoute();
}

inline MaybeRoute softmax(const ir::Node& node, Entry entry) {
    return node.opset() < 13 ? before_axis(node, entry) : beside_axis(node, entry);
}

inline MaybeRoute layer_norm(const ir::Node& node, Entry entry) {
    return before_axis(node, entry) ? elementwise(node, entry) : MaybeRoute();
}

inline MaybeRoute skip_layer_norm(const ir::Node& node, Entry entry) {
    return entry.axis == 0 && rank_of(node, entry.input) > 1 ? elementwise(node, entry) : MaybeRoute();
}

inline MaybeRoute quantize(const ir::Node& node, Entry entry) {
    if (node.input(1) == nullptr || integer(node, "block_size") != 0) {
        return {};
    }
    return node.input(1)->shape().count() == 1 ? straight(node, entry) : beside_axis(node, entry);
}

/// Every `Step`th input from `First` on has the batch on the same axis.
template <std::size_t First, std::size_t Step>
MaybeRoute side_by_side(const ir::Node& node, Entry entry) {
    MaybeRoute route = beside_axis(node, entry);
    if (route) {
        route->inputs.assign(node.inputs().size(), Axis());
        for (std::size_t i = First; i < node.inputs().size(); i += Step) {
            route->inputs[i] = entry.axis;
        }
    }
    return route;
}

inline MaybeRoute reduce(const ir::Node& node, Entry entry) {
    const std::int64_t rank = rank_of(node, 0);
    const bool is_search = node.is("ArgMax") || node.is("ArgMin");
    const Integers axes =
        is_search ? Integers{integer(node, "axis")} : integers(node, "axes").value_or(Integers());
    std::int64_t result = entry.axis;
    for (const std::int64_t listed : axes) {
        const std::int64_t axis = listed < 0 ? listed + rank : listed;
        if (axis == entry.axis) {
            return {};
        }
        result -= axis < entry.axis && integer(node, "keepdims") == 0 ? 1 : 0;
    }
    return axes.empty() ? MaybeRoute() : Route{{entry.axis}, {result}};
}

inline MaybeRoute transpose(const ir::Node& node, Entry entry) {
    const Integers order = integers(node, "perm").value_or(Integers());
    const std::int64_t place = std::find(order.begin(), order.end(), entry.axis) - order.begin();
    return Route{{entry.axis}, {order.empty() ? rank_of(node, 0) - 1 - entry.axis : place}};
}

inline MaybeRoute gather(const ir::Node& node, Entry entry) {
    const Axis axis = axis_of(node, rank_of(node, 0));
    if (!axis || (entry.input == 0 && entry.axis == *axis)) {
        return {};
    }
    if (entry.input == 1) {
        return Route{{Axis(), entry.axis}, {*axis + entry.axis}};
    }
    return Route{{entry.axis}, {entry.axis < *axis ? entry.axis : entry.axis + rank_of(node, 1) - 1}};
}

/// An axis of the same size may still have been reversed or shifted.
inline MaybeRoute slice_or_pad(const ir::Node& node, Entry entry) {
    const std::vector<Dim> list = list_of(node, node.is("Pad") ? "pads" : "steps");
    const Axis place = place_in_axes(node, entry.axis);
    const bool stays = !place || list.empty() || entry_of(list, *place) == (node.is("Pad") ? 0 : 1);
    return stays ? straight(node, entry) : MaybeRoute();
}

inline MaybeRoute resize(const ir::Node& node, Entry entry) {
    const ops::NodeView view = node.view();
    const auto word = [&](std::string_view name) { return view.try_get<String>(name).value_or(String()); };
    if (word("coordinate_transformation_mode").view().starts_with("tf_") ||
        word("keep_aspect_ratio_policy").view().starts_with("not_")) {
        return {};
    }
    MaybeRoute route = straight(node, entry);
    if (const Axis place = place_in_axes(node, entry.axis); place && !list_of(node, "sizes").empty()) {
        route->target = Entry{3, *place};
    }
    return route;
}

/// `Right` is the position of the second factor.
template <std::size_t Right>
MaybeRoute matrix_product(const ir::Node& node, Entry entry) {
    const std::int64_t distance = rank_of(node, entry.input) - entry.axis;
    if (rank_of(node, 0) < 2 || rank_of(node, Right) < 2) {
        return {};
    }
    Route route{std::vector<Axis>(Right + 1), {result_rank(node) - distance}, distance > 2};
    route.inputs[0] = distance != 1 ? from_back(node, 0, distance) : Axis();
    route.inputs[Right] = distance != 2 ? from_back(node, Right, distance) : Axis();
    return route;
}

/// `Bias` is the position of what is added.
template <std::size_t Bias>
MaybeRoute gemm(const ir::Node& node, Entry /*entry*/) {
    Route route{std::vector<Axis>(Bias + 1), {0}, broadcasts(node)};
    route.inputs[0] = integer(node, "transA") != 0 ? 1 : 0;
    route.inputs[Bias] = from_back(node, Bias, 2);
    return route;
}

inline MaybeRoute recurrent(const ir::Node& node, Entry /*entry*/) {
    const std::int64_t axis = integer(node, "layout") == 0 ? 1 : 0;
    return Route{{axis, {}, {}, {}, 0, axis, axis}, {2 * axis, axis, axis}};
}

/// A past state, or a mask of one axis, would hold the batch in some other way.
inline MaybeRoute fused_attention(const ir::Node& node, Entry /*entry*/) {
    const bool has_bounds = rank_of(node, 3) == 1 && node.input(3)->shape()[0] != node.input(0)->shape()[0];
    return node.input(4) != nullptr || has_bounds ? MaybeRoute() : Route{{0, {}, {}, 0, {}, 0}, {0}};
}

}  // namespace onnxio::detail::batching
