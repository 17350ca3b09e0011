#pragma once

#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/dot.hpp"
#include "onnxio/mobile/explain.hpp"

namespace onnxio::mobile {

/// The analysed model for Graphviz, with a colour for each partition that `provider`, one of the report's,
/// makes of it as it is. Nodes that stay on the CPU are grey.
inline std::string to_dot(const Report& report, const ProviderReport& provider) {
    using namespace detail::partitioning;
    constexpr std::string_view palette[] = {"#a8dba8", "#a6cdf2", "#f9d183", "#dbb4e8",
                                            "#f5a9a0", "#9fe0dc", "#e6e68c", "#d9bfa3"};
    const std::vector<const NodeProto*> nodes = numbered_nodes(report);
    const Assessment& assessment = provider.as_is;
    std::map<const NodeProto*, std::string_view> colors;
    for (std::size_t i = 0; i < assessment.partitions.size(); ++i) {
        for (const std::size_t number : assessment.partitions[i]) {
            colors[nodes.at(number)] = palette[i % std::size(palette)];
        }
    }
    const std::string title = detail::concat(provider.name, ": ", to_string(assessment.verdict), ", ",
                                             coverage_text(report, assessment));
    const auto color_of = [&](const NodeProto& node) { return std::string(colors[&node]); };
    return onnxio::to_dot(report.model, {.title = title, .node_color = color_of});
}

}  // namespace onnxio::mobile
