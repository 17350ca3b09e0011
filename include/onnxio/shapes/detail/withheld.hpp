#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/visit.hpp"

namespace onnxio::detail::inference {

/// These values and all that they are computed from, in any graph. A runtime checks every node against the
/// declared shapes while it loads a model, even in a branch that never runs. So the shapes that reach a
/// faulty node must stay unwritten, or a model that loaded would load no more.
inline NameTable with_sources(const GraphProto& main, std::vector<String> pending) {
    NameTable found;
    if (pending.empty()) {
        return found;
    }
    std::vector<const NodeProto*> nodes;
    NameMap<std::vector<std::size_t>> sources;
    for_each_node(main, [&](const NodeProto& node) {
        for (const String& name : node.output) {
            sources[name].push_back(nodes.size());
        }
        for_each_subgraph(node, [&](const GraphProto& body) {
            for (const ValueInfoProto& input : body.input) {
                sources[input.name].push_back(nodes.size());
            }
        });
        nodes.push_back(&node);
    });
    while (!pending.empty()) {
        const String name = std::move(pending.back());
        pending.pop_back();
        if (name.empty() || !found.insert(name).second) {
            continue;
        }
        for (const std::size_t source : sources[name]) {
            if (const NodeProto* node = std::exchange(nodes[source], nullptr)) {
                pending.insert(pending.end(), node->input.begin(), node->input.end());
                for_each_subgraph(*node, [&](const GraphProto& body) {
                    for (const ValueInfoProto& output : body.output) {
                        pending.push_back(output.name);
                    }
                });
            }
        }
    }
    return found;
}

}  // namespace onnxio::detail::inference
