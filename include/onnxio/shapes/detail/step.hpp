#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "onnxio/ops/node_view.hpp"
#include "onnxio/shapes/detail/elements.hpp"

namespace onnxio::detail::inference {

/// One node as the engine presents it to a rule, and what the rule makes of it.
struct Step {
    std::optional<ops::NodeView> view;
    std::vector<const Value*> inputs;               ///< Null where one is omitted.
    std::vector<const AttributeProto*> attributes;  ///< The node's, with references followed; null if unset.
    std::function<std::vector<Value>(std::size_t attribute, std::vector<Value> inputs, bool reachable)>
        descend;
    std::vector<Value> outputs;
    std::string failure;
};

}  // namespace onnxio::detail::inference
