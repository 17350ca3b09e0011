#pragma once

#include <string_view>

#include "onnxio/tensorflow/schema/graph.hpp"

namespace onnxio::tf {

/// The attribute called `name`, or an empty one.
inline const AttrValue& attribute(const NodeDef& node, std::string_view name) {
    const auto found = node.attr.find(name);
    return found != node.attr.end() ? found->second : detail::empty_value<AttrValue>();
}

}  // namespace onnxio::tf
