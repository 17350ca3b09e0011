#pragma once

#include <cstddef>
#include <vector>

#include "onnxio/passes/detail/simplify/read_draft.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"

// The types that a rewrite may rely on. Runtimes check only the main graph's inputs, so any other
// declaration can be stale in a model that runs well.
namespace onnxio::detail::simplifying {

inline bool has_use_for_types(const GraphProto& graph) {
    bool found = false;
    for_each_node(graph, [&](const NodeProto& node) {
        found = found || is_op(node, "Shape") || is_op(node, "Size") || is_op(node, "MatMul") ||
                (is_op(node, "Transpose") && node.attribute.empty());
    });
    return found;
}

/// A body often declares the shapes of the iteration that its exporter traced. The counter and the
/// condition of a `Loop` are different: their declared rank decides what a runtime passes.
inline void forget_body_inputs(NodeProto& node) {
    const std::size_t first = is_op(node, "Loop") ? 2 : 0;
    for_each_subgraph(node, [&](GraphProto& body) {
        for (std::size_t i = first; i < body.input.size(); ++i) {
            body.input[i].type.reset();
        }
    });
}

inline void forget_declarations(GraphProto& graph) {
    graph.value_info.clear();
    for (ValueInfoProto& output : graph.output) {
        output.type.reset();
    }
    for (NodeProto& node : graph.node) {
        forget_body_inputs(node);
    }
}

/// The value of an overridable initializer proves nothing.
inline void forget_defaults(GraphProto& graph) {
    NameTable inputs(graph.input.size());
    for (const ValueInfoProto& input : graph.input) {
        inputs.insert(input.name);
    }
    std::erase_if(graph.initializer, [&](const TensorProto& tensor) { return inputs.contains(tensor.name); });
}

/// The model with the types that follow from its inputs alone.
inline ModelProto with_proven_types(ModelProto model, const ops::Catalogue& catalogue) {
    const GraphProto* main = &model.graph.edit();
    for_each_graph(model.graph.edit(), [&](GraphProto& graph) {
        forget_declarations(graph);
        if (&graph != main || !lists_initializers(model)) {
            forget_defaults(graph);
        }
    });
    for (FunctionProto& function : model.functions) {
        function.value_info.clear();
        for (NodeProto& node : function.node) {
            forget_body_inputs(node);
            for_each_subgraph(node, [](GraphProto& body) { for_each_graph(body, forget_declarations); });
        }
    }
    // Where it finds a fault, the type stays unknown.
    inference::annotate_fully(model, {.catalogue = catalogue});
    return model;
}

}  // namespace onnxio::detail::simplifying
