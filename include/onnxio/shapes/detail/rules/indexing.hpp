#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/graph/detail/integers.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that pick parts of a tensor, or write to them.
namespace onnxio::detail::inference {

struct Stretch {
    Dim start{};
    Dim count{};
};

/// The part of an axis that a slice takes.
inline Stretch sliced(const Dim& size, const Dim& start, const Dim& stop, const Dim& step) {
    if (step.is_negative() && stop.number() >= endless_slice) {
        return {};
    }
    if (size.is_number() && start.is_number() && stop.is_number() && step.is_number()) {
        const SliceRun run = slice_run(*start.number(), *stop.number(), *step.number(), *size.number());
        return {run.first, run.count};
    }
    // Where the size is a symbol, only the whole axis is free of clamping.
    const bool from_front = start == 0 && (stop.number() >= endless_slice || (stop - size).is_nonnegative());
    const bool from_back =
        (start == -1 || start.number() >= endless_slice) && stop.number().value_or(0) <= -endless_slice;
    if (from_front && step.number() > 0) {
        return {0, divide_up(size, step)};
    }
    if (from_back && step.is_negative()) {
        return {size - 1, divide_up(size, -step)};
    }
    return {{}, size == 0 || start - stop == 0 ? 0 : Dim()};
}

inline void slice(Context& node) {
    const Shape& input = node.shape(0);
    const List starts(node, "starts");
    const List stops(node, "ends");
    const List listed(node, "axes");
    const List steps(node, 4);
    const auto axes = axes_of(node, listed.length() == 0 ? List::counting(starts.length()) : listed, input);
    if (!axes) {
        return node.set_output(0, node.type(0), Shape::filled(input.rank()));
    }
    require_length(node, "starts", starts.length(), axes->size());
    require_length(node, "ends", stops.length(), axes->size());
    Shape shape = input;
    Grid grid(input, node.input(0).elements);
    for (std::size_t i = 0; i < axes->size(); ++i) {
        const std::int64_t axis = (*axes)[i];
        const Dim step = steps.length() == 0 ? 1 : steps[i];
        if (step == 0) {
            node.fail("a step is zero");
        }
        const Stretch part = sliced(shape[axis], starts[i], stops[i], step);
        shape.set(axis, part.count);
        grid = grid.slice(axis, part.start, step, part.count);
    }
    set_moved(node, 0, shape, small_count(shape) ? grid : Grid());
}

inline void split(Context& node) {
    const Shape& input = node.shape(0);
    const std::int64_t axis = node.axis(node.int_attribute("axis"), input);
    const List sizes(node, "split");
    const std::size_t parts = node.output_count();
    const bool is_even = sizes.length() == 0;
    Dim even;  // Stays unknown where the sizes are listed.
    if (!is_even) {
        require_length(node, "split", sizes.length(), parts);
    } else if (node.has_attribute("num_outputs")) {
        even = divide_up(input[axis], node.same(node.dim_attribute("num_outputs"), parts));
    } else {
        even = node.divide(input[axis], parts);
    }
    const Grid grid(input, node.input(0).elements);
    Dim start = 0;
    for (std::size_t i = 0; i < parts; ++i) {
        const bool is_last = i + 1 == parts;
        const Dim expected = is_last ? input[axis] - start : even;
        const Dim size = is_even ? expected : node.same(sizes[i], expected);
        const Shape shape = input.with(axis, size);
        set_moved(node, i, shape, small_count(shape) ? grid.slice(axis, start, 1, size) : Grid());
        start = start + size;
    }
}

inline void gather(Context& node) {
    const Shape& input = node.shape(0);
    const std::int64_t axis = node.axis(node.int_attribute("axis"), input);
    const Shape shape = input.spliced(axis, node.shape(1));
    Grid grid = source_grid(node, shape);
    if (!grid.is_blank()) {
        std::vector<Dim> positions = node.dims(1).value_or(std::vector<Dim>());
        for (Dim& position : positions) {
            position = position.is_negative() ? position + input[axis] : position;
        }
        grid = grid.take(axis, positions);
    }
    set_moved(node, 0, shape, grid);
}

inline void gather_elements(Context& node) {
    node.set_output(0, node.type(0), node.shape(1, node.shape(0).rank()));
}

inline void gather_nd(Context& node) {
    const Shape& input = node.shape(0);
    const Shape& indices = node.shape(1);
    const std::optional<std::int64_t> used = (indices[-1] + node.int_attribute("batch_dims")).number();
    if (used && input.has_rank() && (*used < 0 || *used > input.size())) {
        node.fail(concat("the indices address ", *used, " axes of ", input.str()));
    }
    node.set_output(0, node.type(0), used ? indices.first(-1) + input.from(*used) : Shape());
}

/// The shape with an unknown size along the node's axis, or flattened where it names none.
inline Shape filtered_shape(Context& node) {
    const Shape& input = node.shape(0);
    if (!node.has_attribute("axis")) {
        return {Dim()};
    }
    return input.with(node.axis(node.int_attribute("axis"), input), {});
}

inline void compress(Context& node) {
    Shape shape = filtered_shape(node);
    if (const std::optional<Integers> flags = node.integers(1)) {
        shape.set(node.int_attribute("axis"), std::count(flags->begin(), flags->end(), 1));
    }
    node.set_output(0, node.type(0), shape);
}

inline void unique(Context& node) {
    const Shape& input = node.shape(0);
    const Dim length = node.has_attribute("axis") ? input[node.int_attribute("axis")] : input.count();
    node.set_output(0, node.type(0), filtered_shape(node));
    node.set_output(1, TensorProto::INT64, {Dim()});
    node.set_output(2, TensorProto::INT64, {length});
    node.set_output(3, TensorProto::INT64, {Dim()});
}

inline void non_zero(Context& node) {
    // Runtimes disagree on whether a scalar has one row of indices or none.
    const Dim rank = node.shape(0).rank();
    node.set_output(0, TensorProto::INT64, {rank == 0 ? Dim() : rank, Dim()});
}

inline void one_hot(Context& node) {
    const std::vector<double> reals = node.reals(1).value_or(std::vector<double>());
    const Dim depth = reals.size() == 1 ? truncated(reals[0]) : node.scalar(1);
    const Shape& indices = node.shape(0);
    const std::int64_t axis = node.axis(node.int_attribute("axis"), indices + Shape{depth});
    node.set_output(0, node.type(2), indices.inserted(axis, depth));
}

inline void top_k(Context& node) {
    const Shape& input = node.shape(0);
    const Dim count = scalar_argument(node, "k");
    const Shape shape = input.with(node.axis(node.int_attribute("axis"), input), count);
    node.set_output(0, node.type(0), shape);
    node.set_output(1, TensorProto::INT64, shape);
}

inline constexpr BuiltIn indexing_rules[] = {
    {"Slice", slice},        {"Split", split},
    {"Gather", gather},      {"GatherElements", gather_elements},
    {"GatherND", gather_nd}, {"Scatter ScatterElements ScatterND TensorScatter", like_input},
    {"Compress", compress},  {"Unique", unique},
    {"NonZero", non_zero},   {"OneHot", one_hot},
    {"TopK", top_k},
};

}  // namespace onnxio::detail::inference
