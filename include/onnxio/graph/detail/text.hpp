#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "onnxio/core/detail/text.hpp"
#include "onnxio/schema/graph.hpp"

// How messages name nodes and domains, and how lists of names are taken apart.
namespace onnxio::detail {

/// "Conv node 'conv1'", or by its first output where it has no name.
inline std::string node_text(const NodeProto& node) {
    const std::string kind = printable(node.op_type.view().substr(0, 200)) + " node";
    if (!node.name.empty()) {
        return concat(kind, ' ', quote(node.name));
    }
    return node.output.empty() ? kind : concat(kind, " of output ", quote(node.output.front()));
}

/// The default domain goes by its longer spelling.
constexpr std::string_view domain_text(std::string_view domain) noexcept {
    return domain.empty() ? "ai.onnx" : domain;
}

/// Removes and returns what stands before the first separator, or all of it.
inline std::string_view take_until(std::string_view& text, std::string_view separators) noexcept {
    const std::string_view taken = text.substr(0, text.find_first_of(separators));
    text.remove_prefix((std::min)(taken.size() + 1, text.size()));
    return taken;
}

}  // namespace onnxio::detail
