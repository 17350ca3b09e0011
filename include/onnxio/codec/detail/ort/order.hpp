#pragma once

#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "onnxio/schema/graph.hpp"

namespace onnxio::detail::ort_file {

struct StoredNode {
    NodeProto node;
    std::vector<String> reads;  ///< Its inputs, and the outer values that its subgraphs use.
};

/// The file lists nodes in the order in which the optimizer made them. This moves each producer ahead of its
/// first reader, and keeps the order otherwise.
inline std::vector<NodeProto> in_running_order(std::vector<StoredNode> stored) {
    std::unordered_map<std::string_view, std::size_t> producers;
    for (std::size_t i = 0; i < stored.size(); ++i) {
        for (const String& output : stored[i].node.output) {
            producers.emplace(output, i);
        }
    }
    producers.erase("");

    struct Visit {
        std::size_t node;
        std::size_t next_read = 0;
    };
    std::vector<NodeProto> ordered;
    ordered.reserve(stored.size());
    std::vector<bool> is_seen(stored.size());
    std::vector<Visit> path;
    const auto enter = [&](std::size_t node) {
        if (!is_seen[node]) {
            is_seen[node] = true;
            path.push_back({node});
        }
    };
    for (std::size_t first = 0; first < stored.size(); ++first) {
        for (enter(first); !path.empty();) {
            StoredNode& current = stored[path.back().node];
            if (path.back().next_read == current.reads.size()) {
                ordered.push_back(std::move(current.node));
                path.pop_back();
            } else if (const auto found = producers.find(current.reads[path.back().next_read++]);
                       found != producers.end()) {
                enter(found->second);
            }
        }
    }
    return ordered;
}

}  // namespace onnxio::detail::ort_file
