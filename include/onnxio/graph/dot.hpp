#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct DotOptions {
    std::string title{};  ///< Stands above the drawing.
    /// A Graphviz colour to fill a node with, such as "#cfe8cf"; empty for the default.
    std::function<std::string(const NodeProto&)> node_color{};
    /// Lists each `Constant` in the nodes that read it, like an initializer, instead of giving it a box.
    bool list_constants = false;
    /// Unless it is zero, nodes whose names start with the same so many parts share a box. At 2,
    /// `/encoder/layer.0/attention/MatMul` goes into the box `encoder/layer.0`.
    std::size_t scope_depth = 0;
    /// From 250 boxes on, moves the edges' types into the boxes and asks for a rougher layout, so that
    /// Graphviz needs seconds instead of minutes.
    bool quick_when_large = false;
};

/// A drawing for Graphviz, with subgraphs and functions as clusters. Edges show the declared types, so
/// run `infer_shapes` first to see them all.
ONNXIO_API std::string to_dot(const ModelProto& model, const DotOptions& options = {});

}  // namespace onnxio
