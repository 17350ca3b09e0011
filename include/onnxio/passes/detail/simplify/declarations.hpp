#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/graph/finding.hpp"
#include "onnxio/passes/detail/simplify/session.hpp"
#include "onnxio/shapes/detail/declarations.hpp"

// What the sizes of the inputs mean for the rest of the model.
namespace onnxio::detail::simplifying {

inline void add_failures(const ir::Block& block, const std::string& path, std::vector<Finding>& failures) {
    const std::vector<Node*> nodes = block.nodes();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (!nodes[i]->failure().empty()) {
            failures.push_back(
                {Severity::error, concat(path, ".node[", i, ']'),
                 concat("the ", node_text(nodes[i]->proto()), " cannot run: ", nodes[i]->failure())});
        }
    }
}

inline void add_subgraph_failures(const ir::Block& block, const std::string& path,
                                  std::vector<Finding>& failures) {
    const std::vector<Node*> nodes = block.nodes();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::vector<AttributeProto>& attributes = nodes[i]->proto().attribute;
        for (std::size_t k = 0; k < attributes.size(); ++k) {
            const ir::Block* inner =
                attributes[k].g.has_value() ? nodes[i]->subgraph(attributes[k].name) : nullptr;
            // Of two attributes with one name, only the first is found.
            if (inner != nullptr && editing::parts(*inner).graph == &*attributes[k].g) {
                const std::string inner_path = concat(path, ".node[", i, "].attribute[", k, "].g");
                add_failures(*inner, inner_path, failures);
                add_subgraph_failures(*inner, inner_path, failures);
            }
        }
    }
}

/// A declared shape that the inputs contradict is that of the sizes which the exporter traced.
inline void update_declaration(Value& value) {
    ValueInfoProto info{.type = *value.declared_type()};
    const shapes::Type type = value.info().type;
    if (type.shape.has_rank() && info.type->has_tensor_type() &&
        !inference::meet(inference::declared_type(*info.type), type)) {
        info.type.edit().edit_tensor_type().shape.reset();
    }
    inference::refine_declaration(info, type);
    // `Graph::declare` would drop the types downstream, which here do not depend on declarations.
    editing::parts(value).label->new_type = std::move(info.type);
}

/// A runtime checks a subgraph against its declarations even where it never runs, so one that cannot run
/// keeps its own.
inline void update_declarations(ir::Graph& graph) {
    for (const ir::Block* block : graph.blocks()) {
        const std::vector<Node*> nodes = block->function() == nullptr ? block->nodes() : std::vector<Node*>();
        if (std::any_of(nodes.begin(), nodes.end(),
                        [](const Node* node) { return !node->failure().empty(); })) {
            continue;
        }
        std::vector<Value*> values =
            block->function() == nullptr ? block->initializers() : std::vector<Value*>();
        for (const Node* node : nodes) {
            values.insert(values.end(), node->outputs().begin(), node->outputs().end());
        }
        for (Value* value : values) {
            if (value != nullptr && !value->is_input() && value->declared_type() != nullptr) {
                update_declaration(*value);
            }
        }
    }
}

}  // namespace onnxio::detail::simplifying
