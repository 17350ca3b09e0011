#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/shapes/detail/rules/signature.hpp"

// What the families of rules share.
namespace onnxio::detail::inference {

using Integers = std::vector<std::int64_t>;

/// A row of a family's table.
struct BuiltIn {
    std::string_view op_types;  ///< Separated by spaces.
    void (*infer)(Context&);
};

inline void like_input(Context& node) {
    node.set_output(0, node.type(0), node.shape(0));
}

/// The first input's shape, with the element type that the signature gives.
inline void retyped_input(Context& node) {
    set_shape(node, 0, node.shape(0));
}

/// The element type that the inputs from `first` on share.
inline TensorProto::DataType shared_type(const Context& node, std::size_t first = 0) {
    while (first < node.input_count() && node.type(first) == TensorProto::UNDEFINED) {
        ++first;
    }
    return node.type(first);
}

/// The shape that an input's elements spell.
inline Shape shape_from(const Context& node, std::size_t index) {
    const std::optional<std::vector<Dim>> dims = node.dims(index);
    return dims ? Shape(*dims) : Shape();
}

/// A list of integers of which the length, or any entry, may be unknown.
class List {
public:
    List() = default;
    explicit List(const Integers& numbers) : entries_(std::vector<Dim>(numbers.begin(), numbers.end())) {}

    /// An input, which is empty if it is omitted.
    List(const Context& node, std::size_t input)
        : entries_(node.has_input(input) ? node.dims(input) : std::vector<Dim>()) {}

    /// An attribute or an input, as the opset has it. In another opset's form it is unknown.
    List(Context& node, std::string_view name) {
        if (const ops::Argument argument = node.view().locate(name); !argument.is_misplaced) {
            *this = argument.input ? List(node, *argument.input) : List(node.ints_attribute(argument.name));
        }
    }

    /// 0, 1, 2 and so on, as many as a tensor can have axes.
    static List counting(const Dim& length) {
        const Shape axes = Shape::filled(length);
        Integers numbers;
        for (std::int64_t axis = 0; axis < axes.size(); ++axis) {
            numbers.push_back(axis);
        }
        return axes.has_rank() ? List(numbers) : List();
    }

    Dim length() const { return entries_ ? Dim(entries_->size()) : Dim(); }

    Dim operator[](std::size_t index) const {
        return entries_ && index < entries_->size() ? (*entries_)[index] : Dim();
    }

    std::optional<Integers> numbers() const {
        Integers numbers;
        for (std::size_t i = 0; (*this)[i].is_number(); ++i) {
            numbers.push_back(*(*this)[i].number());
        }
        return length() == numbers.size() ? std::optional(numbers) : std::nullopt;
    }

private:
    std::optional<std::vector<Dim>> entries_;
};

/// An integer that is an attribute or an input, as the opset has it, with its default.
inline Dim scalar_argument(Context& node, std::string_view name) {
    const ops::Argument argument = node.view().locate(name);
    if (!argument.input) {
        return node.view().fallback(argument.name) != nullptr ? Dim(node.int_attribute(argument.name))
                                                              : node.dim_attribute(argument.name);
    }
    const std::optional<double>& fallback = node.view().signature()->inputs[*argument.input].fallback;
    return node.has_input(*argument.input) || !fallback ? node.scalar(*argument.input) : truncated(*fallback);
}

/// The listed axes of a shape, counted from the front, if they and the rank are known.
inline std::optional<Integers> axes_of(Context& node, const List& list, const Shape& shape) {
    const bool is_plausible = shape.has_rank() && list.length().number() <= Shape::max_rank;
    std::optional<Integers> axes = is_plausible ? list.numbers() : std::nullopt;
    if (axes) {
        for (std::int64_t& axis : *axes) {
            axis = node.axis(axis, shape);
        }
    }
    return axes;
}

inline bool contains(const Integers& numbers, std::int64_t number) {
    return std::find(numbers.begin(), numbers.end(), number) != numbers.end();
}

inline Shape without_axes(Shape shape, const Integers& axes) {
    for (std::int64_t axis = shape.size() - 1; axis >= 0; --axis) {
        if (contains(axes, axis)) {
            shape = shape.without(axis);
        }
    }
    return shape;
}

inline void require_length(Context& node, std::string_view name, const Dim& length, const Dim& wanted) {
    if (!meet(length, wanted)) {
        node.fail(concat("the length of ", name, " is ", length.str(), ", but must be ", wanted.str()));
    }
}

/// The size, which must be above zero if it is known.
inline Dim positive(Context& node, std::string_view name, const Dim& size) {
    if (size.number().value_or(1) < 1) {
        node.fail(concat(name, " must be positive, but is ", size.str()));
    }
    return size;
}

/// Requires that an input, if it is there, holds `length` elements along its one axis.
inline void require_vector(Context& node, std::size_t input, std::string_view name, const Dim& length) {
    require_length(node, name, node.shape(input, 1)[0], length);
}

/// Whether a shape may broadcast to another without making it larger.
inline bool may_stretch(const Shape& shape, const Shape& to) {
    bool fits = !to.has_rank() || shape.size() <= to.size();
    for (std::int64_t axis = -shape.size(); axis < 0; ++axis) {
        fits = fits && (shape[axis] == 1 || meet(shape[axis], to[axis]));
    }
    return fits;
}

inline void require_stretch(Context& node, std::size_t input, std::string_view name, const Shape& to) {
    if (!may_stretch(node.shape(input), to)) {
        node.fail(concat(name, " is ", node.shape(input).str(), ", which does not stretch to ", to.str()));
    }
}

}  // namespace onnxio::detail::inference
