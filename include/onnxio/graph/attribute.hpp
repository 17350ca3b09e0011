#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/schema/graph.hpp"

// Attributes to and from plain C++ values.
namespace onnxio {
namespace detail {

/// The attribute types and members that hold one value or a list.
template <class One, class Element>
struct AttributeSlot {
    AttributeProto::AttributeType one_type;
    One AttributeProto::* one;
    AttributeProto::AttributeType list_type;
    std::vector<Element> AttributeProto::* list;
};

template <class One, class Element>
AttributeSlot(AttributeProto::AttributeType, One AttributeProto::*, AttributeProto::AttributeType,
              std::vector<Element> AttributeProto::*) -> AttributeSlot<One, Element>;

template <class T>
constexpr auto attribute_slot() noexcept {
    using A = AttributeProto;
    if constexpr (std::floating_point<T>) {
        return AttributeSlot{A::FLOAT, &A::f, A::FLOATS, &A::floats};
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
        return AttributeSlot{A::INT, &A::i, A::INTS, &A::ints};
    } else if constexpr (StringLike<T>) {
        return AttributeSlot{A::STRING, &A::s, A::STRINGS, &A::strings};
    } else if constexpr (std::same_as<T, TensorProto>) {
        return AttributeSlot{A::TENSOR, &A::t, A::TENSORS, &A::tensors};
    } else if constexpr (std::same_as<T, GraphProto>) {
        return AttributeSlot{A::GRAPH, &A::g, A::GRAPHS, &A::graphs};
    } else if constexpr (std::same_as<T, SparseTensorProto>) {
        return AttributeSlot{A::SPARSE_TENSOR, &A::sparse_tensor, A::SPARSE_TENSORS, &A::sparse_tensors};
    } else if constexpr (std::same_as<T, TypeProto>) {
        return AttributeSlot{A::TYPE_PROTO, &A::tp, A::TYPE_PROTOS, &A::type_protos};
    }
}

template <class T>
concept AttributeElement = !std::is_void_v<decltype(attribute_slot<T>())>;

template <class T>
concept AttributeList =
    AttributeElement<typename T::value_type> && std::same_as<T, std::vector<typename T::value_type>>;

/// A value as an attribute stores it.
template <class T>
auto to_stored(T value) {
    if constexpr (std::floating_point<T>) {
        return static_cast<float>(value);
    } else if constexpr (Scalar<T>) {
        return static_cast<std::int64_t>(value);
    } else if constexpr (StringLike<T>) {
        return String(std::move(value));
    } else {
        return value;
    }
}

template <class T>
const T& stored_in(const Box<T>& member) noexcept {
    return *member;
}
template <class T>
T stored_in(const Field<T>& member) noexcept {
    return member;
}
inline const String& stored_in(const String& member) noexcept {
    return member;
}

/// Whether a stored value survives as a `T`. Any integer reads as a `bool`.
template <class T, class Stored>
bool fits_as(const Stored& stored) noexcept {
    if constexpr (std::is_enum_v<T>) {
        return fits_as<std::underlying_type_t<T>>(stored);
    } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
        return static_cast<std::int64_t>(static_cast<T>(stored)) == stored &&
               (std::is_signed_v<T> || stored >= 0);
    } else {
        return true;
    }
}

template <class T, class Stored>
T from_stored(const Stored& stored) {
    if constexpr (std::same_as<T, std::string>) {
        return stored.str();
    } else {
        return static_cast<T>(stored);
    }
}

/// Calls `visit(type)` for each member that holds a value.
template <class Visit>
void for_each_held_type(const AttributeProto& attribute, Visit visit) {
    const auto visit_slot = [&](const auto& slot) {
        if ((attribute.*slot.one).has_value()) {
            visit(slot.one_type);
        }
        if (!(attribute.*slot.list).empty()) {
            visit(slot.list_type);
        }
    };
    visit_slot(attribute_slot<float>());
    visit_slot(attribute_slot<std::int64_t>());
    visit_slot(attribute_slot<String>());
    visit_slot(attribute_slot<TensorProto>());
    visit_slot(attribute_slot<GraphProto>());
    visit_slot(attribute_slot<SparseTensorProto>());
    visit_slot(attribute_slot<TypeProto>());
}

inline Error attribute_error(const NodeProto& node, std::string_view name, std::string_view cause) {
    return {ErrorKind::invalid_model,
            concat("attribute ", quote(name), " of the ", node_text(node), ' ', cause)};
}

}  // namespace detail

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

namespace detail {

inline Result<const AttributeProto*> typed_attribute(const NodeProto& node, std::string_view name,
                                                     AttributeProto::AttributeType wanted) {
    const AttributeProto* attribute = find_attribute(node, name);
    if (attribute == nullptr) {
        return attribute_error(node, name, "is missing");
    }
    if (!attribute->ref_attr_name.empty()) {
        return attribute_error(node, name,
                               concat("takes its value from the function's attribute ",
                                      quote(attribute->ref_attr_name), "; inline the function first"));
    }
    if (const auto type = attribute_type(*attribute); type != wanted) {
        return attribute_error(node, name, concat("has type ", enum_name(type), ", not ", enum_name(wanted)));
    }
    return attribute;
}

inline Error range_error(const NodeProto& node, std::string_view name) {
    return attribute_error(node, name, "has a value that the requested integer type cannot hold");
}

template <class T>
Result<T> single_attribute(const NodeProto& node, std::string_view name) {
    constexpr auto slot = attribute_slot<T>();
    const Result<const AttributeProto*> attribute = typed_attribute(node, name, slot.one_type);
    if (!attribute) {
        return attribute.error();
    }
    const auto& stored = stored_in((*attribute)->*slot.one);
    if (!fits_as<T>(stored)) {
        return range_error(node, name);
    }
    return from_stored<T>(stored);
}

template <class T>
Result<std::vector<T>> list_attribute(const NodeProto& node, std::string_view name) {
    constexpr auto slot = attribute_slot<T>();
    const Result<const AttributeProto*> attribute = typed_attribute(node, name, slot.list_type);
    if (!attribute) {
        return attribute.error();
    }
    std::vector<T> values;
    values.reserve(((*attribute)->*slot.list).size());
    for (const auto& stored : (*attribute)->*slot.list) {
        if (!fits_as<T>(stored)) {
            return range_error(node, name);
        }
        values.push_back(from_stored<T>(stored));
    }
    return values;
}

}  // namespace detail

/// A copy of the attribute's value. It fails where the attribute is missing, has another type, or holds
/// an integer outside the range of `T`.
template <AttributeValue T>
Result<T> try_get_attribute(const NodeProto& node, std::string_view name) {
    if constexpr (detail::AttributeList<T>) {
        return detail::list_attribute<typename T::value_type>(node, name);
    } else {
        return detail::single_attribute<T>(node, name);
    }
}

/// The same, but a missing attribute gives `fallback`.
template <AttributeValue T>
Result<T> try_get_attribute(const NodeProto& node, std::string_view name, T fallback) {
    if (find_attribute(node, name) == nullptr) {
        return fallback;
    }
    return try_get_attribute<T>(node, name);
}

inline Result<std::string> try_get_attribute(const NodeProto& node, std::string_view name,
                                             const char* fallback) {
    return try_get_attribute<std::string>(node, name, fallback);
}

template <AttributeValue T>
T get_attribute(const NodeProto& node, std::string_view name) {
    return try_get_attribute<T>(node, name).value();
}

template <AttributeValue T>
T get_attribute(const NodeProto& node, std::string_view name, T fallback) {
    return try_get_attribute<T>(node, name, std::move(fallback)).value();
}

inline std::string get_attribute(const NodeProto& node, std::string_view name, const char* fallback) {
    return try_get_attribute(node, name, fallback).value();
}

}  // namespace onnxio
