#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "onnxio/ops/node_view.hpp"
#include "onnxio/shapes/detail/elements.hpp"

namespace onnxio::detail::inference {

/// Hands out the symbols of sizes that have no name.
class Serials {
public:
    Dim next() noexcept { return last_ != max_of<std::uint32_t> ? algebra::nameless(++last_) : Dim(); }

private:
    std::uint32_t last_ = 0;
};

/// One node as the engine presents it to a rule, and what the rule makes of it.
struct Step {
    std::optional<ops::NodeView> view;
    std::vector<const Value*> inputs;               ///< Null where one is omitted.
    std::vector<const AttributeProto*> attributes;  ///< The node's, with references followed; null if unset.
    std::function<std::vector<Value>(std::size_t attribute, std::vector<Value> inputs, bool reachable)>
        descend;
    Serials* serials = nullptr;
    std::vector<Value> outputs;
    std::string failure;
};

inline void refuse_negative_sizes(Step& step) {
    for (std::size_t i = 0; i < step.outputs.size() && step.failure.empty(); ++i) {
        const Shape& shape = step.outputs[i].type.shape;
        for (const Dim& dim : shape) {
            if (dim.is_negative()) {
                step.failure = concat("output ", i, " would have the shape ", shape.str());
            }
        }
    }
}

}  // namespace onnxio::detail::inference
