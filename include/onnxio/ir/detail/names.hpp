#pragma once

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/state.hpp"

// Settles the names on the way out, so that each means what it should wherever it is read.
namespace onnxio::detail::editing {

/// Every name that a value has or had. A new value gets none of them, so that a name keeps its meaning.
inline UniqueNames taken_names(const State& state) {
    UniqueNames names;
    for (const Label& label : state.labels) {
        if (!label.is_provisional) {
            names.take(label.name);
        }
    }
    for (const String& name : state.other_names) {
        names.take(name);
    }
    return names;
}

/// The labels of the values that the blocks still have.
inline std::vector<Label*> labels_in(const std::vector<Block*>& blocks) {
    std::vector<Label*> labels;
    const auto add = [&](const std::vector<Value*>& values) {
        for (Value* value : values) {
            if (value != nullptr && !value->is_removed()) {
                labels.push_back(parts(*value).label);
            }
        }
    };
    for (const Block* block : blocks) {
        add(parts(*block).inputs);
        add(parts(*block).initializers);
        for (const Node* node : block->nodes()) {
            add(node->outputs());
        }
    }
    return labels;
}

/// Of the values that share a contested name, the one in the outermost block keeps it. Blocks side by side
/// both do, since operators such as `BeamSearch` go by the names in their subgraphs.
inline void mark_losers(const std::vector<Label*>& labels) {
    NameTable contested;
    for (const Label* label : labels) {
        // A subgraph may reuse the name of a later node's output, until edits let a runtime reorder the two.
        const bool may_move = label->value->producer() != nullptr && parts(label->value->block()).is_edited;
        if ((label->is_contested || may_move) && !label->is_provisional) {
            contested.insert(label->name);
        }
    }
    std::set<std::pair<const Block*, std::string_view>> kept;
    for (Label* label : labels) {
        if (label->is_provisional || !contested.contains(label->name)) {
            continue;
        }
        const Block& home = label->value->block();
        bool is_taken = false;
        for (const Block* scope = &home; scope != nullptr; scope = scope->parent()) {
            is_taken = is_taken || kept.contains({scope, label->name});
        }
        label->is_provisional = is_taken && home.owner() != nullptr;
        kept.emplace(&home, label->name);
    }
}

/// Runtimes refuse two nodes of one name in a graph.
inline void settle_node_names(const Block& block) {
    UniqueNames names;
    const std::vector<Node*> nodes = block.nodes();
    for (const Node* node : nodes) {
        if (!parts(*node).is_new) {
            names.take(node->proto().name);
        }
    }
    for (const Node* node : nodes) {
        if (String& name = parts(*node).proto->name; parts(*node).is_new && !name.empty()) {
            name = names.make(name);
        }
    }
}

inline void settle_names(State& state) {
    UniqueNames names = taken_names(state);
    for (Block* top : state.tops) {
        std::vector<Block*> blocks;
        collect_blocks(*top, blocks);
        const std::vector<Label*> labels = labels_in(blocks);
        if (blocks.size() > 1) {
            mark_losers(labels);
        }
        for (Label* label : labels) {
            if (label->is_provisional) {
                label->name = names.make(label->name);
                label->is_provisional = false;
            }
        }
        for (const Block* block : blocks) {
            if (parts(*block).is_edited) {
                settle_node_names(*block);
            }
        }
    }
}

}  // namespace onnxio::detail::editing
