#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/sort.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"
#include "onnxio/shapes/detail/annotator.hpp"
#include "onnxio/shapes/detail/engine.hpp"
#include "onnxio/shapes/detail/withheld.hpp"
#include "onnxio/shapes/infer.hpp"

namespace onnxio::detail::inference {

struct Inferred {
    const GraphProto* main = nullptr;
    std::vector<Annotation> graphs{};
    std::vector<String> suspects{};
    std::vector<Finding> findings{};
};

inline Inferred infer_model(const ModelProto& model, const InferOptions& options, bool keeps_expressions) {
    if (!model.graph.has_value()) {
        return {};
    }
    RuleTable own_rules;
    for (const shapes::Rule& rule : options.rules) {
        if (rule.infer) {
            own_rules.add(canonical_domain(rule.domain), rule.op_type, rule.infer);
        }
    }
    std::optional<Engine> engine(std::in_place, model, own_rules, options.catalogue, keeps_expressions);
    engine->run({});
    if (engine->met_undefined() || engine->ambiguous().size() != 0) {
        // Runtimes accept nodes out of order and some names defined twice. The rare model with either
        // pays with a second run.
        NameTable ambiguous = engine->ambiguous();
        engine.emplace(model, own_rules, options.catalogue, keeps_expressions, std::move(ambiguous))
            .run(order_nodes(model.graph->node).order);
    }
    return {&*model.graph, std::move(engine->results()), engine->suspects(), engine->findings()};
}

/// What `is_for_runtimes` gets nothing that could keep them from loading it.
inline std::vector<Finding> annotate(ModelProto& model, const InferOptions& options, bool is_for_runtimes) {
    Inferred inferred = infer_model(model, options, options.expressions);
    const Annotator annotator(*model.graph, options.expressions,
                              is_for_runtimes ? with_sources(*model.graph, inferred.suspects) : NameTable());
    for (const Annotation& result : inferred.graphs) {
        if (result.is_reachable || !is_for_runtimes) {
            // The engine saw the caller's model as const.
            annotator.annotate(const_cast<GraphProto&>(*result.graph), result.entries);
        }
    }
    return std::move(inferred.findings);
}

ONNXIO_API std::vector<Finding> annotate_fully(ModelProto& model, const InferOptions& options) {
    return annotate(model, options, false);
}

ONNXIO_API NameTable withheld_values(const ModelProto& model) {
    return with_sources(*model.graph, infer_model(model, {}, false).suspects);
}

inline bool lies_before(const Annotation& annotation, const GraphProto* graph) noexcept {
    return std::less()(annotation.graph, graph);
}

}  // namespace onnxio::detail::inference

namespace onnxio {

ONNXIO_API std::vector<Finding> infer_shapes(ModelProto& model, const InferOptions& options) {
    return detail::inference::annotate(model, options, true);
}

ONNXIO_API InferredValues::InferredValues(const ModelProto& model, const InferOptions& options) {
    detail::inference::Inferred inferred = detail::inference::infer_model(model, options, true);
    std::sort(inferred.graphs.begin(), inferred.graphs.end(),
              [](const auto& a, const auto& b) { return detail::inference::lies_before(a, b.graph); });
    inferred_ = std::make_shared<const detail::inference::Inferred>(std::move(inferred));
}

ONNXIO_API const shapes::Value& InferredValues::operator[](std::string_view name) const noexcept {
    return inferred_->main != nullptr ? in(*inferred_->main, name) : detail::empty_value<shapes::Value>();
}

ONNXIO_API const shapes::Value& InferredValues::in(const GraphProto& graph,
                                                   std::string_view name) const noexcept {
    using detail::inference::Slot;
    const auto& graphs = inferred_->graphs;
    const auto found = std::lower_bound(graphs.begin(), graphs.end(), &graph, detail::inference::lies_before);
    const Slot* slot = found != graphs.end() && found->graph == &graph ? found->entries.find(name) : nullptr;
    return slot != nullptr && slot->state == Slot::State::defined ? slot->value
                                                                  : detail::empty_value<shapes::Value>();
}

ONNXIO_API const std::vector<Finding>& InferredValues::findings() const noexcept {
    return inferred_->findings;
}

}  // namespace onnxio
