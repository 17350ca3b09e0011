#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/integers.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that rearrange, join or repeat whole tensors.
namespace onnxio::detail::inference {

inline void set_reshaped(Context& node, const Shape& shape) {
    node.set_output(0, node.type(0), shape);
}

/// The size that completes `part` to as many elements as `whole` has. Sizes cancel first, which keeps
/// the products short.
inline Dim missing_size(Context& node, Shape whole, const Shape& part) {
    Dim divisor = 1;
    for (const Dim& dim : part) {
        std::int64_t axis = dim.is_number() ? whole.size() : 0;
        while (axis < whole.size() && (whole[axis] != dim || !dim.is_known())) {
            ++axis;
        }
        if (axis < whole.size()) {
            whole.set(axis, 1);
        } else {
            divisor = divisor * dim;
        }
    }
    return divisor == 0 ? Dim() : node.divide(whole.count(), divisor);
}

/// The size for an entry of the new shape, where 0 stands for the `old` size. Symbols are trusted not to be
/// 0.
inline Dim size_or_copy(const Dim& entry, const Dim& old) {
    const bool is_plain = entry == old || algebra::is_positive_with_symbols(entry);
    return is_plain ? entry : entry + old * (1 - minimum(entry, 1));
}

inline void reshape(Context& node) {
    const Shape& input = node.shape(0);
    const std::optional<std::size_t> target = node.view().locate("shape").input;
    Shape shape = target ? shape_from(node, *target) : Shape::of(node.ints_attribute("shape"));
    const bool zero_copies = node.int_attribute("allowzero") == 0;
    Integers open;
    bool has_rest = false;
    for (std::int64_t axis = 0; axis < shape.size(); ++axis) {
        const Dim dim = shape[axis];
        if (dim == 0 && zero_copies) {
            shape.set(axis, input[node.axis(axis, input)]);
        } else if (dim == -1 && std::exchange(has_rest, true)) {
            node.fail("the new shape has -1 more than once");
        } else if (dim == -1 || (!dim.is_number() && !dim.is_nonnegative())) {
            shape.set(axis, {});
        } else if (!dim.is_number() && zero_copies && (input.has_axis(axis) || !input.has_rank())) {
            shape.set(axis, size_or_copy(dim, input[axis]));
        }
        if (!shape[axis].is_known()) {
            open.push_back(axis);
        }
    }
    if (open.size() == 1) {
        // Beside a size of 0, any size would give as many elements.
        const Shape others = shape.without(open[0]);
        if (has_rest || std::all_of(others.begin(), others.end(), algebra::is_positive_with_symbols)) {
            shape.set(open[0], missing_size(node, input, others));
        }
    } else if (input != shape && !meet(input.count(), shape.count())) {
        node.fail(concat(input.str(), " and ", shape.str(), " differ in their number of elements"));
    }
    set_reshaped(node, shape);
}

inline void flatten(Context& node) {
    const Shape& input = node.shape(0);
    const std::int64_t axis = node.int_attribute("axis");
    if (input.rank() != axis) {
        node.axis(axis, input);
    }
    set_reshaped(node, {axis == 0 ? 1 : input.first(axis).count(), input.from(axis).count()});
}

inline void squeeze(Context& node) {
    const Shape& input = node.shape(0);
    const List listed(node, "axes");
    Integers candidates;
    bool all_known = true;
    for (std::int64_t axis = 0; axis < input.size(); ++axis) {
        all_known = all_known && input[axis].is_number();
        if (input[axis].number().value_or(1) == 1) {
            candidates.push_back(axis);
        }
    }
    if (listed.length() == 0) {
        // Runtimes disagree on whether an empty list means every axis or none.
        const bool is_omitted = !node.has_input(1) && !node.has_attribute("axes");
        const bool is_clear = all_known && (is_omitted || candidates.empty());
        set_reshaped(node, is_clear ? without_axes(input, candidates) : Shape());
    } else if (const std::optional<Integers> axes = axes_of(node, listed, input)) {
        for (const std::int64_t axis : *axes) {
            node.same(input[axis], 1);
        }
        set_reshaped(node, without_axes(input, *axes));
    } else if (listed.length() == candidates.size()) {
        set_reshaped(node, without_axes(input, candidates));
    } else {
        set_reshaped(node, Shape::filled(input.rank() - listed.length()));
    }
}

inline void unsqueeze(Context& node) {
    const List listed(node, "axes");
    Shape shape =
        Shape::filled(node.shape(0).rank() + listed.length(), small_count(node.shape(0)) == 1U ? 1 : Dim());
    if (const std::optional<Integers> axes = axes_of(node, listed, shape)) {
        std::int64_t next = 0;
        for (std::int64_t axis = 0; axis < shape.size(); ++axis) {
            shape.set(axis, contains(*axes, axis) ? 1 : node.shape(0)[next++]);
        }
        if (next != node.shape(0).size()) {
            node.fail("an axis is listed twice");
        }
    }
    set_reshaped(node, shape);
}

inline void transpose(Context& node) {
    Integers order = node.ints_attribute("perm");
    const Shape input = order.empty() ? node.shape(0) : node.shape(0, order.size());
    if (order.empty()) {
        order = reversed_axes(static_cast<std::size_t>(input.size()));
    }
    order = axes_of(node, List(order), input).value_or(Integers());
    Shape shape = input;
    for (std::int64_t axis = 0; axis < input.size(); ++axis) {
        const auto place = std::find(order.begin(), order.end(), axis);
        if (place == order.end()) {
            node.fail(concat("perm leaves out axis ", axis));
        }
        shape.set(place - order.begin(), input[axis]);
    }
    set_reshaped(node, shape);
}

/// The inputs from `first` on, `step` apart, joined along the node's axis.
inline Shape joined_shape(Context& node, std::size_t first, std::size_t step) {
    const std::int64_t axis = node.int_attribute("axis");
    if (!node.has_attribute("axis") && node.view().fallback("axis") == nullptr) {
        node.fail("attribute 'axis' is missing");
    }
    Shape shape;
    Dim length = 0;
    for (std::size_t i = first; i < node.input_count(); i += step) {
        const Shape& part = node.shape(i);
        shape = node.same(shape, part.with(node.axis(axis, part), {}));
        length = length + part[axis];
    }
    return shape.with(axis, length);
}

inline void concatenate(Context& node) {
    node.set_output(0, shared_type(node), joined_shape(node, 0, 1));
}

inline void expand(Context& node) {
    const Shape shape = node.broadcast(node.shape(0), shape_from(node, 1));
    set_reshaped(node, shape);
}

inline void tile(Context& node) {
    if (node.opset() < 6) {
        const std::vector<double> tiles = node.reals(1).value_or(std::vector<double>());
        const std::vector<double> axes = node.reals(2).value_or(std::vector<double>());
        const Shape& input = node.shape(0);
        const auto axis = axes.size() == 1 && tiles.size() == 1 ? truncated(axes[0]).number() : std::nullopt;
        return node.set_output(0, node.type(0),
                               axis ? input.with(node.axis(*axis, input), input[*axis] * truncated(tiles[0]))
                                    : Shape::filled(input.rank()));
    }
    const Shape repeats = shape_from(node, 1);
    Shape shape = node.shape(0, repeats.rank());
    for (std::int64_t axis = 0; axis < shape.size(); ++axis) {
        shape.set(axis, shape[axis] * repeats[axis]);
    }
    set_reshaped(node, shape);
}

inline void pad(Context& node) {
    const List pads(node, "pads");
    const Shape input = node.has_input(3) ? node.shape(0) : node.shape(0, pads.length() / 2);
    const auto axes = axes_of(node, node.has_input(3) ? List(node, 3) : List::counting(input.rank()), input);
    Shape shape = axes ? input : Shape::filled(input.rank());
    if (axes) {
        require_length(node, "pads", pads.length(), 2 * axes->size());
        for (std::size_t i = 0; i < axes->size(); ++i) {
            shape.set((*axes)[i], input[(*axes)[i]] + pads[i] + pads[i + axes->size()]);
        }
    }
    node.set_output(0, node.type(0), shape);
}

inline void depth_to_space(Context& node) {
    const Shape input = node.shape(0, 4);
    const Dim block = positive(node, "blocksize", node.dim_attribute("blocksize"));
    node.set_output(0, node.type(0),
                    {input[0], node.divide(input[1], block * block), input[2] * block, input[3] * block});
}

inline void space_to_depth(Context& node) {
    const Shape input = node.shape(0, 4);
    const Dim block = positive(node, "blocksize", node.dim_attribute("blocksize"));
    node.set_output(
        0, node.type(0),
        {input[0], input[1] * block * block, node.divide(input[2], block), node.divide(input[3], block)});
}

/// Keeps the shape of an input that must have two axes or more.
inline void like_matrices(Context& node) {
    like_input(node);
    node.axis(1, node.shape(0));
}

inline constexpr BuiltIn layout_rules[] = {
    {"Reshape", reshape},
    {"Flatten", flatten},
    {"Squeeze", squeeze},
    {"Unsqueeze", unsqueeze},
    {"Transpose", transpose},
    {"Concat", concatenate},
    {"Expand", expand},
    {"Tile", tile},
    {"Pad", pad},
    {"DepthToSpace", depth_to_space},
    {"SpaceToDepth", space_to_depth},
    {"ReverseSequence Trilu", like_matrices},
};

}  // namespace onnxio::detail::inference
