#pragma once

#include <cstddef>
#include <deque>

#include "onnxio/passes/detail/simplify/editor.hpp"

// The passes that remove what has no effect.
namespace onnxio::detail::simplifying {

/// Whether anything needs an output from position `first` on.
inline bool has_used_output(const Node& node, std::size_t first = 0) noexcept {
    for (std::size_t i = first; i < node.outputs.size(); ++i) {
        if (node.outputs[i] != nullptr && node.outputs[i]->is_used()) {
            return true;
        }
    }
    return false;
}

inline bool remove_identity(Editor& editor, Node& node) {
    return node.is("Identity") && node.is_simple(1) && editor.bypass(node, *node.input(0));
}

inline bool is_inference_dropout(const Editor& editor, const Node& node) {
    if (integer_of(editor, node, "is_test").value_or(0) == 0) {
        return false;
    }
    const Array* training = array_of(node.input(2));
    return node.input(2) == nullptr ||
           (training != nullptr && training->size() == 1 && (*training)[0].real == 0);
}

inline bool remove_dropout(Editor& editor, Node& node) {
    if (!node.is("Dropout") || node.input(0) == nullptr || node.outputs.empty() ||
        node.outputs[0] == nullptr) {
        return false;
    }
    return !has_used_output(node, 1) && is_inference_dropout(editor, node) &&
           editor.bypass(node, *node.input(0));
}

/// Goes backwards, so that a dead chain falls in one sweep. A node without outputs can only be there for
/// some effect, and stays.
inline std::size_t remove_dead_nodes(Editor& editor) {
    std::size_t count = 0;
    std::deque<Node>& nodes = editor.draft().nodes;
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
        if (!node->is_removed && !node->outputs.empty() && !has_used_output(*node)) {
            editor.remove(*node);
            ++count;
        }
    }
    return count;
}

inline std::size_t remove_unused_initializers(Editor& editor) {
    std::size_t count = 0;
    for (Value& value : editor.draft().values) {
        const bool is_sparse = value.producer == nullptr && value.tensor == nullptr && !value.is_input;
        if ((value.is_constant || is_sparse) && !value.is_removed && !value.is_used()) {
            value.is_removed = true;
            ++count;
        }
    }
    return count;
}

}  // namespace onnxio::detail::simplifying
