#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/reader.hpp"

// Puts one value in the place of another.
namespace onnxio::detail::editing {

/// A node that is in no list yet, with the outputs that `Patch::add_node` describes.
inline Node& make_new_node(Block& block, NodeProto given, std::vector<Value*> inputs, const String& stem) {
    NodeProto& proto = state_of(block).new_nodes.emplace_back(std::move(given));
    Node& node = new_node(block, proto);
    parts(node).is_new = true;
    parts(node).inputs = std::move(inputs);
    mark_given_inputs(node);
    if (proto.output.empty()) {
        proto.output.push_back(stem);
    }
    for (const String& name : proto.output) {
        add_output(node, name.empty() ? nullptr : &new_value(block, name));
    }
    read_subgraphs(node);
    return node;
}

/// Brings a new node into the graph.
inline void place(Node& node, Node& successor) {
    link_before(node, successor);
    parts(node).position = parts(successor).position;
    parts(node.block()).is_edited = true;
    forget_types(node);
    attach(node);
    for (Value* input : node.inputs()) {
        if (input != nullptr) {
            parts(*input).label->is_contested = true;
        }
    }
    touch(node);
}

/// Whether `to` is free to bear the name of `from`, which then needs no `Identity` to keep it alive.
inline bool can_take_name(const Value& to, const Value& from) noexcept {
    const bool is_named_outside = parts(to).is_input && !parts(to).label->is_provisional;
    const bool is_defined = to.producer() != nullptr || parts(to).is_constant || parts(to).is_input;
    return &to.block() == &from.block() && is_defined && !to.is_pinned() && !is_named_outside;
}

inline void swap_labels(Value& a, Value& b) noexcept {
    std::swap(parts(a).label, parts(b).label);
    parts(a).label->value = &a;
    parts(b).label->value = &b;
}

inline void redirect(const Use& use, Value& to) {
    drop_use(*use.node, use.index);
    parts(*use.node).inputs[use.index] = &to;
    add_use(*use.node, use.index);
    parts(use.node->block()).is_edited = true;
    forget_types(*use.node);
    touch(*use.node);
}

inline Value& copy_in_place_of(Value& from, Value& source) {
    Node& identity = make_new_node(from.block(), {.op_type = "Identity"}, {&source}, from.name());
    Node* producer = from.producer();
    place(identity, producer != nullptr ? *producer : from.block().exit());
    return *identity.output();
}

/// Moves the uses of `from`, but for those by nodes that `is_spared`.
template <class IsSpared>
void replace_uses(Value& from, Value& to, IsSpared is_spared) {
    if (&from == &to) {
        return;
    }
    // An input keeps its name, and so stays whichever output has that name too.
    const bool can_yield_name = !from.is_input() || parts(from).label->is_provisional;
    const bool passes_name = from.is_pinned() && can_yield_name;
    Value& heir = !passes_name || can_take_name(to, from) ? to : copy_in_place_of(from, to);
    for (const Use& use : std::vector<Use>(from.uses().begin(), from.uses().end())) {
        if (use.node->is_exit() ? can_yield_name : !is_spared(*use.node)) {
            redirect(use, use.node->is_exit() ? heir : to);
        }
    }
    const bool is_successor = from.uses().empty() && parts(to).label->is_provisional;
    if (passes_name || (is_successor && can_yield_name && !parts(from).is_input && can_take_name(to, from))) {
        swap_labels(from, heir);
    }
    parts(heir).label->is_contested = true;
    parts(to).label->is_contested = true;
}

}  // namespace onnxio::detail::editing
