#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/get_attribute.hpp"
#include "onnxio/ops/node_view.hpp"
#include "onnxio/passes/detail/simplify/draft.hpp"

namespace onnxio::detail::simplifying {

/// The edits that passes are made of. Each keeps the counts of reads right, and drops a constant when
/// its last reader goes.
class Editor {
public:
    Editor(Draft& draft, Allowance& allowance, std::int64_t opset)
        : draft_(draft), allowance_(allowance), opset_(opset) {}

    Draft& draft() const noexcept { return draft_; }
    Allowance& allowance() const noexcept { return allowance_; }
    std::int64_t opset() const noexcept { return opset_; }

    /// Of a standard operator.
    ops::NodeView view(const Node& node) const { return {*node.proto, opset_}; }

    void set_inputs(Node& node, std::vector<Value*> inputs) {
        for (Value* value : inputs) {
            if (value != nullptr) {
                ++value->reads;
            }
        }
        for (std::size_t i = 0; i < node.inputs.size(); ++i) {
            release(node.input(i));
        }
        node.inputs = std::move(inputs);
    }

    /// Removes a node with its subgraphs, and the outputs that it still makes.
    void remove(Node& node) {
        if (std::exchange(node.is_removed, true)) {
            return;
        }
        set_inputs(node, {});
        for (Value* output : node.outputs) {
            if (output != nullptr && output->producer == &node) {
                output->producer = nullptr;
                output->is_removed = true;
            }
        }
        for (Scope* scope : node.subgraphs) {
            scope->is_removed = true;
            for (Node* inner : scope->nodes) {
                remove(*inner);
            }
        }
    }

    /// Removes a node whose first output equals `source` and whose others are unused, if the names allow.
    bool bypass(Node& node, Value& source) {
        Value& output = *node.outputs[0];
        if (output.is_pinned) {
            // The source has to take over the name, so it must be a node's output that is free to change.
            if (source.producer == nullptr || source.scope != node.scope || !source.has_one_reader() ||
                output.is_shadowed) {
                return false;
            }
            source.name = output.name;
            source.is_pinned = true;
            source.is_shadowed = false;
        } else if (source.is_shadowed || source.has_huge_name()) {
            return false;
        }
        redirect(output, source);
        remove(node);
        return true;
    }

    /// Lets `last` do the work of `first` as well, as the operator that `first` was.
    void absorb(Node& last, Node& first, std::vector<Value*> inputs) {
        std::swap(*last.proto, *first.proto);
        last.outputs.resize(1);
        set_inputs(last, std::move(inputs));
        remove(first);
    }

    /// Gives a node whose result has changed a new first output, since the old one has its type and meaning.
    Value& renew_output(Node& node) {
        Value& old = *node.outputs[0];
        old.producer = nullptr;
        old.is_removed = true;
        node.outputs[0] = &add_value(*node.scope, old.name);
        node.outputs[0]->producer = &node;
        return *node.outputs[0];
    }

    /// A new constant that `scope` can read.
    Value& add_constant(Scope& scope, const String& stem, TensorProto tensor) {
        Value& value = add_value(holds_initializers(scope) ? scope : draft_.scopes.front(), stem);
        initialize(value, std::move(tensor));
        return value;
    }

    bool can_become_constant(const Value& output) const noexcept {
        return !output.is_pinned || can_keep_name(output);
    }

    /// Turns a node's output into an initializer. The caller then removes the node.
    void make_constant(Value& output, TensorProto tensor) {
        if (can_keep_name(output)) {
            initialize(output, std::move(tensor));
        } else {
            redirect(output, add_constant(*output.scope, output.name, std::move(tensor)));
        }
    }

private:
    /// Where initializers must be listed as inputs, one in a subgraph would change its signature.
    bool holds_initializers(const Scope& scope) const noexcept {
        return scope.parent == nullptr || !draft_.lists_initializers;
    }

    /// An initializer is visible to earlier subgraphs too, where its name might be taken.
    bool can_keep_name(const Value& output) const noexcept {
        return holds_initializers(*output.scope) && !output.is_shadowed;
    }

    /// A new value without a type, named after `stem`.
    Value& add_value(Scope& scope, const String& stem) {
        if (!names_) {
            names_.emplace().take_values(*draft_.scopes.front().graph);
        }
        Value& value = draft_.values.emplace_back();
        value.name = names_->make(stem);
        value.scope = &scope;
        return value;
    }

    void initialize(Value& value, TensorProto tensor) {
        value.producer = nullptr;
        value.tensor = &draft_.new_tensors.emplace_back(std::move(tensor));
        value.is_constant = true;
        value.scope->initializers.push_back(&value);
    }

    static void redirect(Value& from, Value& to) noexcept {
        from.replacement = &to;
        to.reads += std::exchange(from.reads, 0);
    }

    static void release(Value* value) {
        if (value == nullptr) {
            return;
        }
        --value->reads;
        if (value->is_constant && !value->is_used()) {
            value->is_removed = true;
            value->array.reset();
            *value->tensor = TensorProto();
        }
    }

    Draft& draft_;
    Allowance& allowance_;
    std::int64_t opset_;
    std::optional<UniqueNames> names_;
};

/// The size of the readable constants that only this node keeps alive.
inline std::uint64_t bytes_freed_by(const Node& node) {
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        const Array* array = array_of(node.input(i));
        bytes += array != nullptr && node.input(i)->has_one_reader() ? array->data.size() : 0;
    }
    return bytes;
}

/// An integer attribute or its default; nothing where it has another type.
inline std::optional<std::int64_t> integer_of(const Editor& editor, const Node& node, std::string_view name) {
    const Result<std::int64_t> value = editor.view(node).try_get<std::int64_t>(name);
    return value ? std::optional(*value) : std::nullopt;
}

/// A pass that offers each remaining node to `Rewrite`, in order, and counts those that it takes.
template <bool (*Rewrite)(Editor&, Node&)>
std::size_t on_each_node(Editor& editor) {
    std::size_t count = 0;
    for (Node& node : editor.draft().nodes) {
        if (!node.is_removed && node.is_standard && Rewrite(editor, node)) {
            ++count;
        }
    }
    return count;
}

}  // namespace onnxio::detail::simplifying
