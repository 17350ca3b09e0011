#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/graph/visit.hpp"
#include "onnxio/ir/detail/names.hpp"
#include "onnxio/ir/detail/replace.hpp"

namespace onnxio::detail::editing {

/// Where initializers must be listed as inputs, one in a subgraph would change its signature.
inline Block& host_of_constants(Block& block) noexcept {
    return lists_initializers(state_of(block).model) ? *parts(block).root : block;
}

/// A name for a new value near the node.
inline String stem_at(const Node& anchor, std::string_view kind) {
    constexpr std::size_t longest = 200;  // Names made from names would grow without end.
    const Value* result = anchor.output();
    const bool is_brief = result != nullptr && result->name().size() < longest;
    return is_brief ? String(concat(result->name(), '_', kind)) : String(kind);
}

inline Value& make_constant(Block& block, TensorProto tensor, const String& stem) {
    Value& value = new_value(host_of_constants(block), tensor.name.empty() ? stem : tensor.name);
    parts(value).tensor = &state_of(block).new_tensors.emplace_back(std::move(tensor));
    parts(value).is_constant = true;
    return value;
}

inline void place_initializer(Value& value, Block& block) {
    parts(value).block = &block;
    parts(block).initializers.push_back(&value);
    parts(block).is_edited = true;
}

/// It is cut short, because names that are passed down from call to call would grow at each.
inline String prefixed(std::string_view prefix, std::string_view name) {
    constexpr std::size_t longest = 200;
    return prefix.size() + name.size() <= longest ? String(concat(prefix, name)) : String("inlined");
}

/// Makes new names for all that a block and its subgraphs define.
inline void add_prefix(Block& top, std::string_view prefix) {
    std::vector<Block*> blocks;
    collect_blocks(top, blocks);
    for (Label* label : labels_in(blocks)) {
        if (!std::exchange(label->is_provisional, true)) {
            label->name = prefixed(prefix, label->name);
        }
    }
    for (Block* block : blocks) {
        parts(*block).is_edited = true;
        for (Node* node : block->nodes()) {
            parts(*node).is_new = true;
            if (String& name = parts(*node).proto->name; !name.empty()) {
                name = prefixed(prefix, name);
            }
        }
    }
}

/// Applies one patch.
class Commit {
public:
    explicit Commit(const PatchParts& patch) noexcept : patch_(patch), anchor_(*patch.anchor) {}

    bool is_possible() const {
        bool possible = !anchor_.is_removed();
        for (const Node* node : patch_.added) {
            possible = possible && !parts(*node).is_attached && reads_what_is_there(*node);
        }
        for (const auto& [from, to] : patch_.replacements) {
            possible = possible && !from->is_removed() && is_in_sight(to, from->block());
        }
        for (const Block* block : patch_.spliced) {
            possible =
                possible && (block->owner() == nullptr || (block->owner() == &anchor_ && ends_anchor()));
        }
        return possible;
    }

    void apply() const {
        for (Value* constant : patch_.constants) {
            place_initializer(*constant, constant->block());
        }
        for (Block* block : patch_.spliced) {
            dissolve(*block);
        }
        for (Node* node : patch_.added) {
            parts(*node).is_spared = true;
            place(*node, anchor_);
        }
        for (const auto& [from, to] : patch_.replacements) {
            pass_on_description(*from, *to);
            replace_uses(*from, *to, [](const Node& node) { return parts(node).is_spared; });
        }
        for (Node* node : patch_.added) {
            parts(*node).is_spared = false;
        }
        clear_away();
    }

private:
    bool is_in_sight(const Value* value, const Block& block) const noexcept {
        if (value == nullptr) {
            return true;
        }
        const auto& spliced = patch_.spliced;
        const bool moves = std::find(spliced.begin(), spliced.end(), &value->block()) != spliced.end();
        return !value->is_removed() && encloses(moves ? anchor_.block() : value->block(), block);
    }

    bool reads_what_is_there(const Node& node) const noexcept {
        return std::all_of(node.inputs().begin(), node.inputs().end(),
                           [&](const Value* input) { return is_in_sight(input, anchor_.block()); });
    }

    bool ends_anchor() const noexcept {
        std::size_t left = 0;
        for (const Value* output : anchor_.outputs()) {
            left += output != nullptr && output->is_used() ? 1U : 0U;
        }
        for (const auto& [from, to] : patch_.replacements) {
            left -= from->producer() == &anchor_ && from->is_used() ? 1U : 0U;
        }
        return left == 0;
    }

    /// Moves all that is in a block to the anchor's, where its names may be taken.
    void dissolve(Block& block) const {
        Block& target = anchor_.block();
        for (Value* value : block.initializers()) {
            parts(*value).label->is_provisional = true;
            place_initializer(*value, host_of_constants(target));
        }
        // The block's outputs no longer count as uses, so that their values can take over names.
        if (Node& exit = block.exit(); std::exchange(parts(exit).is_attached, false)) {
            for (std::size_t i = 0; i < exit.inputs().size(); ++i) {
                drop_use(exit, i);
            }
        }
        for (Node* node : block.nodes()) {
            unlink(*node);
            move_to(*node, target);
            // A node of a hoisted subgraph is attached already.
            if (parts(*node).is_attached) {
                place(*node, anchor_);
            }
        }
        parts(block).initializers.clear();
        std::vector<Block*>& absorbed = parts(target).absorbed;
        absorbed.push_back(&block);
        absorbed.insert(absorbed.end(), parts(block).absorbed.begin(), parts(block).absorbed.end());
    }

    static void move_to(Node& node, Block& target) noexcept {
        parts(node).block = &target;
        parts(node).is_new = true;
        for (Value* output : node.outputs()) {
            if (output != nullptr) {
                parts(*output).block = &target;
                parts(*output).label->is_provisional = true;
            }
        }
        for (Block* inner : node.blocks()) {
            parts(*inner).parent = &target;
        }
    }

    /// A new node without a name takes the name and the notes of the one whose result it gives.
    static void pass_on_description(const Value& from, const Value& to) {
        const Node* old = from.producer();
        const Node* heir = to.producer();
        if (old == nullptr || heir == nullptr || !parts(*heir).is_spared || old->output() != &from) {
            return;
        }
        NodeProto& proto = *parts(*heir).proto;
        if (proto.name.empty() && proto.doc_string.empty() && proto.metadata_props.empty()) {
            proto.name = old->proto().name;
            proto.doc_string = old->proto().doc_string;
            proto.metadata_props = old->proto().metadata_props;
        }
    }

    void clear_away() const {
        std::vector<Node*> needless;
        for (const auto& [from, to] : patch_.replacements) {
            if (from->producer() != nullptr) {
                needless.push_back(from->producer());
            } else {
                release(from);
            }
        }
        needless.insert(needless.end(), patch_.needless.begin(), patch_.needless.end());
        // Each that goes may have been the last reader of one that stands before it in the list.
        for (bool erased = true; erased;) {
            erased = false;
            for (Node* node : needless) {
                erased = erase_if_unused(*node) || erased;
            }
        }
        for (Value* constant : patch_.constants) {
            release(constant);
        }
    }

    const PatchParts& patch_;
    Node& anchor_;
};

}  // namespace onnxio::detail::editing

namespace onnxio::ir {

ONNXIO_API Patch::Patch(Node& anchor) {
    const bool is_standard = !anchor.is_exit() && is_default_domain(anchor.proto().domain);
    parts_.anchor = &anchor;
    parts_.opset = is_standard ? anchor.opset() : detail::editing::imported_opset(anchor.block(), "");
}

ONNXIO_API Value& Patch::add(String op_type, std::vector<Value*> inputs,
                             std::vector<AttributeProto> attributes) {
    return *add_node({.op_type = std::move(op_type), .attribute = std::move(attributes)}, std::move(inputs))
                .output();
}

ONNXIO_API Node& Patch::add_node(NodeProto proto, std::vector<Value*> inputs) {
    using namespace detail::editing;
    const String stem = stem_at(anchor(), proto.op_type.empty() ? "value" : proto.op_type.view());
    Node& node = make_new_node(anchor().block(), std::move(proto), std::move(inputs), stem);
    if (is_default_domain(node.proto().domain)) {
        parts(node).opset = parts_.opset;
    }
    return *parts_.added.emplace_back(&node);
}

ONNXIO_API Value& Patch::add_constant(TensorProto tensor) {
    using namespace detail::editing;
    Value& value = make_constant(anchor().block(), std::move(tensor), stem_at(anchor(), "constant"));
    return *parts_.constants.emplace_back(&value);
}

ONNXIO_API std::vector<Value*> Patch::add_graph(GraphProto body, const std::vector<Value*>& inputs) {
    using namespace detail::editing;
    State& state = state_of(anchor().block());
    GraphProto& graph = state.new_graphs.emplace_back(std::move(body));
    Block& block = new_block(state, &anchor().block(), nullptr);
    for (std::size_t i = 0; i < graph.input.size(); ++i) {
        const bool is_given = i < inputs.size() && inputs[i] != nullptr;
        parts(block).stored.insert(graph.input[i].name, is_given ? parts(*inputs[i]).label : nullptr);
    }
    read_contents(block, graph);
    std::vector<Node*> all;
    collect_nodes(block, all);
    for (Node* node : all) {
        mark_given_inputs(*node);
        parts(*node).opset = is_default_domain(node->proto().domain) ? parts_.opset : node->opset();
    }
    const std::vector<Node*> own = block.nodes();
    parts_.added.insert(parts_.added.end(), own.begin(), own.end());
    parts_.spliced.push_back(&block);
    return block.outputs();
}

ONNXIO_API std::vector<Value*> Patch::add_body(GraphProto body, const std::vector<Value*>& inputs,
                                               std::string_view prefix) {
    using namespace detail::editing;
    std::vector<Value*> given = inputs;
    given.resize(body.input.size());
    // What the body reads and does not define stays undefined, whatever names the caller has.
    for (const String& name : outer_values(body)) {
        body.input.push_back({.name = name});
        given.push_back(&named_value(*parts(anchor().block()).root, prefixed(prefix, name)));
    }
    const std::vector<Value*> outputs = add_graph(std::move(body), given);
    add_prefix(*parts_.spliced.back(), prefix);
    return outputs;
}

ONNXIO_API std::vector<Value*> Patch::hoist(Block& subgraph) {
    parts_.spliced.push_back(&subgraph);
    remove(anchor());
    return subgraph.outputs();
}

ONNXIO_API Node& Patch::replace_node(Node& node, NodeProto proto, std::vector<Value*> inputs) {
    proto.output.clear();
    for (const Value* output : node.outputs()) {
        proto.output.push_back(output != nullptr ? output->name() : String(""));
    }
    Node& successor = add_node(std::move(proto), std::move(inputs));
    for (std::size_t i = 0; i < node.outputs().size(); ++i) {
        if (node.output(i) != nullptr) {
            replace(*node.output(i), *successor.output(i));
        }
    }
    remove(node);
    return successor;
}

}  // namespace onnxio::ir
