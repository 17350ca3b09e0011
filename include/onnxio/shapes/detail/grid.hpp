#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/shapes/context.hpp"

namespace onnxio::detail::inference {

using shapes::Context;

/// The elements of a small tensor with their layout, for rules that rearrange them. It is blank
/// when they are unknown or too many, and whatever is made from a blank grid is blank.
class Grid {
public:
    Grid() = default;
    Grid(Shape shape, std::vector<Element> elements) {
        if (!elements.empty() && small_count(shape, most_constant_elements) == elements.size()) {
            shape_ = std::move(shape);
            elements_ = std::move(elements);
        }
    }

    /// A small input whose elements are unknown still has a place for each.
    static Grid of(const Context& node, std::size_t index) {
        const std::vector<Element>& known = node.input(index).elements;
        const Shape& shape = node.shape(index);
        return {shape, known.empty() ? std::vector<Element>(small_count(shape).value_or(0)) : known};
    }

    bool is_blank() const noexcept { return elements_.empty(); }
    const std::vector<Element>& elements() const noexcept { return elements_; }

    /// The slices at these positions along an axis. Those of a position that does not exist are unknown.
    Grid take(std::int64_t axis, const std::vector<Dim>& positions) const {
        Shape shape = shape_.with(axis, positions.size());
        if (is_blank() || !small_count(shape, most_constant_elements)) {
            return {};
        }
        const std::size_t length = size(shape_[axis]);
        const std::size_t block = size(shape_.from(axis).count());
        const std::size_t stride = block / length;
        std::vector<Element> taken;
        for (std::size_t start = 0; start < elements_.size(); start += block) {
            for (const Dim& position : positions) {
                const std::int64_t at = position.number().value_or(-1);
                const bool exists = at >= 0 && std::cmp_less(at, length);
                for (std::size_t i = 0; i < stride; ++i) {
                    taken.push_back(exists ? elements_[start + size(at) * stride + i] : Element());
                }
            }
        }
        return {std::move(shape), std::move(taken)};
    }

    /// `count` slices along an axis, `step` apart.
    Grid slice(std::int64_t axis, const Dim& start, const Dim& step, const Dim& count) const {
        std::vector<Dim> positions(is_blank() ? 0 : small_count({count}, most_constant_elements).value_or(0));
        for (std::size_t i = 0; i < positions.size(); ++i) {
            positions[i] = start + step * i;
        }
        return take(axis, positions);
    }

    /// Repeats the elements to fill a shape, which both broadcasts and tiles.
    Grid repeat(const Shape& shape) const {
        if (is_blank() || !small_count(shape)) {
            return {};
        }
        Grid grid(Shape::filled(shape.rank() - shape_.rank(), 1) + shape_, elements_);
        for (std::int64_t axis = 0; axis < shape.size() && !grid.is_blank(); ++axis) {
            std::vector<Dim> positions(small_count({shape[axis]}).value_or(0));
            for (std::size_t i = 0; i < positions.size(); ++i) {
                positions[i] = i % size(grid.shape_[axis]);
            }
            grid = grid.take(axis, positions);
        }
        return grid;
    }

    Grid transpose(const std::vector<std::int64_t>& order) const {
        std::vector<Element> moved;
        for (std::size_t i = 0; i < elements_.size(); ++i) {
            Dim source = 0;
            Dim rest = i;
            for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
                const Dim length = shape_[*axis];
                source = source + (rest - rest / length * length) * (shape_.from(*axis).count() / length);
                rest = rest / length;
            }
            moved.push_back(source.is_number() && size(source) < elements_.size() ? elements_[size(source)]
                                                                                  : Element());
        }
        return {{moved.size()}, moved};
    }

private:
    /// A grid that is not blank has only small, positive dimensions.
    static std::size_t size(const Dim& dim) { return static_cast<std::size_t>(dim.number().value_or(0)); }

    Shape shape_;
    std::vector<Element> elements_;
};

/// Whether an output of this shape is worth computing from the node's inputs.
inline bool can_compute(const Context& node, const Shape& shape) {
    for (std::size_t i = 0; i < node.input_count(); ++i) {
        if (!node.input(i).elements.empty()) {
            return small_count(shape).value_or(0) != 0;
        }
    }
    return false;
}

/// The elements of the first input, if an output of this shape can hold elements.
inline Grid source_grid(const Context& node, const Shape& output) {
    return can_compute(node, output) ? Grid::of(node, 0) : Grid();
}

/// Sets an output that has the element type of the first input.
inline void set_moved(Context& node, std::size_t index, Shape shape, const Grid& grid) {
    node.set_value(index, {Type::tensor(node.type(0), std::move(shape)), grid.elements()});
}

}  // namespace onnxio::detail::inference
