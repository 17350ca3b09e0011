#pragma once

#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/graph/detail/symbols.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/graph/dot.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/mobile/draw.hpp"
#include "onnxio/mobile/explain.hpp"
#include "onnxio/mobile/report.hpp"
#include "onnxio/tensor/type_text.hpp"

// A report in words and as a drawing.
namespace onnxio::detail::partitioning {

/// The nodes by the numbers that partitions give them.
inline std::vector<const NodeProto*> numbered_nodes(const mobile::Report& report) {
    std::vector<const NodeProto*> nodes;
    for_each_node(*report.model.graph, [&](const NodeProto& node) { nodes.push_back(&node); });
    return nodes;
}

/// "17 of 46 nodes (37.0%) in 3 partitions of 5, 4, 8".
inline std::string coverage_text(const mobile::Report& report, const mobile::Assessment& assessment) {
    std::vector<std::size_t> sizes;
    for (const mobile::Partition& partition : assessment.partitions) {
        sizes.push_back(partition.size());
    }
    const long tenths = std::lround(assessment.percent * 10);
    const std::string share = concat(assessment.supported, " of ", counted(report.nodes, "node"), " (",
                                     tenths / 10, '.', tenths % 10, "%)");
    return sizes.empty()
               ? share
               : concat(share, " in ", counted(sizes.size(), "partition"), " of ", join(sizes, ", "));
}

/// Advice is likely to be pasted into a shell, where a name from a model has to stay text.
inline std::string shell_word(std::string_view name) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_.:/";
    if (to_lower(name).find_first_not_of(plain) == name.npos) {
        return std::string(name);
    }
    std::string word = "'";
    for (const char letter : name) {
        word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return word + '\'';
}

/// `--dim` for each symbol, and `--input-shape` for an input with a dimension that has none.
inline std::string fixing_options(const std::vector<ValueInfoProto>& inputs) {
    std::string options;
    NameTable symbols;
    for (const ValueInfoProto& input : inputs) {
        bool has_unnamed = false;
        for (const TensorShapeProto::Dimension& dim : input.type->tensor_type().shape->dim) {
            has_unnamed = has_unnamed || (dim.dim_value() <= 0 && !is_symbol(dim));
            if (is_symbol(dim) && symbols.insert(dim.dim_param()).second) {
                options += concat(" --dim ", shell_word(dim.dim_param()), "=N");
            }
        }
        options += has_unnamed ? concat(" --input-shape ", shell_word(input.name), "=N,...") : "";
    }
    return options;
}

class Explainer {
public:
    Explainer(const mobile::Report& report, const Log& log)
        : report_(report), log_(log), nodes_(numbered_nodes(report)) {}

    void explain() const {
        std::string overview = concat("The model has ", counted(report_.nodes, "node"));
        if (report_.subgraphs != 0) {
            overview += concat(", ", report_.nodes_in_subgraphs, " of them in ",
                               counted(report_.subgraphs, "subgraph"));
        }
        say(overview, '.');
        for (const ValueInfoProto& input : report_.dynamic_inputs) {
            say("Input ", quote(input.name), " is dynamic: ", to_string(*input.type));
        }
        for (const mobile::ProviderReport& provider : report_.providers) {
            say("");
            explain_provider(provider);
        }
    }

private:
    template <class... Parts>
    void say(const Parts&... parts) const {
        log_.info(printable(concat(parts...)));
    }

    void explain_provider(const mobile::ProviderReport& provider) const {
        const mobile::Assessment& as_is = provider.as_is;
        explain_assessment(provider.name, as_is);
        if (!as_is.caveats.empty()) {
            say("  Conditions that were not checked:");
        }
        for (const auto& [op, caveat] : as_is.caveats) {
            say("    ", op, ": ", caveat);
        }
        if (as_is.assumed_fixed != 0) {
            log_.warning(printable(concat(
                provider.name, ": an input of unknown rank was counted as fixed for ",
                counted(as_is.assumed_fixed, "supported node"), ", so the result may be too hopeful")));
        }
        if (provider.fixed) {
            explain_assessment(provider.name + " with fixed input shapes", *provider.fixed);
            const std::string options = fixing_options(report_.dynamic_inputs);
            if (provider.fixed->verdict > as_is.verdict && !options.empty()) {
                say("  To fix the shapes: onnxio simplify IN OUT", options);
            }
        }
    }

    void explain_assessment(std::string_view title, const mobile::Assessment& assessment) const {
        say(title, ": ", to_string(assessment.verdict), ", as ", assessment.reason, '.');
        say("  Supported: ", coverage_text(report_, assessment));
        for (std::size_t i = 0; i < assessment.partitions.size() && log_.accepts(LogLevel::debug); ++i) {
            log_.debug(concat("    Partition ", i + 1, ':'));
            for (const std::size_t number : assessment.partitions[i]) {
                log_.debug(concat("      ", node_text(*nodes_.at(number))));
            }
        }
        explain_refusals(assessment);
        explain_replacements(assessment);
    }

    void explain_refusals(const mobile::Assessment& assessment) const {
        std::vector<std::string> operators;
        for (const auto& [op, count] : assessment.unsupported_operators) {
            operators.push_back(concat(op, " (", count, ')'));
        }
        if (!operators.empty()) {
            say("  Unsupported operators: ", join(operators, ", "));
        }
        if (assessment.refused_for_shape != 0) {
            say("  Refused for a dynamic shape: ", counted(assessment.refused_for_shape, "node"));
        }
        if (assessment.refused_for_rank != 0) {
            say("  Refused for too high a rank: ", counted(assessment.refused_for_rank, "node"));
        }
    }

    void explain_replacements(const mobile::Assessment& assessment) const {
        constexpr std::size_t most_shown = 3;
        std::size_t shown = 0;
        for (const mobile::Replacement& replacement : assessment.replacements) {
            if (replacement.supported > assessment.supported) {
                log_.write(shown++ < most_shown ? LogLevel::info : LogLevel::debug,
                           printable(concat("  Replacing ", replacement.op, " would give ",
                                            counted(replacement.supported, "node"), " in ",
                                            counted(replacement.partitions, "partition"), ": ",
                                            to_string(replacement.verdict))));
            }
        }
    }

    const mobile::Report& report_;
    const Log& log_;
    std::vector<const NodeProto*> nodes_;
};

}  // namespace onnxio::detail::partitioning

namespace onnxio::mobile {

ONNXIO_API void explain(const Report& report, const Log& log) {
    detail::partitioning::Explainer(report, log).explain();
}

ONNXIO_API std::string to_dot(const Report& report, const ProviderReport& provider) {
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
    return onnxio::to_dot(report.model, {.title = title, .node_color = color_of, .quick_when_large = true});
}

}  // namespace onnxio::mobile
