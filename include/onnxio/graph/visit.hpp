#pragma once

#include <vector>

#include "onnxio/core/detail/walk.hpp"
#include "onnxio/graph/detail/value_names.hpp"
#include "onnxio/graph/detail/visitor.hpp"
#include "onnxio/schema/model.hpp"

// The visitors take any message, const or not, and reach subgraphs, functions and training graphs.
// An outer message comes before those inside it, and the visitor may edit the one that it is given.
namespace onnxio {

template <detail::Visitable Root, detail::VisitorOf<GraphProto, Root> Visit>
void for_each_graph(Root& root, Visit visit) {
    detail::walk<GraphProto>(root, [&](auto& graph, const detail::FieldPath&) { visit(graph); });
}

template <detail::Visitable Root, detail::VisitorOf<NodeProto, Root> Visit>
void for_each_node(Root& root, Visit visit) {
    detail::walk<NodeProto>(root, [&](auto& node, const detail::FieldPath&) { visit(node); });
}

/// Initializers, attribute values, and the values and indices of sparse tensors.
template <detail::Visitable Root, detail::VisitorOf<TensorProto, Root> Visit>
void for_each_tensor(Root& root, Visit visit) {
    detail::walk<TensorProto>(root, [&](auto& tensor, const detail::FieldPath&) { visit(tensor); });
}

/// The names that a subgraph reads, at any depth, but does not define; each once, in order of use.
inline std::vector<String> outer_values(const GraphProto& graph) {
    return detail::OuterValues(graph).take();
}

}  // namespace onnxio
