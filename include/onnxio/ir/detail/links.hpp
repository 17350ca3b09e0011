#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/state.hpp"

// The smallest edits. Each keeps the lists of uses right, and drops the types that it makes stale.
namespace onnxio::detail::editing {

inline void touch(Node& node) {
    if (std::vector<Node*>* touched = state_of(node.block()).touched; touched != nullptr && !node.is_exit()) {
        touched->push_back(&node);
    }
}

/// Makes a node stale, and adds the values whose types came from it to `stale`.
inline void mark_stale(Node& changed, std::vector<Value*>& stale) {
    Node* node = changed.is_exit() ? changed.block().owner() : &changed;
    if (node == nullptr) {
        return;
    }
    if (parts(*node).inference == Inference::fresh) {
        parts(*node).inference = Inference::stale;
        stale.insert(stale.end(), node->outputs().begin(), node->outputs().end());
    }
    for (Block* block : changed.blocks()) {
        if (std::exchange(parts(*block).has_bound_inputs, false)) {
            stale.insert(stale.end(), parts(*block).inputs.begin(), parts(*block).inputs.end());
        }
    }
}

/// Drops the types of the values, and all that were inferred from them.
inline void forget_types(std::vector<Value*> stale) {
    while (!stale.empty()) {
        Value* value = stale.back();
        stale.pop_back();
        if (value != nullptr && parts(*value).info) {
            parts(*value).info.reset();
            for (const Use& use : value->uses()) {
                mark_stale(*use.node, stale);
            }
        }
    }
}

inline void forget_types(Node& changed) {
    std::vector<Value*> stale;
    mark_stale(changed, stale);
    forget_types(std::move(stale));
}

inline void add_use(Node& node, std::size_t index) {
    if (Value* value = node.input(index)) {
        parts(node).use_positions[index] = value->uses().size();
        parts(*value).uses.push_back({&node, index});
        parts(*value).output_uses += node.is_exit() ? 1U : 0U;
    }
}

inline void drop_use(Node& node, std::size_t index) {
    if (Value* value = node.input(index)) {
        std::vector<Use>& uses = parts(*value).uses;
        const std::size_t position = parts(node).use_positions[index];
        const Use last = uses.back();
        parts(*last.node).use_positions[last.index] = position;
        uses[position] = last;
        uses.pop_back();
        parts(*value).output_uses -= node.is_exit() ? 1U : 0U;
    }
}

/// Enters the uses of a node and of all in its subgraphs.
inline void attach(Node& node) {
    if (std::exchange(parts(node).is_attached, true)) {
        return;
    }
    parts(node).use_positions.resize(node.inputs().size());
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        add_use(node, i);
    }
    for (Block* block : node.blocks()) {
        for (Node* inner : block->nodes()) {
            attach(*inner);
        }
        attach(block->exit());
    }
}

inline void unlink(Node& node) noexcept {
    parts(*parts(node).previous).next = parts(node).next;
    parts(*parts(node).next).previous = parts(node).previous;
    parts(node.block()).is_edited = true;
}

inline void link_before(Node& node, Node& successor) noexcept {
    parts(node).next = &successor;
    parts(node).previous = std::exchange(parts(successor).previous, &node);
    parts(*parts(node).previous).next = &node;
}

/// Also frees an initializer's data.
inline void discard(Value& value) {
    ValueParts& inside = parts(value);
    inside.is_removed = true;
    inside.info.reset();
    if (TensorProto* tensor = std::exchange(inside.tensor, nullptr)) {
        *tensor = TensorProto();
    }
}

inline void erase(Node& node);

/// Follows the loss of a use. A constant goes with its last reader.
inline void release(Value* value) {
    if (value == nullptr || value->is_removed()) {
        return;
    }
    Node* producer = value->producer();
    if (value->is_used()) {
        if (value->uses().size() == 1) {
            touch(*value->uses().front().node);
        }
    } else if (parts(*value).is_constant) {
        discard(*value);
    } else if (producer != nullptr && producer->is("Constant") && producer->inputs().empty() &&
               producer->outputs().size() == 1) {
        erase(*producer);
    } else if (producer != nullptr) {
        touch(*producer);
    }
}

/// Takes a node, with all in its subgraphs, off the lists of uses, and adds what they read to `released`.
inline void detach(Node& node, std::vector<Value*>& released) {
    parts(node).is_removed = true;
    if (std::exchange(parts(node).is_attached, false)) {
        for (std::size_t i = 0; i < node.inputs().size(); ++i) {
            drop_use(node, i);
            released.push_back(node.input(i));
        }
    }
    for (Value* output : node.outputs()) {
        if (output != nullptr) {
            discard(*output);
        }
    }
    for (Block* block : node.blocks()) {
        for (Node* inner : block->nodes()) {
            detach(*inner, released);
        }
        detach(block->exit(), released);
    }
}

inline void erase(Node& node) {
    std::vector<Value*> released;
    unlink(node);
    detach(node, released);
    for (Value* value : released) {
        release(value);
    }
}

/// Whether anything needs an output from position `first` on.
inline bool has_used_output(const Node& node, std::size_t first = 0) noexcept {
    for (std::size_t i = first; i < node.outputs().size(); ++i) {
        if (node.output(i) != nullptr && node.output(i)->is_used()) {
            return true;
        }
    }
    return false;
}

inline bool erase_if_unused(Node& node) {
    const bool is_needless = !node.is_removed() && !node.is_exit() && !has_used_output(node);
    if (is_needless) {
        erase(node);
    }
    return is_needless;
}

/// `NodeView` tells by the names which inputs a node has.
inline void mark_given_inputs(Node& node) {
    std::vector<String>& names = parts(node).proto->input;
    names.resize(node.inputs().size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = node.input(i) != nullptr ? node.input(i)->name() : String("");
    }
}

inline void set_inputs(Node& node, std::vector<Value*> inputs) {
    // A node that was removed, or waits in a patch, is on no list of uses.
    if (!parts(node).is_attached) {
        parts(node).inputs = std::move(inputs);
        if (!node.is_exit()) {
            mark_given_inputs(node);
        }
        forget_types(node);
        return;
    }
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        drop_use(node, i);
    }
    std::swap(parts(node).inputs, inputs);
    parts(node).use_positions.resize(node.inputs().size());
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        add_use(node, i);
        if (Value* value = node.input(i)) {
            parts(*value).label->is_contested = true;
        }
    }
    if (!node.is_exit()) {
        mark_given_inputs(node);
    }
    parts(node.block()).is_edited = true;
    forget_types(node);
    touch(node);
    for (Value* value : inputs) {
        release(value);
    }
}

}  // namespace onnxio::detail::editing
