#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/schema/model.hpp"

// The names that graphs and nodes define and read.
namespace onnxio::detail {

/// Calls `visit(graph)` on the graphs that a node, const or not, holds itself.
template <class Node, class Visit>
void for_each_subgraph(Node& node, Visit visit) {
    for (auto& attribute : node.attribute) {
        if (attribute.g.has_value()) {
            if constexpr (std::is_const_v<Node>) {
                visit(*attribute.g);
            } else {
                visit(attribute.g.edit());
            }
        }
        for (auto& graph : attribute.graphs) {
            visit(graph);
        }
    }
}

/// Calls `visit(name)` on the graph's own inputs, initializers and node outputs.
template <class Visit>
void for_each_definition(const GraphProto& graph, Visit visit) {
    for (const ValueInfoProto& input : graph.input) {
        visit(input.name);
    }
    for (const TensorProto& tensor : graph.initializer) {
        visit(tensor.name);
    }
    for (const SparseTensorProto& sparse : graph.sparse_initializer) {
        visit(sparse.values->name);
    }
    for (const NodeProto& node : graph.node) {
        for (const String& output : node.output) {
            visit(output);
        }
    }
}

/// Finds the outer values of a graph in one pass, however deep its subgraphs nest.
class OuterValues {
public:
    explicit OuterValues(const GraphProto& graph) : definitions_(graph.node.size()) { search(graph); }

    std::vector<String> take() noexcept { return std::move(found_); }

private:
    void search(const GraphProto& graph) {
        for_each_definition(graph, [&](const String& name) { ++definitions_[name]; });
        for (const NodeProto& node : graph.node) {
            for (const String& input : node.input) {
                read(input);
            }
            for_each_subgraph(node, [&](const GraphProto& subgraph) { search(subgraph); });
        }
        for (const ValueInfoProto& output : graph.output) {
            read(output.name);
        }
        for_each_definition(graph, [&](const String& name) { --definitions_[name]; });
    }

    void read(const String& name) {
        std::size_t& count = definitions_[name];
        if (count == 0 && !name.empty()) {
            found_.push_back(name);
            count = 1;
        }
    }

    /// How often the graphs that are open define each name. One that was found counts as defined outside.
    NameMap<std::size_t> definitions_;
    std::vector<String> found_;
};

/// Calls `visit(name)` on a node's inputs and on the outer values of its subgraphs. Names may repeat.
template <class Visit>
void for_each_read(const NodeProto& node, Visit visit) {
    for (const String& input : node.input) {
        if (!input.empty()) {
            visit(input);
        }
    }
    for_each_subgraph(node, [&](const GraphProto& graph) {
        for (const String& name : OuterValues(graph).take()) {
            visit(name);
        }
    });
}

}  // namespace onnxio::detail
