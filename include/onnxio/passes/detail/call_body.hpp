#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/core/detail/budget.hpp"
#include "onnxio/graph/detail/footprint.hpp"
#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/ir/node.hpp"

// A function's body as one call sees it, ready for `Patch::add_body`.
namespace onnxio::detail {

struct CallBody {
    GraphProto graph{};
    std::vector<ir::Value*> inputs{};  ///< For those of the graph.
};

/// A graph that a call passes as an attribute may read the caller's values. They become further inputs of
/// the body, under names that nothing in the body hides.
class Captures {
public:
    Captures(CallBody& body, const FunctionProto& function) : body_(body) {
        names_.take_values(body.graph);
        for (const AttributeProto& fallback : function.attribute_proto) {
            take_names(fallback);
        }
    }

    /// `copy` is the message of `call`.
    void capture(NodeProto& copy, const ir::Node& call) {
        for (const AttributeProto& attribute : copy.attribute) {
            take_names(attribute);
        }
        enter_subgraphs(copy, call);
    }

private:
    void take_names(const AttributeProto& attribute) {
        names_.take_values(*attribute.g);
        for (const GraphProto& graph : attribute.graphs) {
            names_.take_values(graph);
        }
    }

    void enter_subgraphs(NodeProto& copy, const ir::Node& node) {
        std::size_t next = 0;
        for_each_subgraph(copy, [&](GraphProto& graph) { enter(graph, *node.blocks()[next++]); });
    }

    void enter(GraphProto& copy, const ir::Block& block) {
        inside_.insert(&block);
        const std::vector<ir::Node*> nodes = block.nodes();
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            for (std::size_t k = 0; k < nodes[i]->inputs().size(); ++k) {
                read(copy.node[i].input[k], nodes[i]->input(k));
            }
            enter_subgraphs(copy.node[i], *nodes[i]);
        }
        for (std::size_t k = 0; k < block.outputs().size(); ++k) {
            read(copy.output[k].name, block.outputs()[k]);
        }
    }

    void read(String& name, ir::Value* value) {
        if (value == nullptr || inside_.contains(&value->block())) {
            return;
        }
        String& input = passed_[value];
        if (input.empty()) {
            input = names_.make("outer");
            body_.graph.input.push_back({.name = input});
            body_.inputs.push_back(value);
        }
        name = input;
    }

    CallBody& body_;
    UniqueNames names_;
    std::unordered_set<const ir::Block*> inside_;
    std::unordered_map<const ir::Value*, String> passed_;
};

/// Puts the arguments in place of the attributes that refer to them, and leaves out those that have none.
/// It is false if the budget runs out.
inline bool pass_attributes(GraphProto& graph, const NameMap<const AttributeProto*>& arguments,
                            Budget& budget) {
    bool fits = true;
    for (NodeProto& node : graph.node) {
        for_each_subgraph(
            node, [&](GraphProto& inner) { fits = fits && pass_attributes(inner, arguments, budget); });
        std::erase_if(node.attribute, [&](const AttributeProto& attribute) {
            return !attribute.ref_attr_name.empty() && !arguments.contains(attribute.ref_attr_name);
        });
        for (AttributeProto& attribute : node.attribute) {
            if (attribute.ref_attr_name.empty()) {
                continue;
            }
            const AttributeProto& argument = **arguments.find(attribute.ref_attr_name);
            if (!fits || !budget.take(footprint_of(argument).cost())) {
                return false;
            }
            const String name = attribute.name;
            attribute = argument;
            attribute.name = name;
        }
    }
    return fits;
}

/// Nothing if the budget runs out. Nothing in the subgraphs of `call` has been added or removed.
inline std::optional<CallBody> body_for(const ir::Node& call, const FunctionProto& function, Budget& budget) {
    CallBody body{.graph = {.node = function.node, .value_info = function.value_info},
                  .inputs = call.inputs()};
    body.inputs.resize(function.input.size());
    for (const String& name : function.input) {
        body.graph.input.push_back({.name = name});
    }
    for (const String& name : function.output) {
        body.graph.output.push_back({.name = name});
    }
    NodeProto caller{.attribute = call.proto().attribute};
    if (!call.blocks().empty()) {
        Captures(body, function).capture(caller, call);
    }
    NameMap<const AttributeProto*> arguments;
    for (const auto* attributes : {&std::as_const(caller.attribute), &function.attribute_proto}) {
        for (const AttributeProto& attribute : *attributes) {
            arguments.insert(attribute.name, &attribute);
        }
    }
    return pass_attributes(body.graph, arguments, budget) ? std::optional(std::move(body)) : std::nullopt;
}

}  // namespace onnxio::detail
