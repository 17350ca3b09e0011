#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "onnxio/graph/sort.hpp"
#include "onnxio/shapes/detail/engine.hpp"
#include "onnxio/shapes/infer.hpp"

namespace onnxio {

ONNXIO_API std::vector<Finding> infer_shapes(ModelProto& model, const InferOptions& options) {
    using detail::inference::Engine;
    if (!model.graph.has_value()) {
        return {};
    }
    detail::inference::RuleTable own_rules;
    for (const shapes::Rule& rule : options.rules) {
        if (rule.infer) {
            own_rules.add(detail::canonical_domain(rule.domain), rule.op_type, rule.infer);
        }
    }
    std::optional<Engine> engine(std::in_place, model, own_rules, options.catalogue);
    engine->run({});
    if (engine->met_undefined() || engine->ambiguous().size() != 0) {
        // Runtimes accept nodes out of order and some names defined twice. The rare model with either
        // pays with a second run.
        detail::NameTable ambiguous = engine->ambiguous();
        engine.emplace(model, own_rules, options.catalogue, std::move(ambiguous))
            .run(detail::order_nodes(model.graph->node).order);
    }
    for (const Engine::Annotation& result : engine->results()) {
        // The engine saw the caller's model as const.
        auto& graph = const_cast<GraphProto&>(*result.graph);
        if (result.graph != &*model.graph) {
            detail::inference::refine_all(graph.input, result.slot_list);
        }
        detail::inference::annotate(graph, result.slot_list);
    }
    return engine->findings();
}

}  // namespace onnxio
