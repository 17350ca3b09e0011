#pragma once

#include <cstddef>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/links.hpp"

// Gives a graph new ends, and drops what lies beyond them.
namespace onnxio::detail::editing {

/// A copy of the value's declaration, for a new place among the inputs or outputs.
inline const ValueInfoProto& new_declaration(const Value& value, bool infers) {
    const Label& label = *parts(value).label;
    ValueInfoProto& info = state_of(value.block()).new_declarations.emplace_back();
    if (label.declaration != nullptr) {
        info = *label.declaration;
    }
    if (infers && !label.new_type.has_value()) {
        inference::refine_declaration(info, value.info().type);
    }
    return info;
}

/// Its producer gets another output in its place. The block's lists are left to the caller.
inline void cut_off(Value& value) {
    ValueParts& inside = parts(value);
    forget_types({&value});
    if (Node* producer = std::exchange(inside.producer, nullptr)) {
        for (Value*& output : parts(*producer).outputs) {
            if (output == &value) {
                output = &new_value(value.block(), value.name() + "_unused");
                parts(*output).producer = producer;
            }
        }
        forget_types(*producer);
    }
    inside.tensor = nullptr;
    inside.sparse = nullptr;
    inside.is_constant = false;
    inside.is_input = true;
}

/// Adds what a node reads, itself or in its subgraphs.
inline void collect_reads(const Node& node, std::vector<Value*>& reads) {
    reads.insert(reads.end(), node.inputs().begin(), node.inputs().end());
    for (const Block* block : node.blocks()) {
        for (const Node* inner : block->nodes()) {
            collect_reads(*inner, reads);
        }
        collect_reads(block->exit(), reads);
    }
}

/// The block's own nodes that its outputs depend on.
inline std::unordered_set<const Node*> needed_nodes(const Block& block) {
    std::unordered_set<const Node*> needed;
    std::vector<Value*> pending = block.outputs();
    while (!pending.empty()) {
        const Node* producer = pending.back() != nullptr ? pending.back()->producer() : nullptr;
        pending.pop_back();
        if (producer != nullptr && &producer->block() == &block && needed.insert(producer).second) {
            collect_reads(*producer, pending);
        }
    }
    return needed;
}

/// The block's other inputs follow them.
inline void make_first_inputs(Block& block, const std::vector<Value*>& values) {
    BlockParts& inside = parts(block);
    std::vector<const ValueInfoProto*> declarations;
    declarations.reserve(values.size());
    for (const Value* value : values) {
        declarations.push_back(&new_declaration(*value, !value->is_input()));
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        cut_off(*values[i]);
        parts(*values[i]).label->declaration = declarations[i];
    }
    std::vector<Value*> inputs = values;
    const std::unordered_set<const Value*> moved(values.begin(), values.end());
    for (std::size_t i = 0; i < inside.inputs.size(); ++i) {
        if (!moved.contains(inside.inputs[i])) {
            inputs.push_back(inside.inputs[i]);
            declarations.push_back(inside.input_declarations[i]);
        }
    }
    std::erase_if(inside.initializers, [&](const Value* value) { return moved.contains(value); });
    inside.inputs = std::move(inputs);
    inside.input_declarations = std::move(declarations);
    inside.is_edited = true;
}

/// Removes what the outputs do not depend on, but for the first `kept_inputs` inputs.
inline void prune(Block& block, std::size_t kept_inputs) {
    const std::unordered_set<const Node*> needed = needed_nodes(block);
    std::vector<Value*> released;
    for (Node* node : block.nodes()) {
        if (!needed.contains(node)) {
            unlink(*node);
            detach(*node, released);
        }
    }
    std::vector<Value*> sources = block.initializers();
    const std::vector<Value*>& inputs = parts(block).inputs;
    sources.insert(sources.end(), inputs.begin() + static_cast<std::ptrdiff_t>(kept_inputs), inputs.end());
    for (Value* value : sources) {
        if (value->uses().empty()) {
            discard(*value);
        }
    }
}

}  // namespace onnxio::detail::editing

namespace onnxio::ir {

ONNXIO_API void Graph::cut(const std::vector<Value*>& inputs, const std::vector<Value*>& outputs) {
    detail::editing::make_first_inputs(main_block(), inputs);
    set_outputs(main_block(), outputs);
    detail::editing::prune(main_block(), inputs.size());
}

}  // namespace onnxio::ir
