#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/ordering.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/ir/detail/names.hpp"

// Puts the edits into the model's messages. A block is written before the one around it, whose messages
// hold its own.
namespace onnxio::detail::editing {

inline void write_names(std::vector<String>& names, const std::vector<Value*>& values) {
    names.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] != nullptr) {
            names[i] = values[i]->name();
        } else if (!names[i].empty()) {
            names[i] = "";
        }
    }
}

/// Turns a name as it was read into today's. It is false if the value is gone.
inline bool update_name(const Block& block, String& name) {
    const Label* label = stored_label(block, name);
    if (label != nullptr && label->name != name) {
        name = label->name;
    }
    return label == nullptr || !label->value->is_removed();
}

inline ValueInfoProto declaration_of(const Label& label, const ValueInfoProto* old) {
    ValueInfoProto info = old != nullptr ? *old : ValueInfoProto();
    if (info.name != label.name) {
        info.name = label.name;
    }
    if (label.new_type.has_value()) {
        info.type = label.new_type;
    }
    return info;
}

/// Adds those of `infos`, which were read in `block`, that still describe something.
inline void add_value_info(std::vector<ValueInfoProto>& kept, const Block& block,
                           const std::vector<ValueInfoProto>& infos, bool only_own) {
    for (const ValueInfoProto& info : infos) {
        const Label* label = stored_label(block, info.name);
        if (label == nullptr) {
            // A declaration of nothing must not pass to a value that has since got its name.
            if (!only_own && block.find(info.name) == nullptr) {
                kept.push_back(info);
            }
        } else if (!label->value->is_removed() && (!only_own || label->declaration == &info)) {
            kept.push_back(declaration_of(*label, &info));
        }
    }
}

inline std::vector<ValueInfoProto> value_info_of(const Block& block, const std::vector<ValueInfoProto>& own) {
    std::vector<ValueInfoProto> kept;
    add_value_info(kept, block, own, false);
    for (const Block* absorbed : parts(block).absorbed) {
        add_value_info(kept, *absorbed, parts(*absorbed).graph->value_info, true);
    }
    return kept;
}

inline void add_annotations(std::vector<TensorAnnotation>& kept, const Block& block) {
    for (TensorAnnotation annotation : parts(block).graph->quantization_annotation) {
        bool is_whole = update_name(block, annotation.tensor_name);
        for (StringStringEntryProto& parameter : annotation.quant_parameter_tensor_names) {
            is_whole = update_name(block, parameter.value) && is_whole;
        }
        if (is_whole) {
            kept.push_back(std::move(annotation));
        }
    }
}

/// The inputs follow the initializers where the IR version, which an edit may have changed, lists them.
inline std::vector<ValueInfoProto> inputs_of(const Block& block) {
    const BlockParts& inside = parts(block);
    const bool lists = block.parent() == nullptr && lists_initializers(inside.state->model);
    std::vector<ValueInfoProto> inputs;
    for (std::size_t i = 0; i < inside.inputs.size(); ++i) {
        const ValueParts& value = parts(*inside.inputs[i]);
        if (!value.is_removed && (lists || !value.is_constant)) {
            inputs.push_back(declaration_of(*value.label, inside.input_declarations[i]));
        }
    }
    for (const Value* value : lists ? block.initializers() : std::vector<Value*>()) {
        const TensorProto* tensor = value->initializer();
        // A model that broke this rule when it was read is not mended unasked.
        const bool was_unlisted = inside.state->listed_initializers && !inside.is_edited;
        if (tensor != nullptr && !parts(*value).is_input && !was_unlisted) {
            inputs.push_back(make_tensor_value_info(value->name(), tensor->data_type, tensor->dims));
        }
    }
    return inputs;
}

inline void write_initializers(const Block& block, std::vector<TensorProto>& dense,
                               std::vector<SparseTensorProto>& sparse) {
    for (const Value* value : block.initializers()) {
        const ValueParts& inside = parts(*value);
        if (inside.tensor != nullptr) {
            if (TensorProto& tensor = dense.emplace_back(std::move(*inside.tensor));
                tensor.name != value->name()) {
                tensor.name = value->name();
            }
        } else if (sparse.emplace_back(std::move(*inside.sparse)).values->name != value->name()) {
            sparse.back().values.edit().name = value->name();
        }
    }
}

inline void write_graph(const Block& block);

/// `first` go before the block's own nodes.
inline void write_nodes(const Block& block, std::vector<NodeProto>& protos, std::vector<NodeProto> first) {
    const std::vector<Node*> nodes = block.nodes();
    for (const Node* node : nodes) {
        NodeProto& proto = *parts(*node).proto;
        write_names(proto.input, node->inputs());
        write_names(proto.output, node->outputs());
        for (NodeDeviceConfigurationProto& configuration : proto.device_configurations) {
            for (ShardingSpecProto& sharding : configuration.sharding_spec) {
                update_name(*parts(*node).origin, sharding.tensor_name);
            }
        }
    }
    if (parts(block).is_edited) {
        first.reserve(first.size() + nodes.size());
        for (const Node* node : nodes) {
            first.push_back(std::move(*parts(*node).proto));
        }
        // A cycle leaves the order as it is, for `check` to report.
        static_cast<void>(sort_nodes(first, {}));
        std::swap(protos, first);
    }
}

/// An edit inside a subgraph may make its owner read another value, and so change the order around it.
inline void write_subgraphs(const Block& block) {
    for (const Node* node : block.nodes()) {
        for (const Block* inner : node->blocks()) {
            write_graph(*inner);
            parts(block).is_edited = parts(block).is_edited || parts(*inner).is_edited;
        }
    }
}

inline void write_graph(const Block& block) {
    write_subgraphs(block);
    const BlockParts& inside = parts(block);
    GraphProto written{.input = inputs_of(block),
                       .value_info = value_info_of(block, inside.graph->value_info)};
    for (std::size_t i = 0; i < block.outputs().size(); ++i) {
        written.output.push_back(
            declaration_of(*parts(*block.outputs()[i]).label, inside.output_declarations[i]));
    }
    add_annotations(written.quantization_annotation, block);
    for (const Block* absorbed : inside.absorbed) {
        add_annotations(written.quantization_annotation, *absorbed);
    }
    write_initializers(block, written.initializer, written.sparse_initializer);

    GraphProto& graph = *inside.graph;
    write_nodes(block, graph.node, {});
    graph.input = std::move(written.input);
    graph.output = std::move(written.output);
    graph.value_info = std::move(written.value_info);
    graph.quantization_annotation = std::move(written.quantization_annotation);
    graph.initializer = std::move(written.initializer);
    graph.sparse_initializer = std::move(written.sparse_initializer);
}

/// A function has no initializers, so its new constants become nodes.
inline std::vector<NodeProto> constant_nodes(const Block& block) {
    std::vector<TensorProto> dense;
    std::vector<SparseTensorProto> sparse;
    write_initializers(block, dense, sparse);
    std::vector<NodeProto> nodes;
    for (TensorProto& tensor : dense) {
        NodeProto& node = nodes.emplace_back(NodeProto{.output = {tensor.name}, .op_type = "Constant"});
        node.attribute.push_back(make_attribute("value", std::move(tensor)));
    }
    for (SparseTensorProto& tensor : sparse) {
        NodeProto& node =
            nodes.emplace_back(NodeProto{.output = {tensor.values->name}, .op_type = "Constant"});
        node.attribute.push_back(make_attribute("sparse_value", std::move(tensor)));
    }
    return nodes;
}

inline void write_function(const Block& block) {
    write_subgraphs(block);
    FunctionProto& function = *parts(block).function;
    std::vector<ValueInfoProto> value_info = value_info_of(block, function.value_info);
    write_names(function.input, block.inputs());
    write_names(function.output, block.outputs());
    write_nodes(block, function.node, constant_nodes(block));
    function.value_info = std::move(value_info);
}

inline void write_bindings(const Block& block, TrainingInfoProto& training) {
    const bool initializes = parts(block).graph == &*training.initialization;
    if (initializes || parts(block).graph == &*training.algorithm) {
        for (auto& binding : initializes ? training.initialization_binding : training.update_binding) {
            update_name(block, binding.key);
            update_name(block, binding.value);
        }
    }
}

inline void write_model(State& state) {
    settle_names(state);
    for (std::size_t i = state.tops.size(); i-- > 0;) {
        const Block& block = *state.tops[i];
        if (parts(block).function != nullptr) {
            write_function(block);
            continue;
        }
        for (TrainingInfoProto& training : state.model.training_info) {
            write_bindings(block, training);
        }
        write_graph(block);
    }
    if (const BlockParts& main = parts(*state.tops.front());
        main.is_edited && !state.model.graph.has_value()) {
        state.model.graph = std::move(*main.graph);
    }
}

}  // namespace onnxio::detail::editing
