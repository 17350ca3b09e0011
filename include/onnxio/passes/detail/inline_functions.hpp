#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/graph/detail/footprint.hpp"
#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/passes/detail/call_body.hpp"
#include "onnxio/passes/inline_functions.hpp"

namespace onnxio::detail {

class Inliner {
public:
    Inliner(const ModelProto& model, const InlineOptions& options)
        : functions_(model.functions),
          options_(options),
          table_(model.functions),
          budget_(options.limits, footprint_of(model).stored),
          is_used_(model.functions.size()) {}

    /// Finds what a call of each function costs, and refuses recursion.
    Result<void> measure_functions() {
        const Dependencies calls = calls_among(functions_, table_);
        const Ordering ordering = order_by(calls);
        if (!ordering.cycles.empty()) {
            const std::vector<std::size_t>& cycle = ordering.cycles.front();
            return Error(ErrorKind::invalid_model, recursion_text(functions_, cycle),
                         {.path = concat("functions[", cycle.front(), ']')});
        }
        costs_.resize(functions_.size());
        for (const std::size_t function : ordering.order) {
            Cost& cost = costs_[function];
            cost.own = cost.with_callees = footprint_of(functions_[function]).cost();
            for (const std::size_t callee : calls.of(function)) {
                cost.with_callees = saturating_add(cost.with_callees, costs_[callee].with_callees);
            }
        }
        return {};
    }

    /// The nodes wait on a stack, so nothing recurses. A call is expanded before those in its subgraphs.
    Result<void> inline_calls(ir::Graph& graph) {
        for (const ir::Block* block : graph.blocks()) {
            if (block->owner() == nullptr) {
                add_pending(block->nodes(), block == &graph.main_block() ? 1 : 2);
            }
        }
        Result<void> result;
        while (result && !pending_.empty()) {
            const Pending next = pending_.back();
            pending_.pop_back();
            if (next.node->is_removed()) {
                continue;
            }
            if (const std::optional<std::size_t> callee = table_.find(next.node->proto())) {
                result = expand(graph, *next.node, *callee, next.depth);
                continue;
            }
            for (const ir::Block* inner : next.node->blocks()) {
                add_pending(inner->nodes(), next.depth + 3);
            }
        }
        return result;
    }

    /// Adds what the inlined bodies import and the model does not.
    void merge_imports(std::vector<OperatorSetIdProto>& imports) const {
        NameMap<std::int64_t> versions = imported_versions(imports);
        for (std::size_t i = 0; i < functions_.size(); ++i) {
            if (!is_used_[i]) {
                continue;
            }
            for (const OperatorSetIdProto& opset : functions_[i].opset_import) {
                const auto [version, is_new] = versions.insert(canonical_domain(opset.domain), opset.version);
                if (is_new) {
                    imports.push_back(opset);
                } else if (*version != opset.version) {
                    options_.log.warning(concat("function ", quote(functions_[i].name), " imports version ",
                                                opset.version.value(), " of domain ", quote(opset.domain),
                                                ", and is inlined under version ", *version));
                }
            }
        }
    }

private:
    struct Cost {
        std::uint64_t own = 0;
        std::uint64_t with_callees = 0;
    };

    struct Pending {
        ir::Node* node;
        std::size_t depth;  ///< Of its graph, in levels of messages.
    };

    void add_pending(const std::vector<ir::Node*>& nodes, std::size_t depth) {
        for (std::size_t i = nodes.size(); i-- > 0;) {
            pending_.push_back({nodes[i], depth});
        }
    }

    Result<void> expand(ir::Graph& graph, ir::Node& call, std::size_t callee, std::size_t depth) {
        const FunctionProto& function = functions_[callee];
        const auto refuse = [&](const std::string& cause) {
            return Error(ErrorKind::invalid_model,
                         concat("cannot inline the ", node_text(call.proto()), ": ", cause));
        };
        if (call.inputs().size() > function.input.size() || call.outputs().size() > function.output.size()) {
            return refuse(concat("its function has only ", counted(function.input.size(), "input"), " and ",
                                 counted(function.output.size(), "output")));
        }
        is_used_[callee] = true;
        std::optional<CallBody> body;
        if (costs_[callee].with_callees <= budget_.left() && budget_.take(costs_[callee].own)) {
            body = body_for(call, function, budget_);
        }
        if (!body) {
            return refuse(budget_.exceeded());
        }
        for (const NodeProto& node : body->graph.node) {
            if (depth + 1 + footprint_of(node).depth > options_.limits.max_depth) {
                return refuse(too_deep(options_.limits));
            }
        }
        const std::vector<ir::Node*> added = splice(graph, call, *std::move(body), function.name + "_");
        add_pending(added, depth);
        return charge_names(added) ? Result<void>() : refuse(budget_.exceeded());
    }

    /// Gives the new nodes.
    static std::vector<ir::Node*> splice(ir::Graph& graph, ir::Node& call, CallBody body,
                                         const std::string& prefix) {
        ir::Patch patch(call);
        std::vector<ir::Value*> results = patch.add_body(std::move(body.graph), body.inputs, prefix);
        // An output that is also an input, or an earlier output, needs a node to bear its name.
        std::unordered_set<const ir::Value*> named(body.inputs.begin(), body.inputs.end());
        for (std::size_t i = 0; i < call.outputs().size(); ++i) {
            if (call.output(i) == nullptr) {
                continue;
            }
            if (!named.insert(results[i]).second) {
                results[i] = &patch.add("Identity", {results[i]});
            }
            patch.replace(*call.output(i), *results[i]);
        }
        const std::vector<ir::Node*> added = patch.nodes();
        graph.commit(patch.remove(call));
        // A patch's own nodes go on reading the old outputs, which they do where a call is its own input.
        for (std::size_t i = 0; i < call.outputs().size() && !call.is_removed(); ++i) {
            while (call.output(i) != nullptr && !call.output(i)->uses().empty()) {
                const ir::Use use = call.output(i)->uses().back();
                std::vector<ir::Value*> inputs = use.node->inputs();
                inputs[use.index] = results[i];
                graph.set_inputs(*use.node, std::move(inputs));
            }
        }
        graph.remove(call);
        return added;
    }

    /// The caller's names are shared in memory, but saved in full wherever the body reads them.
    bool charge_names(const std::vector<ir::Node*>& nodes) {
        bool fits = true;
        for (const ir::Node* node : nodes) {
            for (const auto* values : {&node->inputs(), &node->outputs()}) {
                for (const ir::Value* value : *values) {
                    fits = fits && (value == nullptr || budget_.take(value->name().size()));
                }
            }
            for (const ir::Block* inner : node->blocks()) {
                fits = fits && charge_names(inner->nodes()) && charge_names({&inner->exit()});
            }
        }
        return fits;
    }

    const std::vector<FunctionProto>& functions_;
    const InlineOptions& options_;
    FunctionTable table_;
    Budget budget_;
    std::vector<Cost> costs_;
    std::vector<bool> is_used_;
    std::vector<Pending> pending_;
};

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API Result<void> try_inline_functions(ModelProto& model, const InlineOptions& options) {
    if (model.functions.empty()) {
        return {};
    }
    detail::Inliner inliner(model, options);
    if (Result<void> result = inliner.measure_functions(); !result) {
        return result;
    }
    ModelProto copy = model;
    copy.functions.clear();
    ir::Graph graph(std::move(copy));
    if (Result<void> result = inliner.inline_calls(graph); !result) {
        return result;
    }
    inliner.merge_imports(graph.model().opset_import);
    model = graph.finish();
    return {};
}

}  // namespace onnxio
