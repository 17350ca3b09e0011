#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/ir/node.hpp"
#include "onnxio/shapes/detail/algebra.hpp"
#include "onnxio/shapes/detail/declarations.hpp"

// What the proof of a batch speaks of, and how it reads nodes.
namespace onnxio::detail::batching {

using shapes::Dim;
using shapes::Shape;
using Axis = std::optional<std::int64_t>;
using Integers = std::vector<std::int64_t>;

/// Where a tensor keeps the samples. Its `axis` is `outer` runs of all the samples, and each sample has
/// `share` positions of it in all. A sample's positions hold what the model computes from that sample alone.
struct Layout {
    std::int64_t axis = 0;
    Dim share = 1;
    Dim outer = 1;
};

/// Nothing unless `b` is proved to divide `a`.
inline std::optional<Dim> exact_quotient(const Dim& a, const Dim& b) {
    const Dim quotient = a == b ? Dim(1) : a / b;
    return a.is_known() && quotient.is_known() && quotient * b == a ? std::optional(quotient) : std::nullopt;
}

/// The number of samples, which is a symbol of its own while the proof runs.
struct Batch {
    String symbol{};
    std::optional<std::int64_t> old{};  ///< Nothing where the model left it open.

    Dim size() const { return Dim(symbol); }
    std::vector<shapes::Binding> as(std::int64_t number) const { return {{symbol, number}}; }

    bool is_in(const Dim& dim) const {
        const std::vector<String> symbols = algebra::symbols_in(dim);
        return std::find(symbols.begin(), symbols.end(), symbol) != symbols.end();
    }

    /// The layout of a shape in which one size is a multiple of the batch, and no other depends on it.
    std::optional<Layout> layout_of(const Shape& shape) const {
        const auto depends = [&](const Dim& dim) { return is_in(dim); };
        if (std::count_if(shape.begin(), shape.end(), depends) != 1) {
            return {};
        }
        const std::int64_t axis = std::find_if(shape.begin(), shape.end(), depends) - shape.begin();
        const Dim share = shape[axis].evaluate(as(1));
        return share * size() == shape[axis] ? std::optional(Layout{axis, share}) : std::nullopt;
    }
};

inline Shape declared_shape(const ir::Value& value) {
    const TypeProto* type = value.declared_type();
    return type != nullptr && type->has_tensor_type() ? inference::declared_type(*type).shape : Shape();
}

/// Nothing unless each size is a number above zero.
inline std::optional<Integers> numbers_of(const Shape& shape) {
    Integers numbers;
    for (const Dim& dim : shape) {
        numbers.push_back(dim.number().value_or(0));
    }
    return shape.count().number().value_or(0) > 0 ? std::optional(numbers) : std::nullopt;
}

/// The elements of a short list of integers, or none. Any of them may be unknown.
inline std::vector<Dim> elements_of(const ir::Value* list) {
    std::vector<Dim> dims;
    for (const auto& element : list != nullptr ? list->info().elements : shapes::Value().elements) {
        const Dim* dim = std::get_if<Dim>(&element);
        dims.push_back(dim != nullptr ? *dim : Dim());
    }
    return dims;
}

inline Dim entry_of(const std::vector<Dim>& dims, std::int64_t place) {
    return place >= 0 && place < std::ssize(dims) ? dims[static_cast<std::size_t>(place)] : Dim();
}

/// Zero for an omitted input, or an unknown rank.
inline std::int64_t rank_of(const ir::Node& node, std::size_t input) {
    return node.input(input) != nullptr ? node.input(input)->shape().size() : 0;
}

inline std::int64_t result_rank(const ir::Node& node) {
    return node.output() != nullptr ? node.output()->shape().size() : 0;
}

/// Zero where the operator has no such attribute.
inline std::int64_t integer(const ir::Node& node, std::string_view name) {
    return node.view().try_get<std::int64_t>(name).value_or(0);
}

inline std::optional<Integers> integers(const ir::Node& node, std::string_view name) {
    const Result<Integers> list = node.view().try_get<Integers>(name);
    return list ? std::optional(*list) : std::nullopt;
}

/// The argument `axis`, counted from the front.
inline Axis axis_of(const ir::Node& node, std::int64_t rank) {
    const Result<std::int64_t> axis = node.view().try_get<std::int64_t>("axis");
    return axis && *axis >= -rank && *axis < rank ? Axis(*axis < 0 ? *axis + rank : *axis) : Axis();
}

/// Where the node's lists speak of an axis of its first input; nothing if `axes` leaves it out.
inline Axis place_in_axes(const ir::Node& node, std::int64_t axis) {
    const std::optional<Integers> axes = integers(node, "axes");
    for (std::size_t i = 0; axes && i < axes->size(); ++i) {
        if ((*axes)[i] == axis || (*axes)[i] == axis - rank_of(node, 0)) {
            return static_cast<std::int64_t>(i);
        }
    }
    return axes ? Axis() : Axis(axis);
}

/// A list that is an attribute or an input; empty if it is omitted, and one unknown entry if it is unknown.
inline std::vector<Dim> list_of(const ir::Node& node, std::string_view name) {
    if (const std::optional<Integers> numbers = integers(node, name); numbers || !node.view().has(name)) {
        return numbers ? std::vector<Dim>(numbers->begin(), numbers->end()) : std::vector<Dim>();
    }
    std::vector<Dim> dims = elements_of(node.input(node.view().locate(name).input.value_or(0)));
    dims.resize((std::max)(dims.size(), std::size_t{1}));
    return dims;
}

}  // namespace onnxio::detail::batching
