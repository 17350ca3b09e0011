#pragma once

#include <string_view>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/detail/value_names.hpp"
#include "onnxio/ir/graph.hpp"

// Finds the values that a user names.
namespace onnxio::detail {

/// A block's own inputs, initializers and node outputs. An input with a default comes twice.
inline std::vector<ir::Value*> values_of(const ir::Block& block) {
    std::vector<ir::Value*> values = block.inputs();
    for (ir::Value* value : block.initializers()) {
        values.push_back(value);
    }
    for (const ir::Node* node : block.nodes()) {
        values.insert(values.end(), node->outputs().begin(), node->outputs().end());
    }
    std::erase(values, nullptr);
    return values;
}

inline Error no_such_value(const ir::Block& block, std::string_view name) {
    std::vector<std::string_view> known;
    for (const ir::Value* value : values_of(block)) {
        known.push_back(value->name());
    }
    return {ErrorKind::invalid_argument,
            concat("the graph has no value ", quote(name), suggestion(name, known))};
}

/// It fails for a name that the block does not define, or that is listed twice.
inline Result<std::vector<ir::Value*>> find_values(const ir::Block& block, const std::vector<String>& names) {
    std::vector<ir::Value*> values;
    NameTable seen;
    for (const String& name : names) {
        ir::Value* value = block.find(name);
        if (value == nullptr || !value->is_defined()) {
            return no_such_value(block, name);
        }
        if (!seen.insert(name).second) {
            return Error(ErrorKind::invalid_argument, concat(quote(name), " is listed twice"));
        }
        values.push_back(value);
    }
    return values;
}

/// A subgraph may use a name that a later node of the main graph defines. ONNX Runtime finds its own order,
/// which depends on the outputs, and refuses such a model if that puts the node first. So the subgraphs give
/// up those names, as they do for any value that is renamed.
inline void reserve_main_names(ir::Graph& graph) {
    for (ir::Value* value : values_of(graph.main_block())) {
        if (graph.main_block().find(value->name()) == value) {
            static_cast<void>(graph.try_rename(*value, String(value->name())));
        }
    }
}

/// Keeps in `value_info` only what the graph defines, and does not declare as an input or output.
inline void trim_value_info(GraphProto& graph) {
    NameTable defined;
    NameTable ends;
    for_each_definition(graph, [&](const String& name) { defined.insert(name); });
    for (const auto* infos : {&graph.input, &graph.output}) {
        for (const ValueInfoProto& info : *infos) {
            ends.insert(info.name);
        }
    }
    std::erase_if(graph.value_info, [&](const ValueInfoProto& info) {
        return !defined.contains(info.name) || ends.contains(info.name);
    });
}

}  // namespace onnxio::detail
