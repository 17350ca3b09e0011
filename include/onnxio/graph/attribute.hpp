#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/attribute_slots.hpp"
#include "onnxio/schema/graph.hpp"

// Making, finding and setting attributes.
namespace onnxio {

/// What an attribute can hold: a number, enum, string, `TensorProto`, `GraphProto`, `SparseTensorProto`
/// or `TypeProto`, or a `std::vector` of one of them.
template <class T>
concept AttributeValue = detail::AttributeElement<T> || detail::AttributeList<T>;

/// The declared type or, as old models declare none, that of the value.
inline AttributeProto::AttributeType attribute_type(const AttributeProto& attribute) noexcept {
    AttributeProto::AttributeType type = attribute.type;
    if (type == AttributeProto::UNDEFINED) {
        detail::for_each_held_type(attribute, [&](AttributeProto::AttributeType held) { type = held; });
    }
    return type;
}

template <AttributeValue T>
AttributeProto make_attribute(String name, T value) {
    AttributeProto attribute{.name = std::move(name)};
    if constexpr (detail::AttributeList<T>) {
        using Element = typename T::value_type;
        constexpr auto slot = detail::attribute_slot<Element>();
        attribute.type = slot.list_type;
        (attribute.*slot.list).reserve(value.size());
        for (auto&& element : value) {
            (attribute.*slot.list).push_back(detail::to_stored<Element>(std::move(element)));
        }
    } else {
        constexpr auto slot = detail::attribute_slot<T>();
        attribute.type = slot.one_type;
        attribute.*slot.one = detail::to_stored(std::move(value));
    }
    return attribute;
}

template <AttributeValue T>
AttributeProto make_attribute(String name, std::initializer_list<T> values) {
    return make_attribute(std::move(name), std::vector<T>(values));
}

/// Null where the node has no such attribute.
inline const AttributeProto* find_attribute(const NodeProto& node, std::string_view name) noexcept {
    for (const AttributeProto& attribute : node.attribute) {
        if (attribute.name == name) {
            return &attribute;
        }
    }
    return nullptr;
}

inline AttributeProto* find_attribute(NodeProto& node, std::string_view name) noexcept {
    return const_cast<AttributeProto*>(find_attribute(std::as_const(node), name));
}

/// Adds the attribute, or replaces the one of its name.
inline void set_attribute(NodeProto& node, AttributeProto attribute) {
    AttributeProto* existing = find_attribute(node, attribute.name);
    (existing != nullptr ? *existing : node.attribute.emplace_back()) = std::move(attribute);
}

}  // namespace onnxio
