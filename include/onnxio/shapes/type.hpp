#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/schema/type.hpp"
#include "onnxio/shapes/detail/algebra.hpp"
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
            if (detail::algebra::holds_nameless(item.shape[axis])) {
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
