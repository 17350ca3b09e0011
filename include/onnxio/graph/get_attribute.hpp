#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/detail/read_attribute.hpp"

// Reading a node's attribute as a plain C++ value.
namespace onnxio {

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
