#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/graph/visit.hpp"

namespace onnxio::detail {

/// For each item, the items that must come before it.
class Dependencies {
public:
    /// Gives the item being described one more need.
    void add(std::size_t needed) { needs_.push_back(needed); }
    void end_item() { starts_.push_back(needs_.size()); }

    std::size_t size() const noexcept { return starts_.size() - 1; }
    std::span<const std::size_t> of(std::size_t item) const noexcept {
        return {needs_.data() + starts_[item], starts_[item + 1] - starts_[item]};
    }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<std::size_t> needs_;
};

struct Ordering {
    std::vector<std::size_t> order;
    /// Cycles that share no item; in each, an item needs the next. Empty only if there is no cycle.
    std::vector<std::vector<std::size_t>> cycles;
};

/// A depth-first search on a stack of its own. Items that are in order already stay as they are.
inline Ordering order_by(const Dependencies& dependencies) {
    enum class State : std::uint8_t { unseen, open, done };
    struct Step {
        std::size_t item;
        std::size_t next_need;
        std::size_t clean_from;  ///< No step from this depth up to here is in a recorded cycle.
    };
    std::vector<State> states(dependencies.size(), State::unseen);
    std::vector<std::size_t> depths(dependencies.size());
    std::vector<Step> stack;
    Ordering result;
    const auto open = [&](std::size_t item) {
        states[item] = State::open;
        depths[item] = stack.size();
        stack.push_back({item, 0, stack.empty() ? 0 : stack.back().clean_from});
    };
    const auto record_cycle = [&](std::size_t from) {
        std::vector<std::size_t>& cycle = result.cycles.emplace_back();
        for (std::size_t depth = from; depth < stack.size(); ++depth) {
            cycle.push_back(stack[depth].item);
            stack[depth].clean_from = depth + 1;
        }
    };

    for (std::size_t root = 0; root < dependencies.size(); ++root) {
        if (states[root] == State::unseen) {
            open(root);
        }
        while (!stack.empty()) {
            Step& step = stack.back();
            const std::span<const std::size_t> needs = dependencies.of(step.item);
            if (step.next_need == needs.size()) {
                states[step.item] = State::done;
                result.order.push_back(step.item);
                stack.pop_back();
            } else if (const std::size_t need = needs[step.next_need++]; states[need] == State::unseen) {
                open(need);
            } else if (states[need] == State::open && depths[need] >= step.clean_from) {
                record_cycle(depths[need]);
            }
        }
    }
    return result;
}

/// The first node that has each output.
inline NameMap<std::size_t> producers_of(const std::vector<NodeProto>& nodes) {
    NameMap<std::size_t> producers(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const String& output : nodes[i].output) {
            producers.insert(output, i);
        }
    }
    return producers;
}

inline Ordering order_nodes(const std::vector<NodeProto>& nodes) {
    const NameMap<std::size_t> producers = producers_of(nodes);
    Dependencies dependencies;
    for (const NodeProto& node : nodes) {
        for_each_read(node, [&](const String& name) {
            if (const std::size_t* producer = producers.find(name)) {
                dependencies.add(*producer);
            }
        });
        dependencies.end_item();
    }
    return order_by(dependencies);
}

/// The cause to report at the first node of a cycle.
inline std::string cycle_text(const std::vector<NodeProto>& nodes, const std::vector<std::size_t>& cycle) {
    constexpr std::size_t most = 8;
    std::string text = concat("the ", node_text(nodes[cycle.front()]), " depends on its own output");
    for (std::size_t i = 1; i < (std::min)(cycle.size(), most); ++i) {
        text += concat(i == 1 ? ", through " : ", ", "node[", cycle[i], ']');
    }
    return cycle.size() > most ? concat(text, " and ", cycle.size() - most, " more") : text;
}

inline Result<void> sort_nodes(std::vector<NodeProto>& nodes, const FieldPath& path) {
    const Ordering ordering = order_nodes(nodes);
    if (!ordering.cycles.empty()) {
        const std::vector<std::size_t>& cycle = ordering.cycles.front();
        return Error(ErrorKind::invalid_model, cycle_text(nodes, cycle),
                     {.path = path.child("node", cycle.front()).str()});
    }
    if (!std::is_sorted(ordering.order.begin(), ordering.order.end())) {
        std::vector<NodeProto> sorted;
        sorted.reserve(nodes.size());
        for (const std::size_t position : ordering.order) {
            sorted.push_back(std::move(nodes[position]));
        }
        nodes = std::move(sorted);
    }
    return {};
}

}  // namespace onnxio::detail
