#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/passes/detail/simplify/draft.hpp"

namespace onnxio::detail::simplifying {

inline bool lists_initializers(const ModelProto& model) noexcept {
    return model.ir_version >= 1 && model.ir_version < 4;
}

/// Ties each name of a sorted model to its value.
class DraftReader {
public:
    DraftReader(ModelProto& model, Draft& draft) : model_(model), draft_(draft) {
        draft.lists_initializers = lists_initializers(model);
        for (const FunctionProto& function : model.functions) {
            if (is_default_domain(function.domain)) {
                redefined_.insert(function.name);
            }
        }
    }

    /// `typed` is null, or a copy of the model's graph with the types to rely on. It fails where a name
    /// has no value or two.
    Result<void> read(const GraphProto* typed) {
        read_graph(model_.graph.edit(), typed, nullptr);
        return fault_.empty() ? Result<void>() : Error(ErrorKind::invalid_model, fault_);
    }

private:
    Scope& read_graph(GraphProto& graph, const GraphProto* typed, Scope* parent) {
        Scope& scope = draft_.scopes.emplace_back();
        scope.graph = &graph;
        scope.parent = parent;
        scope.names = NameMap<Value*>(graph.node.size() + graph.initializer.size());
        define_arguments(scope);
        for (const NodeProto& node : graph.node) {
            for (const String& name : node.output) {
                if (!name.empty()) {
                    define(scope, name);
                }
            }
        }
        for (std::size_t i = 0; i < graph.node.size(); ++i) {
            read_node(graph.node[i], typed != nullptr ? &typed->node[i] : nullptr, scope);
        }
        pin_interface(scope);
        if (typed != nullptr) {
            read_types(*typed, scope);
        }
        return scope;
    }

    static void read_types(const GraphProto& typed, Scope& scope) {
        for (const auto* infos : {&typed.value_info, &typed.output, &typed.input}) {
            for (const ValueInfoProto& info : *infos) {
                Value** value = scope.names.find(info.name);
                if (value != nullptr && info.type.has_value()) {
                    (*value)->type = &*info.type;
                }
            }
        }
    }

    void define_arguments(Scope& scope) {
        for (const ValueInfoProto& input : scope.graph->input) {
            define(scope, input.name).is_input = true;
        }
        const auto initialize = [&](const String& name) -> Value& {
            Value** listed = scope.names.find(name);
            const bool is_default = listed != nullptr && (*listed)->is_input && (*listed)->tensor == nullptr;
            return is_default ? **listed : define(scope, name);
        };
        for (TensorProto& tensor : scope.graph->initializer) {
            Value& value = initialize(tensor.name);
            value.tensor = &tensor;
            value.is_constant = !value.is_input || (draft_.lists_initializers && scope.parent == nullptr);
            scope.initializers.push_back(&value);
        }
        for (const SparseTensorProto& sparse : scope.graph->sparse_initializer) {
            initialize(sparse.values->name);
        }
    }

    void read_node(NodeProto& proto, const NodeProto* typed, Scope& scope) {
        Node& node = draft_.nodes.emplace_back();
        node.proto = &proto;
        node.scope = &scope;
        scope.nodes.push_back(&node);
        const bool names_its_values = !proto.device_configurations.empty();
        for (const String& name : proto.input) {
            Value* value = node.inputs.emplace_back(name.empty() ? nullptr : resolve(scope, name));
            if (value != nullptr) {
                ++value->reads;
                value->is_pinned = value->is_pinned || names_its_values;
            }
        }
        for (const String& name : proto.output) {
            Value* value = node.outputs.emplace_back(name.empty() ? nullptr : scope.find(name));
            if (value != nullptr) {
                value->producer = &node;
                value->is_pinned = value->is_pinned || names_its_values;
            }
        }
        std::vector<const GraphProto*> typed_graphs;
        if (typed != nullptr) {
            for_each_subgraph(*typed, [&](const GraphProto& graph) { typed_graphs.push_back(&graph); });
        }
        for_each_subgraph(proto, [&](GraphProto& graph) {
            const GraphProto* typed_graph = typed != nullptr ? typed_graphs[node.subgraphs.size()] : nullptr;
            node.subgraphs.push_back(&read_graph(graph, typed_graph, &scope));
        });
        node.is_standard = is_default_domain(proto.domain) && !redefined_.contains(proto.op_type) &&
                           node.subgraphs.empty() && !names_its_values;
    }

    void pin_interface(Scope& scope) {
        const auto pin = [](Value* value) {
            if (value != nullptr) {
                value->is_pinned = true;
            }
        };
        for (const ValueInfoProto& output : scope.graph->output) {
            pin(resolve(scope, output.name));
        }
        for (const TensorAnnotation& annotation : scope.graph->quantization_annotation) {
            pin(scope.find(annotation.tensor_name));
            for (const StringStringEntryProto& parameter : annotation.quant_parameter_tensor_names) {
                pin(scope.find(parameter.value));
            }
        }
    }

    Value& define(Scope& scope, const String& name) {
        Value& value = draft_.values.emplace_back();
        value.name = name;
        value.stored_name = name;
        value.scope = &scope;
        if (!scope.names.insert(value.stored_name, &value).second) {
            fail(name, "is defined twice");
        }
        if (Value* outer = scope.parent != nullptr ? scope.parent->find(name) : nullptr) {
            outer->is_shadowed = true;
        }
        return value;
    }

    Value* resolve(const Scope& scope, const String& name) {
        Value* value = scope.find(name);
        if (value == nullptr) {
            fail(name, "is not defined");
        }
        return value;
    }

    void fail(std::string_view name, std::string_view cause) {
        if (fault_.empty()) {
            fault_ = concat("the value ", quote(name), ' ', cause);
        }
    }

    ModelProto& model_;
    Draft& draft_;
    NameTable redefined_;  ///< Standard operators that the model has functions for.
    std::string fault_;
};

}  // namespace onnxio::detail::simplifying
