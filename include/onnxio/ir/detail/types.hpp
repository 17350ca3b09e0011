#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/links.hpp"
#include "onnxio/shapes/detail/declarations.hpp"

// Infers a value when it is asked for, with only the nodes that it depends on.
namespace onnxio::detail::editing {

inline void set_info(Value& value, shapes::Value info) {
    State& state = state_of(value.block());
    const bool is_model_input = value.is_input() && &value.block() == state.tops.front();
    const TypeProto* declared = value.declared_type();
    if (declared != nullptr && (is_model_input || state.options.trust_declarations)) {
        // A function's symbols mean other sizes at each call.
        const shapes::Type type = inference::declared_type(*declared, value.block().function() == nullptr);
        info.type = inference::meet(info.type, type).value_or(info.type);
    }
    state.inference->name_sizes(info.type.shape);
    parts(value).info = std::move(info);
}

/// What is known of a value that no node makes.
inline shapes::Value info_of_source(const Value& value) {
    const ValueParts& inside = parts(value);
    if (inside.tensor == nullptr && inside.sparse == nullptr) {
        return {};
    }
    shapes::Value info =
        inside.tensor != nullptr ? inference::value_of(*inside.tensor) : inference::value_of(*inside.sparse);
    return inside.is_constant ? info : shapes::Value{shapes::Type::tensor(info.type.element)};
}

/// What inference has so far, which for a node's output in a cycle is nothing.
inline const shapes::Value& present_info(Value& value) {
    if (!parts(value).info && value.producer() == nullptr) {
        set_info(value, info_of_source(value));
    }
    return parts(value).info ? *parts(value).info : empty_value<shapes::Value>();
}

inline void bind_inputs(Block& block, std::vector<shapes::Value> given) {
    const std::vector<Value*> inputs = block.inputs();
    forget_types(inputs);
    given.resize(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        inference::settle_elements(given[i]);
        set_info(*inputs[i], std::move(given[i]));
    }
    parts(block).has_bound_inputs = true;
}

inline void infer_with_sources(Node& target);

/// Loops infer their bodies several times, so nested ones could ask for endless work.
inline bool may_descend(const State& state) noexcept {
    constexpr std::size_t deepest = 64;
    constexpr std::uint64_t fixed_work = 100'000;
    constexpr std::uint64_t repeats = 32;
    return state.descent_depth < deepest && state.descent_work < fixed_work + repeats * state.nodes.size();
}

/// Serves `Context::infer_graph`.
inline std::vector<shapes::Value> descend(Node& owner, std::size_t attribute,
                                          std::vector<shapes::Value> inputs) {
    State& state = state_of(owner.block());
    Block* block = owner.subgraph(owner.proto().attribute[attribute].name);
    if (block == nullptr) {
        return {};
    }
    const bool descends = may_descend(state);
    bind_inputs(*block, descends ? std::move(inputs) : std::vector<shapes::Value>());
    std::vector<shapes::Value> outputs;
    ++state.descent_depth;
    for (Value* output : descends ? block->outputs() : std::vector<Value*>()) {
        if (output->producer() != nullptr) {
            infer_with_sources(*output->producer());
        }
        outputs.push_back(inference::without_givens(inference::passed_on(present_info(*output))));
    }
    --state.descent_depth;
    return outputs;
}

/// The producers of its inputs have been inferred.
inline void infer(Node& node) {
    State& state = state_of(node.block());
    state.descent_work += state.descent_depth != 0 ? 1 : 0;
    inference::Step step;
    step.view.emplace(node.proto(), node.opset(), state.options.catalogue);
    step.outputs.resize(node.outputs().size());
    step.descend = [&node](std::size_t attribute, std::vector<shapes::Value> inputs, bool /*reachable*/) {
        return descend(node, attribute, std::move(inputs));
    };
    for (Value* input : node.inputs()) {
        step.inputs.push_back(input != nullptr ? &present_info(*input) : nullptr);
    }
    bool is_plain = true;  // What a function's caller will set is not known here.
    for (const AttributeProto& attribute : node.proto().attribute) {
        is_plain = is_plain && attribute.ref_attr_name.empty();
        step.attributes.push_back(&attribute);
    }
    if (is_plain) {
        state.inference->apply(step);
    }
    for (Block* block : node.blocks()) {
        if (!parts(*block).has_bound_inputs) {
            bind_inputs(*block, {});
        }
    }
    for (std::size_t i = 0; i < node.outputs().size(); ++i) {
        if (Value* output = node.output(i)) {
            set_info(*output, std::move(step.outputs[i]));
        }
    }
    parts(node).failure = std::move(step.failure);
    parts(node).inference = Inference::fresh;
}

/// Adds the stale producers of what `node` reads, itself or in its subgraphs, from outside `owner`.
inline void add_sources(const Node& node, const Node& owner, std::vector<Node*>& pending) {
    for (const Value* input : node.inputs()) {
        Node* producer = input != nullptr ? input->producer() : nullptr;
        if (producer != nullptr && parts(*producer).inference == Inference::stale &&
            (&node == &owner || encloses(producer->block(), owner.block()))) {
            pending.push_back(producer);
        }
    }
    for (const Block* block : node.blocks()) {
        for (const Node* inner : block->nodes()) {
            add_sources(*inner, owner, pending);
        }
        add_sources(block->exit(), owner, pending);
    }
}

/// A depth-first search on a stack of its own, so that only subgraphs recurse.
inline void infer_with_sources(Node& target) {
    struct Visit {
        Node* node;
        bool has_sources;
    };
    std::vector<Visit> stack{{&target, false}};
    std::vector<Node*> sources;
    while (!stack.empty()) {
        const Visit visit = stack.back();
        stack.pop_back();
        if (visit.has_sources) {
            infer(*visit.node);
        } else if (parts(*visit.node).inference == Inference::stale) {
            parts(*visit.node).inference = Inference::open;
            stack.push_back({visit.node, true});
            sources.clear();
            add_sources(*visit.node, *visit.node, sources);
            for (Node* source : sources) {
                stack.push_back({source, false});
            }
        }
    }
}

/// The inputs of a subgraph get their types from its owner, and so on outwards.
inline void bind_enclosing_inputs(const Block& block) {
    if (block.parent() != nullptr) {
        bind_enclosing_inputs(*block.parent());
    }
    if (block.owner() != nullptr && !parts(block).has_bound_inputs && !parts(block).inputs.empty()) {
        infer_with_sources(*block.owner());
    }
}

inline void infer_on_demand(Node& node) {
    if (parts(node).inference == Inference::stale && !node.is_removed() && !node.is_exit()) {
        bind_enclosing_inputs(node.block());
        infer_with_sources(node);
    }
}

inline const shapes::Value& info_on_demand(Value& value) {
    if (!parts(value).info && value.producer() != nullptr) {
        infer_on_demand(*value.producer());
    } else if (!parts(value).info && value.is_input()) {
        bind_enclosing_inputs(value.block());
    }
    return present_info(value);
}

}  // namespace onnxio::detail::editing
