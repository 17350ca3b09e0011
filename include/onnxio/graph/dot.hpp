#pragma once

#include <functional>
#include <string>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct DotOptions {
    std::string title{};  ///< Stands above the drawing.
    /// A Graphviz colour to fill a node with, such as "#cfe8cf"; empty for the default.
    std::function<std::string(const NodeProto&)> node_color{};
};

/// A drawing for Graphviz, with subgraphs and functions as clusters. Edges show the declared types, so
/// run `infer_shapes` first to see them all.
ONNXIO_API std::string to_dot(const ModelProto& model, const DotOptions& options = {});

}  // namespace onnxio
