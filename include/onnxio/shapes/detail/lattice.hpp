#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "onnxio/shapes/type.hpp"

// The two ways to combine knowledge: `meet` where both parts hold, and `join` where either may.
// A meet is empty when the parts contradict each other; of two names for one size it keeps the first,
// and of two expressions the shorter.
namespace onnxio::detail::inference {

using shapes::Dim;
using shapes::Shape;
using shapes::Type;

/// How much a size tells: a number most, then a symbol, an expression, and whatever has a nameless symbol.
inline int worth(const Dim& dim) noexcept {
    if (dim.is_number()) {
        return 4;
    }
    if (dim.is_symbol()) {
        return 3;
    }
    if (algebra::holds_nameless(dim)) {
        return 1;
    }
    return dim.is_known() ? 2 : 0;
}

inline std::optional<Dim> meet(const Dim& a, const Dim& b) {
    if (a.is_number() && b.is_number() && a != b) {
        return std::nullopt;
    }
    if (worth(a) == worth(b)) {
        return algebra::weight_of(b) < algebra::weight_of(a) ? b : a;
    }
    return worth(b) > worth(a) ? b : a;
}

inline std::optional<Shape> meet(Shape a, const Shape& b) {
    if (!a.has_rank() || !b.has_rank()) {
        return a.has_rank() ? a : b;
    }
    if (a.size() != b.size()) {
        return std::nullopt;
    }
    for (std::int64_t axis = 0; axis < a.size(); ++axis) {
        const std::optional<Dim> dim = meet(a[axis], b[axis]);
        if (!dim) {
            return std::nullopt;
        }
        a.set(axis, *dim);
    }
    return a;
}

inline std::optional<Type> meet(const Type& a, const Type& b) {
    if (a.kind == Type::Kind::unknown || b.kind == Type::Kind::unknown) {
        return a.kind == Type::Kind::unknown ? b : a;
    }
    const TensorProto::DataType element = a.element != TensorProto::UNDEFINED ? a.element : b.element;
    std::optional<Shape> shape = meet(a.shape, b.shape);
    if (a.kind != b.kind || (b.element != TensorProto::UNDEFINED && b.element != element) || !shape) {
        return std::nullopt;
    }
    Type both{a.kind, element, std::move(*shape)};
    if (a.held || b.held) {
        std::optional<Type> item = meet(a.item(), b.item());
        if (!item) {
            return std::nullopt;
        }
        both.held = std::make_shared<const Type>(std::move(*item));
    }
    return both;
}

inline Shape join(Shape a, const Shape& b) {
    if (a.rank() != b.rank()) {
        return {};
    }
    for (std::int64_t axis = 0; axis < a.size(); ++axis) {
        if (a[axis] != b[axis]) {
            a.set(axis, {});
        }
    }
    return a;
}

/// ONNX fixes a value's kind and element type, so either part may tell those.
inline Type join(const Type& a, const Type& b) {
    Type joined = a.kind != Type::Kind::unknown ? a : b;
    if (a.kind != b.kind && a.kind != Type::Kind::unknown && b.kind != Type::Kind::unknown) {
        return {};
    }
    joined.element = a.element != TensorProto::UNDEFINED ? a.element : b.element;
    if (b.element != TensorProto::UNDEFINED && b.element != joined.element) {
        joined.element = TensorProto::UNDEFINED;
    }
    joined.shape = join(a.shape, b.shape);
    const auto is_empty = [](const Type& type) {
        return type.kind == Type::Kind::sequence && type.shape[0] == 0;
    };
    if (a.kind == b.kind && (is_empty(a) || is_empty(b))) {
        joined.held = is_empty(b) ? a.held : b.held;
    } else if (joined.held) {
        joined.held = std::make_shared<const Type>(join(a.item(), b.item()));
    }
    return joined;
}

}  // namespace onnxio::detail::inference
