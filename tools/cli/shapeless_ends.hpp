#pragma once

#include <algorithm>
#include <vector>

#include "command.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio::cli {

/// Warns of each of `names` that is an input or output without a type or a rank.
inline void warn_of_shapeless_ends(const Log& log, const GraphProto& graph,
                                   const std::vector<String>& names) {
    for (const auto* ends : {&graph.input, &graph.output}) {
        for (const ValueInfoProto& end : *ends) {
            const bool lacks_shape =
                end.type->has_tensor_type() && !end.type->tensor_type().shape.has_value();
            if ((lacks_shape || !end.type.has_value()) &&
                std::find(names.begin(), names.end(), end.name) != names.end()) {
                log.warning(detail::concat("the ", ends == &graph.input ? "input " : "output ",
                                           detail::quote(end.name), " has no ",
                                           lacks_shape ? "shape" : "type",
                                           ", which ONNX Runtime accepts but `onnxio check` does not"));
            }
        }
    }
}

}  // namespace onnxio::cli
