#pragma once

#include "onnxio/core/result.hpp"
#include "onnxio/graph/detail/ordering.hpp"

namespace onnxio {

/// Puts producers before their consumers in every graph and function of `root`, moving a node only to
/// bring it ahead of one that needs it. A cycle is an error, and leaves its graph as it was.
template <Message Root>
Result<void> try_topological_sort(Root& root) {
    Result<void> result;
    const auto sort = [&](auto& body, const detail::FieldPath& path) {
        if (result) {
            result = detail::sort_nodes(body.node, path);
        }
    };
    detail::walk<FunctionProto>(root, sort);
    detail::walk<GraphProto>(root, sort);
    return result;
}

template <Message Root>
void topological_sort(Root& root) {
    try_topological_sort(root).value();
}

}  // namespace onnxio
