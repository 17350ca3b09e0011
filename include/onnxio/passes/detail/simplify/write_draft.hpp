#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/graph/make.hpp"
#include "onnxio/passes/detail/simplify/draft.hpp"

namespace onnxio::detail::simplifying {

inline void write_nodes(const Scope& scope) {
    const auto name_of = [](const Value* value) { return value != nullptr ? value->name : String(""); };
    std::vector<NodeProto> kept;
    kept.reserve(scope.nodes.size());
    for (const Node* node : scope.nodes) {
        if (node->is_removed) {
            continue;
        }
        NodeProto& proto = kept.emplace_back(std::move(*node->proto));
        proto.input.resize(node->inputs.size());
        for (std::size_t i = 0; i < node->inputs.size(); ++i) {
            proto.input[i] = name_of(node->input(i));
        }
        proto.output.resize(node->outputs.size());
        for (std::size_t i = 0; i < node->outputs.size(); ++i) {
            proto.output[i] = name_of(node->outputs[i]);
        }
    }
    scope.graph->node = std::move(kept);
}

inline void write_initializers(const Scope& scope, bool as_inputs) {
    std::vector<TensorProto> kept;
    for (const Value* value : scope.initializers) {
        if (value->is_removed) {
            continue;
        }
        TensorProto& tensor = kept.emplace_back(std::move(*value->tensor));
        tensor.name = value->name;
        if (as_inputs && !value->is_input) {
            scope.graph->input.push_back(make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims));
        }
    }
    scope.graph->initializer = std::move(kept);
}

/// Drops what the graph says about values that are gone.
inline void prune_declarations(const Scope& scope) {
    const auto is_gone = [&](const String& name) {
        const Value* value = scope.find(name);
        return value == nullptr || value->is_removed || value->name != name;
    };
    const auto describes_nothing = [&](const ValueInfoProto& info) { return is_gone(info.name); };
    std::erase_if(scope.graph->value_info, describes_nothing);
    std::erase_if(scope.graph->input, describes_nothing);
    std::erase_if(scope.graph->sparse_initializer,
                  [&](const SparseTensorProto& sparse) { return is_gone(sparse.values->name); });
}

/// Puts the rewrites into the model. The draft is of no use afterwards.
inline void write_draft(const Draft& draft) {
    for (const Scope& scope : draft.scopes) {
        if (!scope.is_removed) {
            prune_declarations(scope);
            write_initializers(scope, draft.lists_initializers && scope.parent == nullptr);
            write_nodes(scope);
        }
    }
}

}  // namespace onnxio::detail::simplifying
