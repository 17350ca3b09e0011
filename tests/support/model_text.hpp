// Small models as text, and a short form of their nodes to compare with.
#pragma once

#include <string>
#include <string_view>

#include "onnxio/codec/detail/onnxtxt/reader.hpp"
#include "onnxio/graph.hpp"

namespace support {

/// A model around a graph in onnxtxt, from its inputs on.
inline onnxio::ModelProto parse_model(std::string_view graph, int opset = 18, int ir_version = 8) {
    const std::string text = onnxio::detail::concat(
        "<ir_version: ", ir_version, ", opset_import: [\"\": ", opset, ", \"custom\": 1]> main ", graph);
    return onnxio::detail::read_onnxtxt<onnxio::ModelProto>(text).value();
}

/// Such as "y=Add(x,c) z=Relu(y)", with the nodes of a subgraph after its owner.
inline std::string listing(const onnxio::ModelProto& model) {
    using onnxio::detail::join;
    std::string text;
    onnxio::for_each_node(*model.graph, [&](const onnxio::NodeProto& node) {
        text += text.empty() ? "" : " ";
        text += join(node.output, ",") + "=" + node.op_type + "(" + join(node.input, ",") + ")";
    });
    return text;
}

}  // namespace support
