#pragma once

#include <string_view>
#include <vector>

#include "onnxio/graph/attribute.hpp"

namespace onnxio::detail {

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

}  // namespace onnxio::detail
