#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "onnxio/ir/detail/replace.hpp"
#include "onnxio/passes/detail/simplify/session.hpp"

// The passes that remove what never runs, or whose result nothing needs.
namespace onnxio::detail::simplifying {

using editing::has_used_output;

/// Like `forward`, where that leaves no `Identity` behind and renames no value that others read.
inline Rewritten bypass(Node& node) {
    Value& source = *node.input(0);
    const bool can_yield = source.producer() != nullptr && source.has_one_reader() &&
                           editing::can_take_name(source, *node.output());
    return !node.output()->is_pinned() || can_yield ? forward(node, source) : std::nullopt;
}

inline Rewritten remove_identity(Session& /*session*/, Node& node) {
    return is_simple(node, 1) ? bypass(node) : std::nullopt;
}

inline bool is_inference_dropout(Session& session, const Node& node) {
    if (integer_of(node, "is_test").value_or(0) == 0) {
        return false;
    }
    const std::optional<Array> training = session.array_of(node.input(2));
    return node.input(2) == nullptr || (training && training->size() == 1 && (*training)[0].real == 0);
}

inline Rewritten remove_dropout(Session& session, Node& node) {
    const bool is_idle = node.input(0) != nullptr && node.output() != nullptr && !has_used_output(node, 1) &&
                         is_inference_dropout(session, node);
    return is_idle ? bypass(node) : std::nullopt;
}

/// A node without outputs can only be there for some effect, and stays.
inline Rewritten remove_dead_node(Session& /*session*/, Node& node) {
    return node.outputs().empty() || has_used_output(node) ? std::nullopt
                                                           : Rewritten(Patch(node).remove(node));
}

inline std::size_t remove_unused_initializers(ir::Graph& graph) {
    std::size_t count = 0;
    for (const ir::Block* block : graph.blocks()) {
        for (Value* value : block->function() == nullptr ? block->initializers() : std::vector<Value*>()) {
            count += !value->is_input() && graph.remove(*value) ? 1U : 0U;
        }
    }
    return count;
}

/// An `If` whose condition is known becomes the branch that runs.
inline Rewritten choose_branch(Session& /*session*/, Node& node) {
    if (!node.is("If") || node.inputs().size() != 1 || node.input(0) == nullptr) {
        return std::nullopt;
    }
    const shapes::Value& condition = node.input(0)->info();
    const Dim truth = condition.elements.size() == 1 ? inference::as_dim(condition.elements[0]) : Dim();
    ir::Block* branch =
        truth.is_number() ? node.subgraph(truth != 0 ? "then_branch" : "else_branch") : nullptr;
    if (branch == nullptr || !branch->inputs().empty() || branch->outputs().size() != node.outputs().size()) {
        return std::nullopt;
    }
    Patch patch(node);
    const std::vector<Value*> results = patch.hoist(*branch);
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (node.output(i) != nullptr) {
            patch.replace(*node.output(i), *results[i]);
        }
    }
    return patch;
}

}  // namespace onnxio::detail::simplifying
