#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/state.hpp"
#include "onnxio/ir/rewrite.hpp"

namespace onnxio::detail::editing {

/// Goes through the nodes in order, and turns aside to those that an edit concerns.
class Worklist {
public:
    Worklist(ir::Graph& graph, const std::vector<ir::Rewrite>& rewrites, const ir::RewriteOptions& options)
        : graph_(graph), rewrites_(rewrites), options_(options), counts_(rewrites.size()) {
        for (const ir::Rewrite& rewrite : rewrites) {
            for (const String& op_type : rewrite.op_types) {
                by_operator_[op_type];
            }
        }
        for (std::size_t i = 0; i < rewrites.size(); ++i) {
            enter(i);
        }
        parts(graph)->touched = &touched_;
    }
    Worklist(const Worklist&) = delete;
    Worklist& operator=(const Worklist&) = delete;

    ~Worklist() {
        parts(graph_)->touched = nullptr;
        for (Node* node : pending_) {
            parts(*node).is_queued = false;
        }
    }

    /// A patch can open the way for a rewrite far from it, so only a whole sweep without one shows rest.
    ir::RewriteReport run() {
        constexpr std::size_t fewest_nodes = 256;
        offers_left_ = saturating_multiply(graph_.nodes().size() + fewest_nodes, options_.offers_per_node);
        while (sweep() && pending_.empty()) {
        }
        ir::RewriteReport report{.is_at_rest = pending_.empty()};
        for (std::size_t i = 0; i < counts_.size(); ++i) {
            if (counts_[i] != 0) {
                report.counts[rewrites_[i].name] += counts_[i];
            }
        }
        return report;
    }

private:
    void enter(std::size_t position) {
        const std::vector<String>& op_types = rewrites_[position].op_types;
        for (const String& op_type : op_types) {
            by_operator_[op_type].push_back(position);
        }
        if (op_types.empty()) {
            for_any_operator_.push_back(position);
            for (std::vector<std::size_t>& positions : by_operator_.values()) {
                positions.push_back(position);
            }
        }
    }

    /// They will be offered in this order, before those that are waiting.
    void enqueue(const std::vector<Node*>& nodes) {
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
            const bool is_in_reach = options_.enter_functions || (*node)->block().function() == nullptr;
            if (is_in_reach && !std::exchange(parts(**node).is_queued, true)) {
                pending_.push_back(*node);
            }
        }
    }

    /// Whether it changed the graph.
    bool sweep() {
        bool changed = false;
        const std::vector<Node*> nodes = graph_.nodes();
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            parts(*nodes[i]).position = i;
        }
        enqueue(nodes);
        while (!pending_.empty() && offers_left_ != 0) {
            Node& node = *pending_.back();
            pending_.pop_back();
            parts(node).is_queued = false;
            if (!node.is_removed()) {
                --offers_left_;
                changed = offer(node) || changed;
                enqueue(touched_);
                touched_.clear();
            }
        }
        return changed;
    }

    bool offer(Node& node) {
        const std::vector<std::size_t>* own = by_operator_.find(node.op_type());
        for (const std::size_t position : own != nullptr ? *own : for_any_operator_) {
            std::optional<ir::Patch> patch = rewrites_[position].apply(node);
            if (patch && graph_.commit(std::move(*patch))) {
                ++counts_[position];
                return true;
            }
        }
        return false;
    }

    ir::Graph& graph_;
    const std::vector<ir::Rewrite>& rewrites_;
    const ir::RewriteOptions& options_;
    NameMap<std::vector<std::size_t>> by_operator_;
    std::vector<std::size_t> for_any_operator_;
    std::vector<std::size_t> counts_;
    std::vector<Node*> pending_;  ///< The next one last.
    std::vector<Node*> touched_;
    std::uint64_t offers_left_ = 0;
};

}  // namespace onnxio::detail::editing

namespace onnxio::ir {

ONNXIO_API RewriteReport rewrite(Graph& graph, const std::vector<Rewrite>& rewrites,
                                 const RewriteOptions& options) {
    return detail::editing::Worklist(graph, rewrites, options).run();
}

}  // namespace onnxio::ir
