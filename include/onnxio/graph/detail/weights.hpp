#pragma once

#include "onnxio/schema/model.hpp"

// The tensors that a graph or a node holds itself. `visit(name, tensor)` takes dense and sparse ones.
namespace onnxio::detail {

template <class Visit>
void for_each_weight(const GraphProto& graph, Visit visit) {
    for (const TensorProto& tensor : graph.initializer) {
        visit(tensor.name, tensor);
    }
    for (const SparseTensorProto& tensor : graph.sparse_initializer) {
        visit(tensor.values->name, tensor);
    }
}

/// A constant goes by the name of its node's output, since its own is seldom set.
template <class Visit>
void for_each_weight(const NodeProto& node, Visit visit) {
    const String& name = node.output.empty() ? node.name : node.output.front();
    for (const AttributeProto& attribute : node.attribute) {
        if (attribute.t.has_value()) {
            visit(name, *attribute.t);
        }
        if (attribute.sparse_tensor.has_value()) {
            visit(name, *attribute.sparse_tensor);
        }
        for (const TensorProto& tensor : attribute.tensors) {
            visit(name, tensor);
        }
        for (const SparseTensorProto& tensor : attribute.sparse_tensors) {
            visit(name, tensor);
        }
    }
}

}  // namespace onnxio::detail
