#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/graph/detail/footprint.hpp"
#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/passes/inline_functions.hpp"

namespace onnxio::detail {

/// What all the calls of one model share.
struct InlineState {
    Budget budget;
    bool is_spent = false;
    UniqueNames value_names{};
    UniqueNames node_names{};

    bool charge(std::uint64_t bytes) noexcept {
        is_spent = is_spent || !budget.take(bytes);
        return !is_spent;
    }
};

/// Copies a function's body for one call: with the caller's values and attributes, and new names.
class CallExpander {
public:
    CallExpander(const NodeProto& call, const FunctionProto& function, InlineState& state)
        : call_(call), function_(function), state_(state) {
        for (const AttributeProto& attribute : call.attribute) {
            arguments_.insert(attribute.name, {&attribute, true});
        }
        for (const AttributeProto& attribute : function.attribute_proto) {
            arguments_.insert(attribute.name, {&attribute, false});
        }
    }

    /// Adds the declarations of the body's inner values to `value_info`.
    std::vector<NodeProto> expand(std::vector<ValueInfoProto>& value_info) {
        Scope scope;
        const std::vector<NodeProto> copies = bind(scope);
        for (const ValueInfoProto& info : function_.value_info) {
            if (!scope.names.contains(info.name)) {
                value_info.push_back(info);
                rename(value_info.back().name, scope);
            }
        }
        std::vector<NodeProto> nodes = function_.node;
        for (NodeProto& node : nodes) {
            rewrite(node, scope);
        }
        for (const NodeProto& copy : copies) {
            nodes.push_back(copy);
        }
        return nodes;
    }

private:
    struct Argument {
        const AttributeProto* attribute;
        bool is_callers;
    };

    struct Scope {
        Scope* outer = nullptr;
        bool is_callers = false;  ///< In a graph that the caller passed, whose outer names are final.
        NameMap<String> names{};
        std::vector<String> keys{};  ///< Keeps alive the old names, which `names` only views.

        void set(const String& old_name, String new_name) {
            keys.push_back(old_name);
            names.insert(old_name, std::move(new_name));
        }
    };

    /// Returns an `Identity` for each output that is also an input or an earlier output.
    std::vector<NodeProto> bind(Scope& scope) const {
        for (std::size_t i = 0; i < function_.input.size(); ++i) {
            scope.set(function_.input[i], i < call_.input.size() ? call_.input[i] : String(""));
        }
        std::vector<NodeProto> copies;
        for (std::size_t i = 0; i < call_.output.size(); ++i) {
            if (call_.output[i].empty()) {
                continue;
            }
            if (const String* bound = scope.names.find(function_.output[i])) {
                copies.push_back(make_node("Identity", {*bound}, {call_.output[i]}));
                state_.charge(bound->size());
            } else {
                scope.set(function_.output[i], call_.output[i]);
            }
        }
        return copies;
    }

    /// The stem is cut short, because names passed down from call to call would grow at each.
    String invent(UniqueNames& names, std::string_view old_name) {
        constexpr std::size_t longest = 200;
        constexpr std::size_t overhead = 96;
        const bool is_short = function_.name.size() + old_name.size() < longest;
        const String name = names.make(is_short ? concat(function_.name, '_', old_name) : "inlined");
        state_.charge(name.size() + overhead);
        return name;
    }

    void rename(String& name, Scope& scope) {
        if (name.empty()) {
            return;
        }
        if (const String* bound = scope.names.find(name)) {
            name = *bound;
            state_.charge(name.size());  // shared in memory, but saved in full
        } else if (scope.outer != nullptr) {
            rename(name, *scope.outer);
        } else if (!scope.is_callers) {
            const String old_name = std::exchange(name, invent(state_.value_names, name));
            scope.set(old_name, name);
        }
    }

    void rewrite(NodeProto& node, Scope& scope) {
        for (auto* names : {&node.input, &node.output}) {
            for (String& name : *names) {
                rename(name, scope);
            }
        }
        for (NodeDeviceConfigurationProto& configuration : node.device_configurations) {
            for (ShardingSpecProto& sharding : configuration.sharding_spec) {
                rename(sharding.tensor_name, scope);
            }
        }
        if (!node.name.empty()) {
            node.name = invent(state_.node_names, node.name);
        }
        std::vector<AttributeProto> attributes = std::exchange(node.attribute, {});
        for (AttributeProto& attribute : attributes) {
            if (attribute.ref_attr_name.empty() || is_substituting_) {
                rewrite(node.attribute.emplace_back(std::move(attribute)), scope);
            } else {
                substitute(attribute, node, scope);
            }
        }
    }

    /// An attribute that neither the caller nor a default gives is left out.
    void substitute(const AttributeProto& reference, NodeProto& node, Scope& scope) {
        const Argument* argument = arguments_.find(reference.ref_attr_name);
        if (argument == nullptr || !state_.charge(footprint_of(*argument->attribute).cost())) {
            return;
        }
        AttributeProto& attribute = node.attribute.emplace_back(*argument->attribute);
        attribute.name = reference.name;
        Scope callers{.is_callers = true};
        is_substituting_ = true;
        rewrite(attribute, argument->is_callers ? callers : scope);
        is_substituting_ = false;
    }

    void rewrite(AttributeProto& attribute, Scope& scope) {
        if (attribute.g.has_value()) {
            rewrite(attribute.g.edit(), scope);
        }
        for (GraphProto& graph : attribute.graphs) {
            rewrite(graph, scope);
        }
    }

    void rewrite(GraphProto& graph, Scope& outer) {
        Scope scope{.outer = &outer};
        for_each_definition(graph, [&](const String& name) {
            if (!name.empty() && !scope.names.contains(name)) {
                scope.set(name, invent(state_.value_names, name));
            }
        });
        for_each_declared_name(graph, [&](String& name) { rename(name, scope); });
        for (NodeProto& node : graph.node) {
            rewrite(node, scope);
        }
    }

    const NodeProto& call_;
    const FunctionProto& function_;
    InlineState& state_;
    NameMap<Argument> arguments_;
    bool is_substituting_ = false;
};

class Inliner {
public:
    Inliner(const ModelProto& model, const InlineOptions& options)
        : functions_(model.functions),
          options_(options),
          table_(model.functions),
          state_{Budget(options.limits, footprint_of(model).stored)},
          is_used_(model.functions.size()) {
        for (const FunctionProto& function : functions_) {
            costs_.push_back(footprint_of(function).cost());
        }
    }

    Result<void> refuse_recursion() const {
        const Ordering ordering = order_by(calls_among(functions_, table_));
        if (ordering.cycles.empty()) {
            return {};
        }
        const std::vector<std::size_t>& cycle = ordering.cycles.front();
        return Error(ErrorKind::invalid_model, recursion_text(functions_, cycle),
                     {.path = concat("functions[", cycle.front(), ']')});
    }

    void take_names(const GraphProto& graph) {
        state_.value_names.take_values(graph);
        for_each_node(graph, [&](const NodeProto& node) { state_.node_names.take(node.name); });
    }

    /// Calls wait on a stack of their own, so only subgraphs recurse. `depth` is that of the graph.
    Result<void> inline_calls(GraphProto& graph, std::size_t depth) {
        std::vector<NodeProto> pending = std::exchange(graph.node, {});
        std::reverse(pending.begin(), pending.end());
        Result<void> result;
        while (result && !pending.empty()) {
            NodeProto node = std::move(pending.back());
            pending.pop_back();
            if (const std::optional<std::size_t> callee = table_.find(node)) {
                result = expand(node, *callee, depth, graph.value_info, pending);
                continue;
            }
            for_each_subgraph(graph.node.emplace_back(std::move(node)), [&](GraphProto& inner) {
                if (result) {
                    result = inline_calls(inner, depth + 3);
                }
            });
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
    Result<void> expand(const NodeProto& call, std::size_t callee, std::size_t depth,
                        std::vector<ValueInfoProto>& value_info, std::vector<NodeProto>& pending) {
        const FunctionProto& function = functions_[callee];
        const auto refuse = [&](const std::string& cause) {
            return Error(ErrorKind::invalid_model,
                         concat("cannot inline the ", node_text(call), ": ", cause));
        };
        if (call.input.size() > function.input.size() || call.output.size() > function.output.size()) {
            return refuse(concat("its function has only ", counted(function.input.size(), "input"), " and ",
                                 counted(function.output.size(), "output")));
        }
        is_used_[callee] = true;
        std::vector<NodeProto> body;
        if (state_.charge(costs_[callee])) {
            body = CallExpander(call, function, state_).expand(value_info);
        }
        if (state_.is_spent) {
            return refuse(state_.budget.exceeded());
        }
        for (const NodeProto& node : body) {
            if (depth + 1 + footprint_of(node).depth > options_.limits.max_depth) {
                return refuse(too_deep(options_.limits));
            }
        }
        for (; !body.empty(); body.pop_back()) {
            pending.push_back(std::move(body.back()));
        }
        return {};
    }

    const std::vector<FunctionProto>& functions_;
    const InlineOptions& options_;
    FunctionTable table_;
    InlineState state_;
    std::vector<std::uint64_t> costs_;
    std::vector<bool> is_used_;
};

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API Result<void> try_inline_functions(ModelProto& model, const InlineOptions& options) {
    if (model.functions.empty()) {
        return {};
    }
    detail::Inliner inliner(model, options);
    if (Result<void> result = inliner.refuse_recursion(); !result) {
        return result;
    }
    Box<GraphProto> main_graph = model.graph;
    std::vector<TrainingInfoProto> training_info = model.training_info;
    std::vector<Box<GraphProto>*> graphs{&main_graph};
    for (TrainingInfoProto& training : training_info) {
        graphs.push_back(&training.initialization);
        graphs.push_back(&training.algorithm);
    }
    for (const Box<GraphProto>* graph : graphs) {
        inliner.take_names(**graph);
    }
    for (Box<GraphProto>* graph : graphs) {
        if (graph->has_value()) {
            if (Result<void> result = inliner.inline_calls(graph->edit(), graph == &main_graph ? 1 : 2);
                !result) {
                return result;
            }
        }
    }
    inliner.merge_imports(model.opset_import);
    model.graph = std::move(main_graph);
    model.training_info = std::move(training_info);
    model.functions.clear();
    return {};
}

}  // namespace onnxio
