#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/dot_boxes.hpp"
#include "onnxio/graph/detail/dot_labels.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/value_names.hpp"
#include "onnxio/graph/dot.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/tensor/detail/messages.hpp"
#include "onnxio/tensor/type_text.hpp"

namespace onnxio::detail::drawing {

class DotWriter {
public:
    /// A quick drawing has no words on its edges, since Graphviz places each like a node of its own.
    DotWriter(const DotOptions& options, bool is_quick) : options_(options), is_quick_(is_quick) {}

    std::size_t boxes() const noexcept { return last_id_; }

    std::string write(const ModelProto& model) {
        line("digraph model {");
        ++depth_;
        line("graph [fontname=\"Helvetica\", fontsize=12, labelloc=t, ranksep=0.35, label=\"",
             dot_line(options_.title, 200), "\"];");
        line(
            "node [fontname=\"Helvetica\", fontsize=11, shape=box, style=\"rounded,filled\", "
            "fillcolor=\"#f2f2f2\", height=0.3];");
        line("edge [fontname=\"Helvetica\", fontsize=9, fontcolor=\"#555555\", arrowsize=0.7];");
        write_graph(*model.graph, nullptr);
        for (const FunctionProto& function : model.functions) {
            write_function(function);
        }
        if (is_quick_) {
            constexpr std::size_t huge_from = 600;
            line("graph [mclimit=0.3, ",
                 boxes() < huge_from ? "nslimit=2" : "nslimit=0.2, splines=line, outputorder=edgesfirst",
                 "];");
        }
        return concat(text_, edges_, "}\n");
    }

private:
    template <class... Parts>
    void line(const Parts&... parts) {
        text_ += concat(std::string(2 * depth_, ' '), parts..., '\n');
    }

    /// Edges go last and outside all clusters, since an edge draws its ends into the cluster that it is in.
    void edge(Id from, Id to, std::string_view attributes) {
        edges_ += concat("  n", from, " -> n", to, " [", attributes, "];\n");
    }

    void connect(std::string_view name, const Scope& scope, Id to) {
        const Value& value = value_in(scope, name);
        if (value.source != nowhere) {
            const bool is_outer = &value != scope.entries.find(name);
            const std::string label = concat(is_quick_ ? "tooltip" : "label", "=\" ", value.type, '"');
            edge(value.source, to, concat(label, is_outer ? ", style=dashed" : ""));
        }
    }

    /// The line that stands in a value's source, where its edges have no words.
    std::string type_line(const Value& value) const {
        return is_quick_ && !value.type.empty() ? concat("\\n-> ", value.type) : "";
    }

    Id terminal(std::string_view name, std::string_view more, std::string_view color) {
        line('n', ++last_id_, " [label=\"", dot_line(name), more, "\", shape=ellipse, fillcolor=\"", color,
             "\"];");
        return last_id_;
    }

    void write_input(std::string_view name, Scope& scope) {
        if (Value& value = scope.entries[name]; !value.is_initializer) {
            value.source = terminal(name, type_line(value), "#d6e8fa");
        }
    }

    Id write_output(std::string_view name, const Scope& scope) {
        const std::string& constant = value_in(scope, name).constant;
        const Id id = terminal(name, constant.empty() ? "" : "\\n" + constant, "#fdeccb");
        connect(name, scope, id);
        return id;
    }

    void open_cluster(std::string_view label) {
        line("subgraph cluster_", ++last_id_, " {");
        ++depth_;
        line("graph [label=\"", dot_line(label), "\", labeljust=l, style=rounded, color=\"#999999\"];");
    }

    void close_cluster() {
        --depth_;
        line('}');
    }

    /// Returns the outputs.
    std::vector<Id> write_graph(const GraphProto& graph, Scope* outer) {
        Scope scope{.outer = outer};
        for (const TensorProto& tensor : graph.initializer) {
            scope.entries[tensor.name] = {.is_initializer = true,
                                          .type = dot_line(to_string(type_of(tensor)))};
        }
        for (const SparseTensorProto& sparse : graph.sparse_initializer) {
            const std::string type =
                concat("sparse ", type_name(sparse.values->data_type), dims_text(sparse.dims));
            scope.entries[sparse.values->name] = {.is_initializer = true, .type = dot_line(type)};
        }
        declare(scope, graph.value_info);
        declare(scope, graph.output);
        declare(scope, graph.input);
        for (const ValueInfoProto& input : graph.input) {
            write_input(input.name, scope);
        }
        write_nodes(graph.node, scope);
        std::vector<Id> outputs;
        for (const ValueInfoProto& output : graph.output) {
            outputs.push_back(write_output(output.name, scope));
        }
        return outputs;
    }

    void write_function(const FunctionProto& function) {
        open_cluster(
            concat("function ", function.name, function.overload.empty() ? "" : ":", function.overload));
        Scope scope;
        declare(scope, function.value_info);
        for (const String& input : function.input) {
            write_input(input, scope);
        }
        write_nodes(function.node, scope);
        for (const String& output : function.output) {
            write_output(output, scope);
        }
        close_cluster();
    }

    /// Numbers all the boxes first, so that a graph that is out of order is drawn too.
    void write_nodes(const std::vector<NodeProto>& nodes, Scope& scope) {
        const std::vector<Group> groups = gather(nodes, scope, options_);
        Id id = last_id_;
        for (const Group& group : groups) {
            ++last_id_;
            for (const NodeProto* node : group.nodes) {
                for (const String& output : node->output) {
                    scope.entries[output].source = output.empty() ? nowhere : last_id_;
                }
            }
        }
        for (const Group& group : groups) {
            if (group.nodes.size() == 1) {
                write_node(*group.nodes.front(), ++id, scope);
            } else {
                write_fold(group, ++id, scope);
            }
        }
    }

    std::string color_of(const NodeProto& node) const {
        return options_.node_color ? dot_line(options_.node_color(node)) : "";
    }

    void write_box(Id id, std::string_view label, std::string_view color, std::string_view more = "") {
        line('n', id, " [label=\"", label, color.empty() ? "" : "\", fillcolor=\"", color, '"', more, "];");
    }

    void write_node(const NodeProto& node, Id id, Scope& scope) {
        constexpr std::size_t most_listed = 8;
        std::string label = operator_label(node);
        label += node.name.empty() || node.name == node.op_type ? "" : "\\n" + dot_line(node.name);
        std::size_t listed = 0;
        for (const String& input : node.input) {
            connect(input, scope, id);
            const Value& value = value_in(scope, input);
            if (!input.empty() && value.source == nowhere && ++listed <= most_listed) {
                const std::string type = value.is_initializer ? value.type : "undefined";
                label +=
                    "\\n" + (value.constant.empty() ? concat(dot_line(input), ": ", type) : value.constant);
            }
        }
        label += listed > most_listed ? concat("\\nand ", listed - most_listed, " more") : "";
        for (std::size_t i = 0; i < node.output.size() && i < most_listed; ++i) {
            label += type_line(value_in(scope, node.output[i]));
        }
        write_box(id, label, color_of(node));

        for (const AttributeProto& attribute : node.attribute) {
            if (attribute.g.has_value()) {
                write_subgraph(*attribute.g, attribute.name, id, scope);
            }
            for (const GraphProto& graph : attribute.graphs) {
                write_subgraph(graph, attribute.name, id, scope);
            }
        }
    }

    /// It has one edge for each value from outside, and is white where its nodes differ in colour.
    void write_fold(const Group& group, Id id, const Scope& scope) {
        std::string color = color_of(*group.nodes.front());
        NameTable connected;
        for (const NodeProto* node : group.nodes) {
            color = color_of(*node) == color ? color : "white";
            for_each_read(*node, [&](const String& name) {
                if (value_in(scope, name).source != id && connected.insert(name).second) {
                    connect(name, scope, id);
                }
            });
        }
        write_box(id, fold_label(group.scope, group.nodes), color, ", shape=box3d, style=filled");
    }

    void write_subgraph(const GraphProto& graph, std::string_view attribute, Id owner, Scope& outer) {
        open_cluster(attribute);
        for (const Id output : write_graph(graph, &outer)) {
            edge(output, owner, "style=dotted");
        }
        close_cluster();
    }

    const DotOptions& options_;
    bool is_quick_;
    std::string text_;
    std::string edges_;
    std::size_t depth_ = 0;
    Id last_id_ = nowhere;
};

}  // namespace onnxio::detail::drawing

namespace onnxio {

ONNXIO_API std::string to_dot(const ModelProto& model, const DotOptions& options) {
    constexpr std::size_t large_from = 250;
    detail::drawing::DotWriter writer(options, false);
    std::string text = writer.write(model);
    if (options.quick_when_large && writer.boxes() >= large_from) {
        return detail::drawing::DotWriter(options, true).write(model);
    }
    return text;
}

}  // namespace onnxio
