#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/mobile/analyze.hpp"
#include "onnxio/mobile/detail/assess.hpp"
#include "onnxio/mobile/detail/trial.hpp"
#include "onnxio/passes/detail/simplify/clean_up.hpp"
#include "onnxio/passes/inline_functions.hpp"
#include "onnxio/passes/simplify.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"

namespace onnxio::mobile {

ONNXIO_API Result<Report> try_analyze(ModelProto model, const Options& options) {
    using namespace detail::partitioning;
    if (!model.graph.has_value()) {
        return Error(ErrorKind::invalid_model, "the model has no graph");
    }
    if (!options.skip_simplify) {
        if (const Result<void> inlined = try_inline_functions(model, {.log = options.log}); !inlined) {
            options.log.warning(detail::concat("functions count as operators: ", inlined.error().what()));
        }
    }
    if (const Result<void> sorted = try_topological_sort(model); !sorted) {
        return sorted.error();
    }
    if (!options.skip_simplify) {
        using detail::simplifying::Aim;
        detail::simplifying::clean_up_like_runtime(
            model, options.skip_weights ? Aim::counting : Aim::mirroring, options.log);
    }
    if (!options.skip_inference) {
        for (const Finding& finding : detail::inference::annotate_fully(model)) {
            options.log.warning(detail::printable(detail::concat(finding.path, ": ", finding.message)));
        }
    }

    const Outline outline = OutlineMaker().make(*model.graph);
    Report report{.nodes = outline.nodes,
                  .subgraphs = outline.graphs.size() - 1,
                  .nodes_in_subgraphs = outline.nodes - model.graph->node.size()};
    for (const ValueInfoProto& input : model.graph->input) {
        if (!is_fixed(*input.type)) {
            report.dynamic_inputs.push_back(input);
        }
    }
    std::optional<Outline> trial;
    bool may_try = !options.skip_inference;
    for (const Provider& provider :
         options.providers.empty() ? default_providers(options.rules) : options.providers) {
        const auto assess = [&](Shapes shapes) {
            return Assessor(outline, provider, options.rules, shapes).assess();
        };
        ProviderReport result{provider.name, assess(Shapes::as_declared)};
        if (result.as_is.verdict != Verdict::yes && !report.dynamic_inputs.empty()) {
            result.fixed = assess(Shapes::ignored);
        }
        // Ignoring shapes may promise more than fixing the inputs gives.
        const bool is_promising = result.verdict() > result.as_is.verdict;
        if (is_promising && std::exchange(may_try, false)) {
            trial = outline_with_fixed_inputs(model);
        }
        if (is_promising && trial) {
            Assessment tried = Assessor(*trial, provider, options.rules, Shapes::as_declared).assess();
            if (tried.verdict < result.verdict()) {
                result.fixed = std::move(tried);
            }
        }
        report.providers.push_back(std::move(result));
    }
    report.model = std::move(model);
    return report;
}

}  // namespace onnxio::mobile
