#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/links.hpp"

// Ties each name in a model's messages to its value. Nothing here enters a use; `attach` does that.
namespace onnxio::detail::editing {

inline void note_flaw(const Block& block, std::string_view name, std::string_view cause) {
    State& state = state_of(block);
    parts(*parts(block).root).is_flawed = true;
    if (!state.flaw) {
        state.flaw = Error(ErrorKind::invalid_model, concat("the value ", quote(name), ' ', cause));
    }
}

inline Value& named_value(Block& block, const String& name) {
    Value& value = new_value(block, name);
    parts(value).label->stored = name;
    parts(value).label->is_provisional = false;
    return value;
}

inline Value& define(Block& block, const String& name) {
    Value& value = named_value(block, name);
    if (!parts(block).stored.insert(value.name(), parts(value).label).second) {
        note_flaw(block, name, "is defined twice");
    }
    return value;
}

/// A name that nothing defines gets a value that nothing makes.
inline Value* resolve(Block& start, const String& name) {
    for (Block* block = &start; block != nullptr; block = block->parent()) {
        if (Label* const* label = parts(*block).stored.find(name)) {
            return *label != nullptr ? (*label)->value : nullptr;
        }
    }
    note_flaw(start, name, "is not defined");
    return &define(*parts(start).root, name);
}

inline void annotate(const Block& block, std::string_view name) noexcept {
    if (Label* label = stored_label(block, name)) {
        label->is_annotated = true;
    }
}

/// It is in no list yet, and has neither inputs nor outputs.
inline Node& new_node(Block& block, NodeProto& proto) {
    Node& node = state_of(block).nodes.emplace_back();
    parts(node).proto = &proto;
    parts(node).block = &block;
    parts(node).origin = &block;
    parts(node).opset = imported_opset(block, proto.domain);
    parts(node).is_redefined = state_of(block).redefined.contains(proto.op_type);
    return node;
}

inline void add_output(Node& node, Value* value) {
    parts(node).outputs.push_back(value);
    if (value != nullptr) {
        parts(*value).producer = &node;
    }
}

inline void read_graph(Block& block, GraphProto& graph);

inline void read_subgraphs(Node& node) {
    for_each_subgraph(*parts(node).proto, [&](GraphProto& graph) {
        Block& inner = new_block(state_of(node.block()), &node.block(), &node);
        parts(node).blocks.push_back(&inner);
        read_graph(inner, graph);
    });
}

inline void read_nodes(Block& block, std::vector<NodeProto>& protos) {
    for (NodeProto& proto : protos) {
        Node& node = new_node(block, proto);
        link_before(node, block.exit());
        for (const String& name : proto.output) {
            add_output(node, name.empty() ? nullptr : &define(block, name));
        }
    }
    for (Node* node : block.nodes()) {
        parts(*node).inputs.reserve(node->proto().input.size());
        for (const String& name : node->proto().input) {
            parts(*node).inputs.push_back(name.empty() ? nullptr : resolve(block, name));
        }
        for (const NodeDeviceConfigurationProto& configuration : node->proto().device_configurations) {
            for (const ShardingSpecProto& sharding : configuration.sharding_spec) {
                annotate(block, sharding.tensor_name);
            }
        }
        read_subgraphs(*node);
        // Of a name that is defined twice, later nodes read the later value.
        for (Value* output : state_of(block).flaw ? node->outputs() : std::vector<Value*>()) {
            if (output != nullptr) {
                parts(block).stored[output->name()] = parts(*output).label;
            }
        }
    }
}

inline void read_declarations(Block& block, const std::vector<ValueInfoProto>& infos) {
    for (const ValueInfoProto& info : infos) {
        Label** label = parts(block).stored.find(info.name);
        if (label == nullptr) {
            state_of(block).other_names.push_back(info.name);
        } else if (*label != nullptr && &(*label)->value->block() == &block &&
                   (*label)->declaration == nullptr) {
            (*label)->declaration = &info;
        }
    }
}

inline void add_input(Block& block, Value& value, const ValueInfoProto* declaration) {
    parts(value).is_input = true;
    parts(block).inputs.push_back(&value);
    parts(block).input_declarations.push_back(declaration);
}

inline void read_initializers(Block& block, GraphProto& graph) {
    const bool are_listed = lists_initializers(state_of(block).model) && block.parent() == nullptr;
    const auto initialize = [&](const String& name) -> ValueParts& {
        Label** listed = parts(block).stored.find(name);
        Value* value = listed != nullptr && *listed != nullptr ? (*listed)->value : nullptr;
        const bool is_default = value != nullptr && &value->block() == &block && value->is_input() &&
                                parts(*value).tensor == nullptr && parts(*value).sparse == nullptr;
        value = is_default ? value : &define(block, name);
        parts(*value).is_constant = !is_default || are_listed;
        parts(block).initializers.push_back(value);
        return parts(*value);
    };
    for (TensorProto& tensor : graph.initializer) {
        initialize(tensor.name).tensor = &tensor;
    }
    for (SparseTensorProto& sparse : graph.sparse_initializer) {
        initialize(sparse.values->name).sparse = &sparse;
    }
}

/// All but the inputs, which the block has already.
inline void read_contents(Block& block, GraphProto& graph) {
    parts(block).graph = &graph;
    read_initializers(block, graph);
    read_nodes(block, graph.node);
    for (const ValueInfoProto& output : graph.output) {
        parts(block.exit()).inputs.push_back(resolve(block, output.name));
        parts(block).output_declarations.push_back(&output);
    }
    read_declarations(block, graph.input);
    read_declarations(block, graph.output);
    read_declarations(block, graph.value_info);
    for (const TensorAnnotation& annotation : graph.quantization_annotation) {
        annotate(block, annotation.tensor_name);
        for (const StringStringEntryProto& parameter : annotation.quant_parameter_tensor_names) {
            annotate(block, parameter.value);
        }
    }
}

inline void read_graph(Block& block, GraphProto& graph) {
    parts(block).stored = NameMap<Label*>(graph.input.size() + graph.node.size() + graph.initializer.size());
    for (const ValueInfoProto& input : graph.input) {
        add_input(block, define(block, input.name), &input);
    }
    read_contents(block, graph);
}

inline void read_function(Block& block, FunctionProto& function) {
    parts(block).function = &function;
    for (const String& name : function.input) {
        add_input(block, define(block, name), nullptr);
    }
    read_nodes(block, function.node);
    for (const String& name : function.output) {
        parts(block.exit()).inputs.push_back(resolve(block, name));
        parts(block).output_declarations.push_back(nullptr);
    }
    read_declarations(block, function.value_info);
}

/// A training graph sees the main graph's values. An initializer that it sets is no constant.
inline void read_training(State& state, Box<GraphProto>& graph,
                          const std::vector<StringStringEntryProto>& bindings) {
    if (!graph.has_value()) {
        return;
    }
    Block& block = *state.tops.emplace_back(&new_block(state, state.tops.front(), nullptr));
    read_graph(block, graph.edit());
    for (const StringStringEntryProto& binding : bindings) {
        if (Label* label = stored_label(block, binding.key)) {
            label->is_annotated = true;
            parts(*label->value).is_constant = false;
        }
    }
}

inline void read_model(State& state) {
    ModelProto& model = state.model;
    for (const FunctionProto& function : model.functions) {
        if (is_default_domain(function.domain)) {
            state.redefined.insert(state.other_names.emplace_back(function.name));
        }
    }
    Block& main = *state.tops.emplace_back(&new_block(state, nullptr, nullptr));
    read_graph(main, model.graph.has_value() ? model.graph.edit() : state.new_graphs.emplace_back());
    for (TrainingInfoProto& training : model.training_info) {
        read_training(state, training.initialization, training.initialization_binding);
        read_training(state, training.algorithm, training.update_binding);
    }
    for (FunctionProto& function : model.functions) {
        read_function(*state.tops.emplace_back(&new_block(state, nullptr, nullptr)), function);
    }
    for (Block* block : state.tops) {
        for (Node* node : block->nodes()) {
            attach(*node);
        }
        attach(block->exit());
    }
}

}  // namespace onnxio::detail::editing
