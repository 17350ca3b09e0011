#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/visit.hpp"

namespace onnxio::detail {

/// Invents names that nothing else has.
class UniqueNames {
public:
    /// Marks a name as taken; false if it was already.
    bool take(const String& name) {
        const bool is_new = suffixes_.insert(name, 0).second;
        if (is_new) {
            kept_.push_back(name);
        }
        return is_new;
    }

    /// Takes every value name that the graph and its subgraphs mention.
    void take_values(const GraphProto& root) {
        for_each_graph(root, [&](const GraphProto& graph) {
            for_each_definition(graph, [&](const String& name) { take(name); });
            for (const auto* infos : {&graph.output, &graph.value_info}) {
                for (const ValueInfoProto& info : *infos) {
                    take(info.name);
                }
            }
            for (const NodeProto& node : graph.node) {
                for (const String& input : node.input) {
                    take(input);
                }
            }
        });
    }

    /// `stem` if that is free, else the first free one of `stem_1`, `stem_2` and so on.
    String make(const String& stem) {
        String name = stem;
        while (!take(name)) {
            name = concat(stem, '_', ++suffixes_[stem]);
        }
        return name;
    }

private:
    NameMap<std::size_t> suffixes_;  ///< The last one tried, so that a popular stem costs no search.
    std::vector<String> kept_;
};

}  // namespace onnxio::detail
