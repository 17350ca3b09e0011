#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/ordering.hpp"
#include "onnxio/graph/detail/value_names.hpp"
#include "onnxio/graph/detail/weights.hpp"
#include "onnxio/io/detail/external_tensor.hpp"
#include "onnxio/ops/node_view.hpp"
#include "onnxio/passes/cost.hpp"
#include "onnxio/passes/detail/cost/memory.hpp"
#include "onnxio/passes/detail/cost/repeats.hpp"
#include "onnxio/passes/detail/cost/rules.hpp"

namespace onnxio::detail::costs {

inline std::uint64_t stored_bytes(const TensorProto& tensor) {
    return payload_size(tensor);
}

inline std::uint64_t stored_bytes(const SparseTensorProto& tensor) {
    return saturating_add(payload_size(*tensor.values), payload_size(*tensor.indices));
}

inline Dim total_macs(std::span<const ModelCost::Node> nodes) {
    Dim total = 0;
    for (const ModelCost::Node& node : nodes) {
        total = total + node.macs;
    }
    return total;
}

/// Goes through a model without functions as a runtime would, and adds each node to a `ModelCost`.
class Walker {
public:
    Walker(const ModelProto& model, const InferOptions& options, ModelCost& cost)
        : model_(model), catalogue_(options.catalogue), values_(model, options), cost_(cost) {
        for (const ValueInfoProto& input : model.graph->input) {
            for (const TensorShapeProto::Dimension& dim : input.type->tensor_type().shape->dim) {
                input_symbols_.insert(dim.dim_param());
            }
        }
    }

    void run() {
        const Peak peak = walk(*model_.graph, nullptr);
        cost_.peak_activation_bytes = peak.bytes();
        cost_.peak_node = peak.node();
        cost_.findings = values_.findings();
    }

private:
    /// One run of a subgraph, whose nodes lie between two positions of the list.
    struct Body {
        const GraphProto* graph = nullptr;
        std::size_t begin = 0;
        std::size_t end = 0;
        Dim peak{};
        std::vector<String> unsized_values{};
    };

    /// Other symbols are only labels that an exporter gave to sizes which it did not know.
    bool follows_from_inputs(const Dim& dim) const {
        const std::vector<String> symbols = algebra::symbols_in(dim);
        const auto is_of_input = [this](const String& symbol) { return input_symbols_.contains(symbol); };
        return is_told(dim) && std::all_of(symbols.begin(), symbols.end(), is_of_input);
    }

    Peak walk(const GraphProto& graph, Scope* outer) {
        Scope scope{outer};
        for_each_definition(graph,
                            [&](const String& name) { scope.entries[name] = {&values_.in(graph, name)}; });
        for_each_weight(graph, [&](const String& name, const auto& tensor) {
            scope.entries[name] = {&values_.in(graph, name), true, stored_bytes(tensor)};
        });

        const std::vector<std::size_t> order = order_nodes(graph.node).order;
        LiveValues live(order.size());
        for (std::size_t step = 0; step < order.size(); ++step) {
            for_each_read(graph.node[order[step]], [&](const String& name) { live.note_read(name, step); });
        }
        // The inputs and outputs of a subgraph count as those of its node.
        NameTable counted_outside;
        for (const ValueInfoProto& output : graph.output) {
            live.note_read(output.name, order.size());
            if (outer != nullptr) {
                counted_outside.insert(output.name);
            }
        }
        for (std::size_t i = 0; outer == nullptr && i < graph.input.size(); ++i) {
            make_live(graph.input[i].name, scope, live, 0);
        }

        Peak peak;
        peak.add(live.bytes(), {});
        for (std::size_t step = 0; step < order.size(); ++step) {
            const NodeProto& node = graph.node[order[step]];
            const Dim inner_bytes = add_node({node, scope});
            for (const String& output : node.output) {
                if (!output.empty() && !counted_outside.contains(output)) {
                    make_live(output, scope, live, step);
                }
            }
            peak.add(live.bytes() + inner_bytes, name_of(node));
            live.finish(step);
        }
        return peak;
    }

    void make_live(const String& name, Scope& scope, LiveValues& live, std::size_t step) {
        const Entry& entry = scope.entries[name];
        const Dim bytes = entry.is_constant ? Dim(0) : bytes_of(entry.value->type);
        if (follows_from_inputs(bytes)) {
            live.add(name, bytes, step);
        } else {
            cost_.unsized_values.push_back(name);
        }
    }

    static const String& name_of(const NodeProto& node) noexcept {
        return node.name.empty() && !node.output.empty() ? node.output.front() : node.name;
    }

    /// Returns the peak of its subgraphs.
    Dim add_node(const Site& at) {
        const ops::NodeView view(at.node, find_opset(model_, at.node.domain).value_or(0), catalogue_);
        ModelCost::Node cost{name_of(at.node), canonical_domain(at.node.domain), at.node.op_type};
        count_products(at, view, cost);

        std::vector<Body> bodies;
        for_each_subgraph(at.node, [&](const GraphProto& graph) {
            const std::size_t begin = cost_.nodes.size();
            std::vector<String> outside = std::exchange(cost_.unsized_values, {});
            const Dim peak = walk(graph, &at.scope).bytes();
            bodies.push_back({&graph, begin, cost_.nodes.size(), peak,
                              std::exchange(cost_.unsized_values, std::move(outside))});
        });
        const bool is_foreseeable =
            bodies.empty() && view.signature() != nullptr && !view.is(ops::Trait::random);
        cost.parameter_bytes = claim_weights(at, is_foreseeable);
        const bool is_branch = is_op(at.node, "If") && bodies.size() == 2;
        Dim peak =
            is_branch ? choose_branch(at, bodies, cost) : repeat_bodies(at, view.opset(), bodies, cost);
        cost_.nodes.push_back(std::move(cost));
        return peak;
    }

    void count_products(const Site& at, const ops::NodeView& view, ModelCost::Node& cost) const {
        const Rule* rule = find_rule(at.node);
        if (rule == nullptr) {
            cost.uncounted = view.signature() == nullptr ? "the operator is unknown" : "";
        } else if (rule->macs == nullptr) {
            cost.uncounted = "there is no formula for the operator";
        } else if (const Dim macs = rule->macs(at); follows_from_inputs(macs) && !macs.is_negative()) {
            cost.macs = macs;
        } else if (is_op(at.node, "Einsum") && at.node.input.size() > 2) {
            cost.uncounted = "the runtime chooses the order of its products";
        } else {
            cost.uncounted = "its sizes are not known";
        }
    }

    /// A node that reads only constants hands their bytes on to the first reader of its result.
    static std::uint64_t claim_weights(const Site& at, bool is_foreseeable) {
        std::uint64_t bytes = 0;
        for_each_weight(at.node, [&](const String&, const auto& tensor) {
            bytes = saturating_add(bytes, stored_bytes(tensor));
        });
        bool is_constant = is_foreseeable && !at.node.output.empty();
        for (const String& input : at.node.input) {
            Entry* entry = input.empty() ? nullptr : at.scope.find(input);
            is_constant = is_constant && (input.empty() || (entry != nullptr && entry->is_constant));
            bytes = saturating_add(bytes, entry != nullptr ? std::exchange(entry->unclaimed_bytes, 0U) : 0U);
        }
        for (std::size_t i = 0; is_constant && i < at.node.output.size(); ++i) {
            Entry& entry = at.scope.entries[at.node.output[i]];
            entry.is_constant = true;
            entry.unclaimed_bytes = std::exchange(bytes, 0U);
        }
        return bytes;
    }

    std::span<ModelCost::Node> nodes_of(const Body& body) noexcept {
        return std::span(cost_.nodes).subspan(body.begin, body.end - body.begin);
    }

    void multiply(const Body& body, const Dim& runs) {
        for (ModelCost::Node& node : nodes_of(body)) {
            node.macs = runs == 0 || node.macs == 0 ? Dim(0) : node.macs * runs;
        }
    }

    /// For a body that may run.
    Dim take_peak(const Body& body) {
        cost_.unsized_values.insert(cost_.unsized_values.end(), body.unsized_values.begin(),
                                    body.unsized_values.end());
        return body.peak;
    }

    /// The branch that is proved to run counts, or else the costlier one.
    Dim choose_branch(const Site& at, const std::vector<Body>& bodies, ModelCost::Node& cost) {
        const bool starts_with_then = bodies[0].graph == &*at.attribute("then_branch").g;
        const Body& then = bodies[starts_with_then ? 0 : 1];
        const Body& otherwise = bodies[starts_with_then ? 1 : 0];
        if (const Dim condition = scalar_of(at.input(0)); condition.is_number()) {
            const Body& skipped = condition == 0 ? then : otherwise;
            multiply(skipped, 0);
            for (ModelCost::Node& node : nodes_of(skipped)) {
                node.uncounted.clear();
            }
            return take_peak(condition == 0 ? otherwise : then);
        }
        const Dim then_macs = total_macs(nodes_of(then));
        const Dim else_macs = total_macs(nodes_of(otherwise));
        const bool takes_else = is_at_least(else_macs, then_macs);
        multiply(takes_else ? then : otherwise, 0);
        if (!takes_else && !is_at_least(then_macs, else_macs)) {
            cost.uncounted = "only then_branch was counted, but else_branch may cost more";
        }
        const Dim then_peak = take_peak(then);
        return maximum(then_peak, take_peak(otherwise));
    }

    Dim repeat_bodies(const Site& at, std::int64_t opset, const std::vector<Body>& bodies,
                      ModelCost::Node& cost) {
        Dim peak = 0;
        for (const Body& body : bodies) {
            if (const Dim runs = repeats(at, *body.graph, values_, opset); follows_from_inputs(runs)) {
                multiply(body, runs);
            } else if (total_macs(nodes_of(body)) != 0) {
                cost.uncounted = "the number of iterations is not known, so only one was counted";
            }
            peak = maximum(peak, take_peak(body));
        }
        return peak;
    }

    const ModelProto& model_;
    const ops::Catalogue& catalogue_;
    InferredValues values_;
    NameTable input_symbols_;
    ModelCost& cost_;
};

}  // namespace onnxio::detail::costs
