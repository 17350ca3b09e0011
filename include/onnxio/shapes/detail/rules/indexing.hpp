#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/graph/detail/integers.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that pick parts of a tensor, or write to them.
namespace onnxio::detail::inference {

/// A bound of a slice, counted from the front but not yet clamped. The largest integers mean either end.
inline Dim from_front(const Dim& bound, const Dim& size) {
    if (bound.number() >= endless_slice) {
        return size;
    }
    if (bound.number().value_or(0) <= -endless_slice) {
        return -1;
    }
    if (bound.is_nonnegative()) {
        return bound;
    }
    if (bound.is_negative() || bound + size == 0) {
        return bound + size;
    }
    // Minus zero is the front.
    return (-bound).is_nonnegative() ? bound + size * minimum(-bound, 1) : Dim();
}

/// The number of elements that a slice takes along an axis.
inline Dim sliced_size(const Dim& size, const Dim& start, const Dim& stop, const Dim& step) {
    if (size == 0) {
        return 0;
    }
    if (!step.is_number() || (step.is_negative() && stop.number() >= endless_slice)) {
        return {};
    }
    if (size.is_number() && start.is_number() && stop.is_number()) {
        return slice_run(*start.number(), *stop.number(), *step.number(), *size.number()).count;
    }
    const Dim first = from_front(start, size);
    const Dim last = from_front(stop, size);
    if (step.is_negative()) {
        const Dim distance = minimum(maximum(first, 0), size - 1) - maximum(last, -1);
        return divide_up(maximum(distance, 0), -step);
    }
    const Dim end = minimum(last, size);
    return start - stop == 0 ? 0 : divide_up(maximum(minimum(end, end - first), 0), step);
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
    for (std::size_t i = 0; i < axes->size(); ++i) {
        const std::int64_t axis = (*axes)[i];
        const Dim step = steps.length() == 0 ? 1 : steps[i];
        if (step == 0) {
            node.fail("a step is zero");
        }
        shape.set(axis, sliced_size(shape[axis], starts[i], stops[i], step));
    }
    if (steps.length() != 0) {
        require_length(node, "steps", steps.length(), axes->size());
    }
    node.set_output(0, node.type(0), shape);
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
    Dim start = 0;
    for (std::size_t i = 0; i < parts; ++i) {
        const bool is_last = i + 1 == parts;
        const Dim expected = is_last ? input[axis] - start : even;
        const Dim size = is_even ? expected : node.same(sizes[i], expected);
        node.set_output(i, node.type(0), input.with(axis, size));
        start = start + size;
    }
}

inline void gather(Context& node) {
    const Shape& input = node.shape(0);
    const std::int64_t axis = node.axis(node.int_attribute("axis"), input);
    node.set_output(0, node.type(0), input.spliced(axis, node.shape(1)));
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

/// The first input with another size along the node's axis, or flattened where it names none.
inline Shape filtered_shape(Context& node, const Dim& size) {
    const Shape& input = node.shape(0);
    return node.has_attribute("axis") ? input.with(node.axis(node.int_attribute("axis"), input), size)
                                      : Shape{size};
}

/// The size that `filtered_shape` replaces.
inline Dim unfiltered_size(Context& node) {
    const Shape& input = node.shape(0);
    return node.has_attribute("axis") ? input[node.int_attribute("axis")] : input.count();
}

/// Flags beyond the end of the axis select nothing.
inline void compress(Context& node) {
    const std::optional<Integers> flags = node.integers(1);
    const Dim size = unfiltered_size(node);
    Dim count = flags ? 0 : Dim();
    for (std::size_t i = 0; count.is_known() && i < flags->size(); ++i) {
        count = (*flags)[i] != 0 ? count + minimum(maximum(size - i, 0), 1) : count;
    }
    node.set_output(0, node.type(0), filtered_shape(node, count));
}

inline void unique(Context& node) {
    const Dim distinct = node.new_size();
    node.set_output(0, node.type(0), filtered_shape(node, distinct));
    node.set_output(1, TensorProto::INT64, {distinct});
    node.set_output(2, TensorProto::INT64, {unfiltered_size(node)});
    node.set_output(3, TensorProto::INT64, {distinct});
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
    const Dim given = scalar_argument(node, "k");
    const Dim count = given.is_known() ? given : node.new_size();
    const std::int64_t axis = node.axis(node.int_attribute("axis"), input);
    if ((input[axis] - count).is_negative()) {
        node.fail(concat("k is ", count.str(), ", but the axis has the size ", input[axis].str()));
    }
    const Shape shape = input.with(axis, count);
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
