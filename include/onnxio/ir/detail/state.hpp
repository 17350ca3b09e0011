#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/shapes/detail/node_inference.hpp"

namespace onnxio::detail::editing {

using ir::Block;
using ir::Node;
using ir::Use;
using ir::Value;

/// Below IR version 4, every initializer is listed as an input and is constant all the same.
inline bool lists_initializers(const ModelProto& model) noexcept {
    return model.ir_version >= 1 && model.ir_version < 4;
}

/// All that a graph owns. Nodes and values that were read point into `model`, and new ones into the lists.
struct State {
    ModelProto model{};
    ir::GraphOptions options{};
    std::optional<Error> flaw{};
    bool listed_initializers = false;   ///< At the IR version that it was read with.
    NameTable redefined = NameTable();  ///< Standard operators that the model has functions for.
    std::vector<Block*> tops{};         ///< The main graph, the training graphs and the functions.

    std::deque<Block> blocks{};
    std::deque<Node> nodes{};
    std::deque<Value> values{};
    std::deque<Label> labels{};
    std::deque<NodeProto> new_nodes{};
    std::deque<TensorProto> new_tensors{};
    std::deque<GraphProto> new_graphs{};
    std::deque<ValueInfoProto> new_declarations{};
    NodeProto exit_proto{};

    std::vector<String> other_names{};  ///< Names that no new value may get, though no value has them.
    std::optional<UniqueNames> handed_out{};

    std::optional<inference::NodeInference> inference{};
    std::size_t descent_depth = 0;
    std::uint64_t descent_work = 0;

    std::vector<Node*>* touched = nullptr;  ///< Where to note the nodes that an edit concerns.
};

inline State& state_of(const Block& block) noexcept {
    return *parts(block).state;
}

/// The value's name is only a suggestion.
inline Value& new_value(Block& block, String stem) {
    State& state = state_of(block);
    Value& value = state.values.emplace_back();
    parts(value).block = &block;
    parts(value).label = &state.labels.emplace_back(Label{.value = &value, .name = std::move(stem)});
    parts(value).label->is_provisional = true;
    return value;
}

inline Block& new_block(State& state, Block* parent, Node* owner) {
    Block& block = state.blocks.emplace_back();
    Node& exit = state.nodes.emplace_back();
    parts(exit) = {.proto = &state.exit_proto, .block = &block, .previous = &exit, .next = &exit};
    parts(exit).is_exit = true;
    parts(exit).position = max_of<std::size_t>;
    BlockParts& inside = parts(block);
    inside.state = &state;
    inside.parent = parent;
    inside.read_in = parent;
    inside.root = parent != nullptr ? parts(*parent).root : &block;
    inside.owner = owner;
    inside.exit = &exit;
    return block;
}

/// The version of a domain that holds in the block, or zero.
inline std::int64_t imported_opset(const Block& block, std::string_view domain) noexcept {
    const FunctionProto* function = block.function();
    const std::optional<std::int64_t> own =
        function != nullptr ? find_opset(*function, domain) : std::nullopt;
    return own ? *own : find_opset(state_of(block).model, domain).value_or(0);
}

/// Whether `inner` is `outer`, or lies in it at any depth.
inline bool encloses(const Block& outer, const Block& inner) noexcept {
    const Block* block = &inner;
    while (block != nullptr && block != &outer) {
        block = block->parent();
    }
    return block != nullptr;
}

/// What a name meant in the block when the model was read, or null.
inline Label* stored_label(const Block& start, std::string_view name) noexcept {
    for (const Block* block = &start; block != nullptr; block = parts(*block).read_in) {
        if (Label* const* label = parts(*block).stored.find(name)) {
            return *label;
        }
    }
    return nullptr;
}

inline void collect_nodes(const Block& block, std::vector<Node*>& nodes) {
    for (Node* node = parts(block.exit()).next; !node->is_exit(); node = parts(*node).next) {
        nodes.push_back(node);
        for (const Block* inner : node->blocks()) {
            collect_nodes(*inner, nodes);
        }
    }
}

inline void collect_blocks(Block& block, std::vector<Block*>& blocks) {
    blocks.push_back(&block);
    for (Node* node = parts(block.exit()).next; !node->is_exit(); node = parts(*node).next) {
        for (Block* inner : node->blocks()) {
            collect_blocks(*inner, blocks);
        }
    }
}

}  // namespace onnxio::detail::editing
