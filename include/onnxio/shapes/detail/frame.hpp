#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/core/detail/walk.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/lookup.hpp"

namespace onnxio::detail::inference {

/// What the nodes of the model, or of one call of a function, have in common.
struct Frame {
    const Frame* caller = nullptr;
    const FunctionProto* function = nullptr;
    const FieldPath* origin = nullptr;  ///< The node of the model's graphs whose call led here.
    NameMap<std::int64_t> opsets = NameMap<std::int64_t>();
    NameMap<const AttributeProto*> arguments = NameMap<const AttributeProto*>();

    const std::int64_t* opset(std::string_view domain) const noexcept {
        const std::int64_t* version = opsets.find(domain);
        return version != nullptr || caller == nullptr ? version : caller->opset(domain);
    }

    /// A graph is not passed on, since its outer values belong to the caller's scope.
    const AttributeProto* resolve(const AttributeProto& attribute) const noexcept {
        if (attribute.ref_attr_name.empty()) {
            return &attribute;
        }
        const AttributeProto* const* argument = arguments.find(attribute.ref_attr_name);
        return argument != nullptr && !(*argument)->g.has_value() ? *argument : nullptr;
    }
};

}  // namespace onnxio::detail::inference
