#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/dot.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/tensor/detail/messages.hpp"
#include "onnxio/tensor/type_text.hpp"

namespace onnxio::detail {

/// One line of text inside a DOT string, cut to a length that can be drawn.
inline std::string dot_line(std::string_view text, std::size_t longest = 60) {
    const std::string shown = printable(text.substr(0, 4 * longest + 4));
    std::string_view rest = shown;
    std::string line;
    for (std::size_t count = 0; !rest.empty() && count < longest; ++count) {
        const std::string_view letter = rest.substr(0, first_code_point(rest).length);
        line += letter == "\"" || letter == "\\" ? "\\" : "";
        line += letter == "&" ? "&amp;" : letter;  // Graphviz expands entities in any label.
        rest.remove_prefix(letter.size());
    }
    return rest.empty() ? line : line + "...";
}

class DotWriter {
public:
    explicit DotWriter(const DotOptions& options) : options_(options) {}

    std::string write(const ModelProto& model) && {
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
        return concat(text_, edges_, "}\n");
    }

private:
    using Id = std::size_t;
    static constexpr Id nowhere = 0;

    struct Value {
        Id source = nowhere;  ///< Stays so for an initializer, which is listed in the nodes that read it.
        bool is_initializer = false;
        std::string type{};
    };

    struct Scope {
        Scope* outer = nullptr;
        NameMap<Value> values{};

        /// An undefined name reads as one without a source.
        const Value& find(std::string_view name) const noexcept {
            const Value* value = values.find(name);
            if (value != nullptr && (value->source != nowhere || value->is_initializer)) {
                return *value;
            }
            return outer != nullptr ? outer->find(name) : empty_value<Value>();
        }

        void declare(const std::vector<ValueInfoProto>& infos) {
            for (const ValueInfoProto& info : infos) {
                if (info.type->value.index() != 0) {
                    values[info.name].type = dot_line(to_string(*info.type));
                }
            }
        }
    };

    template <class... Parts>
    void line(const Parts&... parts) {
        text_ += concat(std::string(2 * depth_, ' '), parts..., '\n');
    }

    /// Edges go last and outside all clusters, since an edge draws its ends into the cluster that it is in.
    void edge(Id from, Id to, std::string_view attributes) {
        edges_ += concat("  n", from, " -> n", to, " [", attributes, "];\n");
    }

    void connect(std::string_view name, const Scope& scope, Id to) {
        const Value& value = scope.find(name);
        if (value.source != nowhere) {
            const bool is_outer = &value != scope.values.find(name);
            edge(value.source, to, concat("label=\" ", value.type, '"', is_outer ? ", style=dashed" : ""));
        }
    }

    Id terminal(std::string_view name, std::string_view color) {
        line('n', ++last_id_, " [label=\"", dot_line(name), "\", shape=ellipse, fillcolor=\"", color, "\"];");
        return last_id_;
    }

    void write_input(std::string_view name, Scope& scope) {
        if (Value& value = scope.values[name]; !value.is_initializer) {
            value.source = terminal(name, "#d6e8fa");
        }
    }

    Id write_output(std::string_view name, const Scope& scope) {
        const Id id = terminal(name, "#fdeccb");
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
            scope.values[tensor.name] = {.is_initializer = true,
                                         .type = dot_line(to_string(type_of(tensor)))};
        }
        for (const SparseTensorProto& sparse : graph.sparse_initializer) {
            const std::string type =
                concat("sparse ", type_name(sparse.values->data_type), dims_text(sparse.dims));
            scope.values[sparse.values->name] = {.is_initializer = true, .type = dot_line(type)};
        }
        scope.declare(graph.value_info);
        scope.declare(graph.output);
        scope.declare(graph.input);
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
        scope.declare(function.value_info);
        for (const String& input : function.input) {
            write_input(input, scope);
        }
        write_nodes(function.node, scope);
        for (const String& output : function.output) {
            write_output(output, scope);
        }
        close_cluster();
    }

    /// Numbers all the nodes first, so that a graph that is out of order is drawn too.
    void write_nodes(const std::vector<NodeProto>& nodes, Scope& scope) {
        Id id = last_id_;
        for (const NodeProto& node : nodes) {
            ++last_id_;
            for (const String& output : node.output) {
                scope.values[output].source = output.empty() ? nowhere : last_id_;
            }
        }
        for (const NodeProto& node : nodes) {
            write_node(node, ++id, scope);
            for (const AttributeProto& attribute : node.attribute) {
                if (attribute.g.has_value()) {
                    write_subgraph(*attribute.g, attribute.name, id, scope);
                }
                for (const GraphProto& graph : attribute.graphs) {
                    write_subgraph(graph, attribute.name, id, scope);
                }
            }
        }
    }

    void write_node(const NodeProto& node, Id id, const Scope& scope) {
        constexpr std::size_t most_listed = 8;
        std::string label = dot_line(is_default_domain(node.domain) ? node.op_type.str()
                                                                    : concat(node.domain, '.', node.op_type));
        label += node.name.empty() || node.name == node.op_type ? "" : "\\n" + dot_line(node.name);
        std::size_t listed = 0;
        for (const String& input : node.input) {
            connect(input, scope, id);
            const Value& value = scope.find(input);
            if (!input.empty() && value.source == nowhere && ++listed <= most_listed) {
                label +=
                    concat("\\n", dot_line(input), ": ", value.is_initializer ? value.type : "undefined");
            }
        }
        label += listed > most_listed ? concat("\\nand ", listed - most_listed, " more") : "";
        const std::string color = options_.node_color ? options_.node_color(node) : "";
        line('n', id, " [label=\"", label, color.empty() ? "" : "\", fillcolor=\"", dot_line(color), "\"];");
    }

    void write_subgraph(const GraphProto& graph, std::string_view attribute, Id owner, Scope& outer) {
        open_cluster(attribute);
        for (const Id output : write_graph(graph, &outer)) {
            edge(output, owner, "style=dotted");
        }
        close_cluster();
    }

    const DotOptions& options_;
    std::string text_;
    std::string edges_;
    std::size_t depth_ = 0;
    Id last_id_ = nowhere;
};

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API std::string to_dot(const ModelProto& model, const DotOptions& options) {
    return detail::DotWriter(options).write(model);
}

}  // namespace onnxio
