#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/tensorflow/attribute.hpp"

// What the names and attributes of nodes tell.
namespace onnxio::detail {

/// A tensor as a node's input names it: `node`, `node:2` or `^node`.
struct TensorReference {
    std::string_view node;
    std::uint32_t port = 0;
};

inline TensorReference parse_tensor_reference(std::string_view text) noexcept {
    text.remove_prefix(text.starts_with('^') ? 1 : 0);
    const std::size_t colon = text.rfind(':');
    std::uint32_t port = 0;
    if (colon != std::string_view::npos && parse_integer(text.substr(colon + 1), port) == Parsed::ok) {
        return {text.substr(0, colon), port};
    }
    return {text};
}

inline bool contains_any(std::string_view text, std::initializer_list<std::string_view> words) noexcept {
    for (const std::string_view word : words) {
        if (text.find(word) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

/// Whether a node that nothing uses is a result, and not a leftover of control flow or training.
inline bool looks_like_result(const tf::NodeDef& node) noexcept {
    return !node.input.empty() && !contains_any(node.name, {"while", "Assert"}) &&
           !contains_any(
               node.op, {"Assert", "Assign", "Const", "Enter", "Exit", "FusedBatchNorm", "LoopCond",
                         "NextIteration", "NoOp", "Print", "ReadVariableOp", "Switch", "VarIsInitializedOp"});
}

/// Whether a node's outputs follow a list of types, and that list is empty.
inline bool lists_no_output(const tf::NodeDef& node) {
    const bool passes_inputs_on =
        node.op == "While" || node.op == "StatelessWhile" || node.op == "For" || node.op == "IdentityN";
    const tf::AttrValue& types = tf::attribute(node, passes_inputs_on ? "T" : "Tout");
    return types.has_list() && types.list().type.empty();
}

inline std::optional<std::vector<std::int64_t>> sizes_of(const tf::TensorShapeProto& shape) {
    if (shape.unknown_rank) {
        return std::nullopt;
    }
    std::vector<std::int64_t> sizes;
    for (const tf::TensorShapeProto::Dim& dim : shape.dim) {
        sizes.push_back(dim.size);
    }
    return sizes;
}

}  // namespace onnxio::detail
