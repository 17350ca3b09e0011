#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/graph/detail/value_names.hpp"

// Which nodes of a drawing share a box.
namespace onnxio::detail {

/// The first `depth` parts of the path that leads to the node, or nothing if it has fewer. That path is
/// its name, but PyTorch's dynamo exporter keeps it in the metadata, with a class after each part.
inline std::string scope_of(const NodeProto& node, std::size_t depth) {
    std::string_view path = node.name;
    bool has_classes = false;
    for (const StringStringEntryProto& entry : node.metadata_props) {
        if (entry.key == "namespace" && node.name.view().find('/') == std::string_view::npos) {
            path = entry.value;
            has_classes = true;
        }
    }
    std::string scope;
    while (depth > 0 && path.find('/') != std::string_view::npos) {
        std::string_view part = take_until(path, "/");
        part = has_classes ? part.substr(0, part.find(": ")) : part;
        if (!part.empty()) {
            scope += concat(scope.empty() ? "" : "/", part);
            --depth;
        }
    }
    return depth == 0 ? scope : "";
}

/// The scope of each node. Exporters leave some helper nodes without any path, and such a node joins its
/// readers if they all have one scope.
inline std::vector<String> scopes_of(const std::vector<NodeProto>& nodes, std::size_t depth) {
    struct Agreement {
        const String* scope = nullptr;  ///< Empty once two differ.

        void add(const String& other) noexcept {
            scope = scope == nullptr || *scope == other ? &other : &empty_value<String>();
        }
    };
    std::vector<String> scopes(nodes.size());
    NameMap<Agreement> readers;
    for (std::size_t i = nodes.size(); depth != 0 && i-- > 0;) {
        const NodeProto& node = nodes[i];
        Agreement of_outputs;
        for (const String& output : node.output) {
            if (const Agreement* found = readers.find(output)) {
                of_outputs.add(*found->scope);
            }
        }
        const bool has_path =
            node.name.view().find('/') != std::string_view::npos || !scope_of(node, 1).empty();
        scopes[i] =
            has_path || of_outputs.scope == nullptr ? String(scope_of(node, depth)) : *of_outputs.scope;
        for_each_read(node, [&](const String& name) { readers[name].add(scopes[i]); });
    }
    return scopes;
}

}  // namespace onnxio::detail
