#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/write_values.hpp"
#include "onnxio/codec/detail/options.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/budget.hpp"

// Writes onnxtxt in the reference's layout. Each function shows just what `rest_of` leaves out.
namespace onnxio::detail {
namespace onnxtxt {

inline void write_graph(Output& out, const GraphProto& graph, Place place, std::string_view gap = "");

inline void write_items(Output& out, const AttributeProto& attribute) {
    switch (attribute.type) {
        case AttributeProto::FLOATS:
            return out.numbers(attribute.floats, ", ");
        case AttributeProto::INTS:
            return out.numbers(attribute.ints, ", ");
        case AttributeProto::STRINGS:
            return write_strings(out, attribute.strings);
        case AttributeProto::TENSORS:
            return out.items(attribute.tensors, [&](const TensorProto& tensor, std::string_view gap) {
                write_tensor(out, tensor, Place::attribute, gap);
            });
        case AttributeProto::GRAPHS:
            return out.items(attribute.graphs, [&](const GraphProto& graph, std::string_view gap) {
                write_graph(out, graph, Place::attribute, gap);
            });
        default:
            return out.joined(attribute.type_protos, ", ",
                              [&](const TypeProto& type) { write_type(out, type); });
    }
}

inline void write_item(Output& out, const AttributeProto& attribute) {
    if (attribute.type == AttributeProto::TENSOR) {
        return write_tensor(out, *attribute.t, Place::attribute, " ");
    }
    if (attribute.type == AttributeProto::GRAPH) {
        return write_graph(out, *attribute.g, Place::attribute, " ");
    }
    out.put(' ');
    switch (attribute.type) {
        case AttributeProto::FLOAT:
            return out.number(Access::stored(attribute.f));
        case AttributeProto::INT:
            return out.number(attribute.i.value());
        case AttributeProto::STRING:
            return out.string(attribute.s);
        case AttributeProto::TYPE_PROTO:
            return write_type(out, *attribute.tp);
        default:
            out.put('[');
            write_items(out, attribute);
            out.put(']');
    }
}

inline void write_attributes(Output& out, const std::vector<AttributeProto>& attributes,
                             std::string_view first_gap = "") {
    const auto write_attribute = [&](const AttributeProto& attribute, std::string_view gap) {
        const FieldSet shown = shown_member(attribute);
        const std::string_view kind = kind_name(shown_kind(attribute, shown));
        out.begin_inline(rest_of(attribute, shown), gap);
        out.word(attribute.name, is_identifier(attribute.name));
        out.write(kind.empty() ? "" : ": ");
        out.write(kind);
        out.write(" =");
        if (shown == 0) {
            out.write(" []");
        } else if (attribute.ref_attr_name.empty()) {
            write_item(out, attribute);
        } else {
            out.write(" @");
            out.name(attribute.ref_attr_name);
        }
    };
    out.items(attributes, write_attribute, first_gap);
}

inline void write_names(Output& out, const std::vector<String>& names) {
    out.joined(names, ", ", [&](const String& name) { out.name(name); });
}

inline void write_operator(Output& out, const NodeProto& node) {
    if (!node.domain.empty()) {
        out.word(node.domain, is_dotted(node.domain));
        out.put('.');
    }
    out.word(node.op_type, is_identifier(node.op_type));
    if (!node.overload.empty()) {
        out.put(':');
        out.word(node.overload, is_identifier(node.overload));
    }
}

inline void write_node(Output& out, const NodeProto& node) {
    out.begin_line(rest_of(node));
    if (node.name.has_value()) {
        out.put('[');
        out.name(node.name);
        out.write("] ");
    }
    write_names(out, node.output);
    out.write(node.output.empty() ? "= " : " = ");
    write_operator(out, node);
    const auto write_block = [&] {
        out.write(" <");
        write_attributes(out, node.attribute);
        out.put('>');
    };
    const bool holds_graphs =
        std::any_of(node.attribute.begin(), node.attribute.end(),
                    [](const AttributeProto& one) { return one.g.has_value() || !one.graphs.empty(); });
    if (!holds_graphs && !node.attribute.empty()) {
        write_block();
    }
    out.write(" (");
    write_names(out, node.input);
    out.put(')');
    if (holds_graphs) {
        write_block();
    }
}

inline void write_nodes(Output& out, const std::vector<NodeProto>& nodes) {
    out.put('{');
    out.indent();
    for (const NodeProto& node : nodes) {
        out.new_line();
        write_node(out, node);
    }
    out.outdent();
    out.new_line();
    out.put('}');
}

/// Writes `<initializers, values>` on a line of its own.
inline void write_declarations(Output& out, const std::vector<TensorProto>& initializers,
                               const std::vector<ValueInfoProto>& values) {
    out.indent();
    out.new_line();
    out.put('<');
    out.items(initializers, [&](const TensorProto& tensor, std::string_view gap) {
        write_tensor(out, tensor, Place::initializer, gap);
    });
    out.write(initializers.empty() || values.empty() ? "" : ",");
    write_values(out, values, initializers.empty() ? "" : " ");
    out.put('>');
    out.outdent();
}

inline void write_graph(Output& out, const GraphProto& graph, Place place, std::string_view gap) {
    if (place == Place::top) {
        out.begin_line(rest_of(graph, false));
        out.name(graph.name);
    } else {
        out.begin_inline(rest_of(graph, true), gap);
        out.word(graph.name, is_subgraph_name(graph.name));
    }
    out.write(" (");
    write_values(out, graph.input);
    out.write(") => (");
    write_values(out, graph.output);
    out.put(')');
    if (graph.initializer.empty() && graph.value_info.empty()) {
        out.put(' ');
    } else {
        write_declarations(out, graph.initializer, graph.value_info);
        out.new_line();
    }
    write_nodes(out, graph.node);
}

inline void write_opsets(Output& out, const std::vector<OperatorSetIdProto>& opsets) {
    out.put('[');
    out.joined(opsets, ", ", [&](const OperatorSetIdProto& opset) {
        out.string(opset.domain);
        out.write(" : ");
        out.number(opset.version.value());
    });
    out.put(']');
}

/// `opset_import` is always written, because the reference refuses an empty header.
template <class T>
void write_header(Output& out, const T& message) {
    std::string_view before = "<\n   ";
    for (const std::string_view key : Header<T>::keys) {
        const FieldInfo& field = *find_field(describe<T>(), key);
        const ValueRun run = field.values(&message);
        if (run.count == 0 && key != "opset_import") {
            continue;
        }
        out.write(concat(before, key, ": "));
        before = ",\n   ";
        if (key == "opset_import") {
            write_opsets(out, message.opset_import);
        } else if (key == "metadata_props") {
            write_entries(out, message.metadata_props);
        } else if (is_text(field.type)) {
            out.string(text_of(field, run.first));
        } else {
            out.number(load_native<std::int64_t>(run.first));
        }
    }
    out.write("\n>\n");
}

inline void write_function(Output& out, const FunctionProto& function) {
    const auto write_parameter = [&](const String& name) { out.untyped_name(name); };
    out.begin_line(rest_of(function));
    write_header(out, function);
    out.name(function.name);
    if (!function.attribute.empty() || !function.attribute_proto.empty()) {
        out.write(" <");
        write_names(out, function.attribute);
        out.write(function.attribute.empty() || function.attribute_proto.empty() ? "" : ",");
        write_attributes(out, function.attribute_proto, function.attribute.empty() ? "" : " ");
        out.put('>');
    }
    out.write(" (");
    out.joined(function.input, ", ", write_parameter);
    out.write(") => (");
    out.joined(function.output, ", ", write_parameter);
    out.put(')');
    if (!function.value_info.empty()) {
        write_declarations(out, {}, function.value_info);
    }
    out.new_line();
    write_nodes(out, function.node);
}

inline void write_model(Output& out, const ModelProto& model) {
    out.begin_line(rest_of(model));
    write_header(out, model);
    if (model.graph.has_value()) {
        write_graph(out, *model.graph, Place::top);
    } else {
        out.start_note("no_graph");
    }
    for (const FunctionProto& function : model.functions) {
        out.new_line();
        write_function(out, function);
    }
}

/// What is too deep to be read back is not written.
ONNXIO_NOINLINE inline bool is_deeper_than(std::size_t levels, const MessageInfo& type, const void* message) {
    for (const FieldInfo& field : type.fields_set_in(message)) {
        const ValueRun run = field.type == FieldType::message ? field.values(message) : ValueRun();
        for (std::size_t index = 0; index < run.count; ++index) {
            if (levels == 0 || is_deeper_than(levels - 1, field.message(), field.at(run, index))) {
                return true;
            }
        }
    }
    return false;
}

template <Root T>
void write_root(Output& out, const T& root) {
    if constexpr (std::same_as<T, ModelProto>) {
        write_model(out, root);
    } else if constexpr (std::same_as<T, GraphProto>) {
        write_graph(out, root, Place::top);
    } else if constexpr (std::same_as<T, FunctionProto>) {
        write_function(out, root);
    } else if constexpr (std::same_as<T, NodeProto>) {
        write_node(out, root);
    } else {
        write_tensor(out, root, Place::top);
    }
    out.new_line();
}

}  // namespace onnxtxt

template <Message T>
void write_onnxtxt([[maybe_unused]] const T& message, Sink& sink,
                   [[maybe_unused]] const CodecOptions& options = {}) {
    if constexpr (onnxtxt::Root<T>) {
        if (onnxtxt::is_deeper_than(options.limits.max_depth, describe<T>(), &message)) {
            return sink.fail(Error(ErrorKind::invalid_model, too_deep(options.limits)));
        }
        onnxtxt::Output out(sink, options.limits);
        onnxtxt::write_root(out, message);
    } else {
        sink.fail(onnxtxt::not_a_root(Table<T>::name));
    }
}

}  // namespace onnxio::detail
