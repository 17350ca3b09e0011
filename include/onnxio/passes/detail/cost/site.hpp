#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/scope.hpp"
#include "onnxio/shapes/detail/algebra.hpp"
#include "onnxio/shapes/infer.hpp"

// What the cost analysis knows of a graph's values, and of one node.
namespace onnxio::detail::costs {

using shapes::Dim;
using shapes::Shape;

/// Whether it is a number, or can be written in the model's own symbols.
inline bool is_told(const Dim& dim) noexcept {
    return dim.is_known() && !algebra::holds_nameless(dim);
}

/// Whether `a >= b` is proved for all sizes above zero.
inline bool is_at_least(const Dim& a, const Dim& b) {
    const Dim excess = a - b;
    return excess.is_nonnegative() || (excess.is_known() && algebra::is_positive_with_symbols(excess + 1));
}

/// The only element of an integer or boolean value.
inline Dim scalar_of(const shapes::Value& value) {
    const Dim* element = value.elements.size() == 1 ? std::get_if<Dim>(value.elements.data()) : nullptr;
    return element != nullptr ? *element : Dim();
}

struct Entry {
    const shapes::Value* value = &empty_value<shapes::Value>();
    bool is_constant = false;           ///< It is a weight, or is computed from weights alone.
    std::uint64_t unclaimed_bytes = 0;  ///< Of the weights behind it that no node has been charged for.
};

using Scope = detail::Scope<Entry>;

inline const shapes::Value& value_in(const Scope& scope, std::string_view name) noexcept {
    const Entry* entry = name.empty() ? nullptr : scope.find(name);
    return entry != nullptr ? *entry->value : empty_value<shapes::Value>();
}

/// A node among its values. What it lacks reads as unknown.
struct Site {
    const NodeProto& node;
    Scope& scope;

    bool has_input(std::size_t index) const noexcept {
        return index < node.input.size() && !node.input[index].empty();
    }
    const shapes::Value& input(std::size_t index) const noexcept {
        return value_in(scope, has_input(index) ? node.input[index].view() : "");
    }
    const Shape& shape(std::size_t index) const noexcept { return input(index).type.shape; }
    const Shape& result() const noexcept {
        return value_in(scope, node.output.empty() ? "" : node.output.front().view()).type.shape;
    }

    /// A missing attribute reads as zero or empty.
    const AttributeProto& attribute(std::string_view name) const noexcept {
        const AttributeProto* found = find_attribute(node, name);
        return found != nullptr ? *found : empty_value<AttributeProto>();
    }
    bool is_set(std::string_view name) const noexcept { return attribute(name).i.value() != 0; }
};

}  // namespace onnxio::detail::costs
