#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/schema/graph.hpp"

// How an attribute stores each C++ type.
namespace onnxio::detail {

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

}  // namespace onnxio::detail
