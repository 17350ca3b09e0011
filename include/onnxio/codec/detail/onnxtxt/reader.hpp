#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/read_values.hpp"
#include "onnxio/codec/detail/options.hpp"

// Reads onnxtxt by recursive descent. docs/onnxtxt.md has the grammar.
namespace onnxio::detail {
namespace onnxtxt {

inline void read_graph(Input& in, GraphProto& graph, std::size_t depth);

inline Kind read_kind(Input& in) {
    const std::string_view word = in.peek_identifier();
    if (!is_in(kind_names, word)) {
        in.fail(concat(quote(word), " is not a kind of attribute",
                       suggestion_in(Words(kind_names).subspan(1), word)));
    }
    in.identifier("a kind of attribute");
    return in.failed() ? AttributeProto::UNDEFINED : static_cast<Kind>(index_in(kind_names, word));
}

/// The kind of the item that comes next, which stays unread.
inline Kind guess_kind(Input& in, std::size_t depth) {
    if (in.at_note("graph") || in.at_note("tensor")) {
        return in.at_note("graph") ? AttributeProto::GRAPH : AttributeProto::TENSOR;
    }
    if (!in.at_name()) {
        return in.at_integer() ? AttributeProto::INT : AttributeProto::FLOAT;
    }
    const Scanner::Position start = in.position();
    const std::string_view word = in.peek_identifier();
    Kind kind = word.empty() ? AttributeProto::STRING : AttributeProto::FLOAT;
    in.name();
    if ((in.peek() == '(' && !is_in(compound_types, word)) || in.rest().starts_with("=>")) {
        kind = AttributeProto::GRAPH;
    } else if (is_type_word(word) || in.peek() == '[') {
        in.rewind(start);
        TypeProto type;
        read_type(in, type, depth);
        kind = in.at_name() || in.at_any("{=") ? AttributeProto::TENSOR : AttributeProto::TYPE_PROTO;
    } else if (!word.empty() && !is_number_word(word)) {
        in.fail_at(start, "expected an attribute's value; a string needs quotes");
    }
    in.rewind(start);
    return kind;
}

/// The first item decides, except that one float among integers makes them all floats.
inline Kind guess_list_kind(Input& in, std::size_t depth) {
    if (in.peek() == ']') {
        in.fail("an empty list needs its kind, as in 'axes: ints = []'");
    }
    const Scanner::Position start = in.position();
    while (in.at_integer()) {
        in.skip_number();
        if (!in.accept(',')) {
            in.rewind(start);
            return AttributeProto::INTS;
        }
    }
    const Kind kind = in.position() == start ? list_kind(guess_kind(in, depth)) : AttributeProto::FLOATS;
    in.rewind(start);
    return kind;
}

/// Reads what follows `[`, for an attribute whose items are at `depth`.
inline void read_items(Input& in, AttributeProto& attribute, std::size_t depth) {
    switch (attribute.type) {
        case AttributeProto::FLOATS:
            return in.numbers_until(']', attribute.floats);
        case AttributeProto::INTS:
            return in.numbers_until(']', attribute.ints);
        case AttributeProto::STRINGS:
            return in.strings_until(']', attribute.strings);
        case AttributeProto::TENSORS:
            return in.items_until(']', [&] { read_tensor(in, in.add(attribute.tensors), depth); });
        case AttributeProto::GRAPHS:
            return in.items_until(']', [&] { read_graph(in, in.add(attribute.graphs), depth); });
        case AttributeProto::TYPE_PROTOS:
            return in.items_until(
                ']', [&] { in.require_depth(read_type(in, in.add(attribute.type_protos), depth)); });
        default:
            return in.expect(']');
    }
}

inline void read_item(Input& in, AttributeProto& attribute, std::size_t depth) {
    switch (attribute.type) {
        case AttributeProto::FLOAT:
            return in.number(Access::make_present(attribute.f));
        case AttributeProto::INT:
            return in.number(Access::make_present(attribute.i));
        case AttributeProto::STRING:
            attribute.s = in.keep(in.string());
            return;
        case AttributeProto::TENSOR:
            return read_tensor(in, in.add(attribute.t), depth);
        case AttributeProto::GRAPH:
            return read_graph(in, in.add(attribute.g), depth);
        case AttributeProto::TYPE_PROTO:
            return in.require_depth(read_type(in, in.add(attribute.tp), depth));
        case AttributeProto::SPARSE_TENSOR:
            return in.fail("a sparse tensor has no spelling of its own; it goes in an attribute note");
        default:
            return in.fail_expecting(concat("'[' and a list of ", kind_name(attribute.type)));
    }
}

inline void read_attribute(Input& in, AttributeProto& attribute, std::size_t depth) {
    in.require_depth(depth);
    const Note note = in.note_for<AttributeProto>();
    attribute.name = in.keep(in.name("an attribute's name"));
    if (in.accept(':')) {
        attribute.type = read_kind(in);
    }
    in.expect('=');
    const bool has_kind = attribute.type.has_value();
    if (in.accept('@')) {
        attribute.ref_attr_name = in.keep(in.name());
    } else if (in.accept('[')) {
        if (has_kind && in.peek() == ']' && list_kind(attribute.type) != attribute.type) {
            in.fail(concat("a list needs the kind ", kind_name(list_kind(attribute.type))));
        }
        attribute.type = has_kind ? list_kind(attribute.type) : guess_list_kind(in, depth + 1);
        read_items(in, attribute, depth + 1);
    } else {
        attribute.type = has_kind ? attribute.type.value() : guess_kind(in, depth + 1);
        read_item(in, attribute, depth + 1);
    }
    in.apply(note, attribute, depth);
}

inline void read_attributes(Input& in, std::vector<AttributeProto>& attributes, std::size_t depth) {
    if (in.accept('<')) {
        in.items_until('>', [&] { read_attribute(in, in.add(attributes), depth); });
    }
}

/// Reads `domain.op_type:overload`.
inline void read_operator(Input& in, NodeProto& node) {
    if (in.at_name()) {
        node.op_type = in.keep(in.name());
    }
    if (in.peek() == '.') {
        std::string domain;
        while (in.accept('.')) {
            domain += domain.empty() ? "" : ".";
            domain += node.op_type.view();
            node.op_type = in.keep(in.name("an operator"));
        }
        node.domain = in.keep(domain);
    }
    if (in.accept(':')) {
        node.overload = in.keep(in.name("an overload"));
    }
}

inline void read_node(Input& in, NodeProto& node, std::size_t depth) {
    in.require_depth(depth);
    const Note note = in.note_for<NodeProto>();
    if (in.accept('[')) {
        node.name = in.keep(in.at_name() ? in.name() : "");
        in.expect(']');
    }
    in.names(node.output);
    if (!in.accept('=')) {
        in.fail_expecting(node.output.empty() ? "a node, such as 'y = Relu (x)'" : "',' or '='");
    }
    read_operator(in, node);
    read_attributes(in, node.attribute, depth + 1);
    in.expect('(');
    in.names(node.input);
    in.close(')');
    read_attributes(in, node.attribute, depth + 1);
    in.apply(note, node, depth);
}

inline void read_nodes(Input& in, std::vector<NodeProto>& nodes, std::size_t depth) {
    in.expect('{');
    while (!in.at_end() && in.peek() != '}') {
        read_node(in, in.add(nodes), depth);
    }
    in.expect('}');
}

inline void read_graph(Input& in, GraphProto& graph, std::size_t depth) {
    in.require_depth(depth);
    const Note note = in.note_for<GraphProto>();
    graph.name = in.keep(in.name("a graph's name"));
    if (in.accept('(')) {
        in.items_until(')', [&] { read_value_or_initializer(in, graph, graph.input, depth); });
    }
    in.expect_arrow();
    in.expect('(');
    in.items_until(')', [&] { read_value(in, in.add(graph.output), depth + 1); });
    if (in.accept('<')) {
        in.items_until('>', [&] { read_value_or_initializer(in, graph, graph.value_info, depth); });
    }
    read_nodes(in, graph.node, depth + 1);
    in.apply(note, graph, depth);
}

inline void read_opsets(Input& in, std::vector<OperatorSetIdProto>& opsets, std::size_t depth) {
    in.expect('[');
    in.items_until(']', [&] {
        in.require_depth(depth);
        OperatorSetIdProto& opset = in.add(opsets);
        opset.domain = in.keep(in.string("a quoted domain"));
        in.expect(':');
        in.number(Access::make_present(opset.version));
    });
}

inline void read_setting(Input& in, const FieldInfo& field, void* message) {
    if (is_text(field.type)) {
        *static_cast<String*>(in.add(field, message)) = in.keep(in.string());
    } else {
        in.number(*static_cast<std::int64_t*>(in.add(field, message)));
    }
}

/// Reads `<key: setting, ...>`, if it is there.
template <class T>
void read_header(Input& in, T& message, std::size_t depth) {
    if (!in.accept('<')) {
        return;
    }
    in.items_until('>', [&] {
        const Scanner::Position start = in.position();
        const std::string_view key = in.identifier("a key, such as opset_import");
        const auto& keys = Header<T>::keys;
        if (!is_in(keys, key)) {
            return in.fail_at(start, concat("a ", label_of<T>, "'s header has no key ", quote(key),
                                            suggestion_in(keys, key)));
        }
        in.expect(':');
        if (key == "opset_import") {
            read_opsets(in, message.opset_import, depth + 1);
        } else if (key == "metadata_props") {
            in.entries(message.metadata_props, depth + 1);
        } else {
            read_setting(in, *find_field(describe<T>(), key), &message);
        }
    });
}

/// Reads `<name, attribute, ...>`: a function's attributes, without and with a default.
inline void read_function_attributes(Input& in, FunctionProto& function, std::size_t depth) {
    in.items_until('>', [&] {
        if (!in.at_note("attribute")) {
            const Scanner::Position start = in.position();
            String name = in.keep(in.name("an attribute's name"));
            if (!in.at_any(":=")) {
                in.add(function.attribute) = std::move(name);
                return;
            }
            in.rewind(start);
        }
        read_attribute(in, in.add(function.attribute_proto), depth + 1);
    });
}

/// A parameter that has a type or a note also goes into `value_info`.
inline void read_parameters(Input& in, FunctionProto& function, std::vector<String>& names,
                            std::size_t depth) {
    in.expect('(');
    in.items_until(')', [&] {
        const Note note = in.note_for<ValueInfoProto>();
        ValueInfoProto value;
        const std::size_t bottom = read_declaration(in, value, depth + 1);
        in.add(names) = value.name;
        if (note || value.type.has_value()) {
            in.require_depth(bottom);
            in.apply(note, value, depth + 1);
            in.add(function.value_info) = std::move(value);
        }
    });
}

inline void read_function(Input& in, FunctionProto& function, std::size_t depth) {
    in.require_depth(depth);
    const Note note = in.note_for<FunctionProto>();
    read_header(in, function, depth);
    function.name = in.keep(in.name("a function's name"));
    if (in.accept('<')) {
        read_function_attributes(in, function, depth);
    }
    read_parameters(in, function, function.input, depth);
    in.expect_arrow();
    read_parameters(in, function, function.output, depth);
    if (in.accept('<')) {
        in.items_until('>', [&] { read_value(in, in.add(function.value_info), depth + 1); });
    }
    read_nodes(in, function.node, depth + 1);
    in.apply(note, function, depth);
}

inline void read_model(Input& in, ModelProto& model) {
    const Note note = in.note_for<ModelProto>();
    read_header(in, model, 0);
    if (const Note no_graph = in.note("no_graph"); !no_graph) {
        read_graph(in, in.add(model.graph), 1);
    } else if (!no_graph->empty()) {
        in.fail_at(no_graph->data(), "expected the line to end after 'no_graph'");
    }
    while (!in.at_end()) {
        read_function(in, in.add(model.functions), 1);
    }
    in.apply(note, model, 0);
}

template <Root T>
void read_root(Input& in, T& root) {
    if constexpr (std::same_as<T, ModelProto>) {
        read_model(in, root);
    } else if constexpr (std::same_as<T, GraphProto>) {
        read_graph(in, root, 0);
    } else if constexpr (std::same_as<T, FunctionProto>) {
        read_function(in, root, 0);
    } else if constexpr (std::same_as<T, NodeProto>) {
        read_node(in, root, 0);
    } else {
        read_tensor(in, root, 0);
    }
    if (!in.at_end()) {
        in.fail_expecting(concat("the text to end after the ", label_of<T>));
    }
}

}  // namespace onnxtxt

template <Message T>
Result<T> read_onnxtxt([[maybe_unused]] std::string_view text,
                       [[maybe_unused]] const CodecOptions& options = {}) {
    if constexpr (onnxtxt::Root<T>) {
        onnxtxt::Input in(text, options.limits);
        T root;
        onnxtxt::read_root(in, root);
        if (in.failed()) {
            return in.error();
        }
        return root;
    } else {
        return onnxtxt::not_a_root(Table<T>::name);
    }
}

}  // namespace onnxio::detail
