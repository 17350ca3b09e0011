#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "onnxio/schema/type.hpp"
#include "onnxio/shapes/shape.hpp"
#include "onnxio/tensor/element_type.hpp"

namespace onnxio::shapes {

/// What is known of a value's type. Any part may be unknown.
struct Type {
    enum class Kind : std::uint8_t { unknown, tensor, sparse_tensor, sequence, map, optional, opaque };

    Kind kind{};
    TensorProto::DataType element{};     ///< Of a map, the type of its keys.
    Shape shape{};                       ///< Of a sequence, its length alone.
    std::shared_ptr<const Type> held{};  ///< Read it with `item()`.

    static Type tensor(TensorProto::DataType element, Shape shape = {}) {
        return {Kind::tensor, element, std::move(shape)};
    }

    static Type sequence(Type item, const Dim& length = {}) {
        // Each item has sizes of its own, where one symbol would claim that they are equal.
        for (std::int64_t axis = 0; axis < item.shape.size(); ++axis) {
            if (detail::inference::Nameless::holds(item.shape[axis])) {
                item.shape.set(axis, {});
            }
        }
        return {Kind::sequence, {}, {length}, hold(std::move(item))};
    }

    static Type map(TensorProto::DataType key, Type item) {
        return {Kind::map, key, {}, hold(std::move(item))};
    }
    static Type optional(Type item) { return {Kind::optional, {}, {}, hold(std::move(item))}; }

    /// What a sequence, map or optional holds.
    const Type& item() const noexcept { return held ? *held : detail::empty_value<Type>(); }

    /// "float[N,3]" or "seq(int64[...])".
    std::string str() const {
        const std::string_view name = element == TensorProto::UNDEFINED ? "?" : type_name(element);
        switch (kind) {
            case Kind::tensor:
                return detail::concat(name, shape.str());
            case Kind::sparse_tensor:
                return detail::concat("sparse_tensor(", name, shape.str(), ')');
            case Kind::sequence:
                return detail::concat("seq(", item().str(), ')');
            case Kind::map:
                return detail::concat("map(", name, ',', item().str(), ')');
            case Kind::optional:
                return detail::concat("optional(", item().str(), ')');
            default:
                return kind == Kind::opaque ? "opaque" : "?";
        }
    }

    friend bool operator==(const Type& a, const Type& b) noexcept {
        return a.kind == b.kind && a.element == b.element && a.shape == b.shape &&
               (a.held == b.held || a.item() == b.item());
    }

private:
    /// A chain of nodes could nest types without end, so what lies deeper than any real type is unknown.
    static std::shared_ptr<const Type> hold(Type item) {
        constexpr int deepest = 8;
        int depth = 0;
        for (const Type* inner = &item; inner != nullptr; inner = inner->held.get()) {
            ++depth;
        }
        return depth > deepest ? nullptr : std::make_shared<const Type>(std::move(item));
    }
};

}  // namespace onnxio::shapes

// The two ways to combine knowledge: `meet` where both parts hold, and `join` where either may.
// A meet is empty when the parts contradict each other; of two names for one size it keeps the first.
namespace onnxio::detail::inference {

using shapes::Dim;
using shapes::Shape;
using shapes::Type;

/// How much a size tells: a number most, then a symbol, a term in one, and a nameless symbol.
inline int worth(const Dim& dim) noexcept {
    if (dim.is_number()) {
        return 4;
    }
    if (dim.is_symbol()) {
        return 3;
    }
    if (Nameless::holds(dim)) {
        return 1;
    }
    return dim.is_known() ? 2 : 0;
}

inline std::optional<Dim> meet(const Dim& a, const Dim& b) {
    if (a.is_number() && b.is_number() && a != b) {
        return std::nullopt;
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
