#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/ort/order.hpp"
#include "onnxio/codec/detail/ort/values.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/schema/model.hpp"

// The graphs and the model of an ORT file. What it says of kernels and of later optimizations is left out.
namespace onnxio::detail::ort_file {

inline constexpr int newest_version = 6;

inline bool has_identifier(std::string_view bytes) noexcept {
    return bytes.size() >= 8 && bytes.substr(4, 4) == "ORTM";
}

inline GraphProto read_graph(const flat::Table& table);

inline AttributeProto read_attribute(const flat::Table& table) {
    enum : std::uint8_t { name, doc_string, type, f, i, s, t, g, floats, ints, strings, tensors, graphs };
    AttributeProto attribute{.name = table.string(name),
                             .s = table.string(s),
                             .t = table.message(t, read_tensor),
                             .g = table.message(g, read_graph),
                             .floats = table.numbers<float>(floats),
                             .ints = table.numbers<std::int64_t>(ints),
                             .strings = table.strings(strings),
                             .tensors = table.messages(tensors, read_tensor),
                             .graphs = table.messages(graphs, read_graph),
                             .type = table.number<std::int32_t>(type)};
    if (const String text = table.string(doc_string); !text.empty()) {
        attribute.doc_string = text;
    }
    // A number that is zero is not stored, so only the type tells that it is there.
    if (attribute.type == AttributeProto::FLOAT) {
        attribute.f = table.number<float>(f);
    } else if (attribute.type == AttributeProto::INT) {
        attribute.i = table.number<std::int64_t>(i);
    } else if (attribute.type < AttributeProto::FLOAT || attribute.type > AttributeProto::GRAPHS) {
        table.fail(concat("attribute ", quote(attribute.name), " has a type that the format cannot hold"));
    }
    return attribute;
}

inline StoredNode read_node(const flat::Table& table) {
    enum : std::uint8_t {
        name,
        doc_string,
        domain,
        since_version,
        index,
        op_type,
        type,
        provider,
        inputs,
        outputs,
        attributes,
        input_arg_counts,
        implicit_inputs
    };
    StoredNode stored{{.input = table.strings(inputs),
                       .output = table.strings(outputs),
                       .name = table.string(name),
                       .op_type = table.string(op_type),
                       .attribute = table.messages(attributes, read_attribute),
                       .doc_string = table.string(doc_string),
                       .domain = table.string(domain)},
                      table.strings(implicit_inputs)};
    NodeProto& node = stored.node;
    if (table.number<std::int32_t>(type) != 0) {
        table.fail(concat("node ", quote(node.name), " (", node.op_type,
                          ") was compiled for an execution provider, and has no ONNX form"),
                   ErrorKind::unsupported);
    }
    // The file has them in the order of a hash table.
    std::sort(node.attribute.begin(), node.attribute.end(),
              [](const AttributeProto& a, const AttributeProto& b) { return a.name < b.name; });
    stored.reads.insert(stored.reads.begin(), node.input.begin(), node.input.end());
    return stored;
}

/// The values that need no `value_info`.
inline std::vector<String> names_with_types(const GraphProto& graph) {
    std::vector<String> names;
    for (const std::vector<ValueInfoProto>* values : {&graph.input, &graph.output}) {
        for (const ValueInfoProto& value : *values) {
            names.push_back(value.name);
        }
    }
    for (const TensorProto& tensor : graph.initializer) {
        names.push_back(tensor.name);
    }
    for (const SparseTensorProto& sparse : graph.sparse_initializer) {
        names.push_back(sparse.values->name);
    }
    return names;
}

/// The file lists the types of all values in one place, even of those that the optimizer has removed.
inline GraphProto read_graph(const flat::Table& table) {
    enum : std::uint8_t {
        initializers,
        node_args,
        nodes,
        max_node_index,
        node_edges,
        inputs,
        outputs,
        sparse_initializers
    };
    enum : std::uint8_t { value_name, value_doc_string, value_type };  // of the tables in `node_args`
    GraphProto graph{.node = in_running_order(table.messages(nodes, read_node)),
                     .name = "graph",  // ONNX asks for a name, and the file has none
                     .initializer = table.messages(initializers, read_tensor),
                     .sparse_initializer = table.messages(sparse_initializers, read_sparse_tensor)};
    std::unordered_map<String, flat::Table> values;
    for (const flat::Table& value : table.tables(node_args)) {
        values.emplace(value.string(value_name), value);
    }
    const auto declare = [&](std::vector<ValueInfoProto>& list, const String& name) {
        const auto found = values.find(name);
        list.push_back(found != values.end() ? found->second.as(read_value_info)
                                             : ValueInfoProto{.name = name});
    };
    for (const String& name : table.strings(inputs)) {
        declare(graph.input, name);
    }
    for (const String& name : table.strings(outputs)) {
        declare(graph.output, name);
    }
    for (const String& name : names_with_types(graph)) {
        values.erase(name);
    }
    // What a node reads counts too: the runtime needs the types of outer values in some subgraphs.
    for (const NodeProto& node : graph.node) {
        for (const std::vector<String>* names : {&node.input, &node.output}) {
            for (const String& name : *names) {
                if (const auto value = values.extract(name); value && value.mapped().table(value_type)) {
                    graph.value_info.push_back(value.mapped().as(read_value_info));
                }
            }
        }
    }
    return graph;
}

inline OperatorSetIdProto read_opset(const flat::Table& table) {
    return {.domain = table.string(0), .version = table.number<std::int64_t>(1)};
}

inline StringStringEntryProto read_entry(const flat::Table& table) {
    return {.key = table.string(0), .value = table.string(1)};
}

/// Before IR version 4 each initializer had to be an input too, which those that the optimizer adds are not.
/// In version 4 an initializer is constant if it is no input.
inline void allow_own_initializers(ModelProto& model) {
    constexpr std::int64_t first_version = 4;
    if (model.ir_version >= first_version) {
        return;
    }
    model.ir_version = first_version;
    walk<GraphProto>(model, [](GraphProto& graph, const FieldPath& /*path*/) {
        std::unordered_set<String> constants;
        for (const TensorProto& tensor : graph.initializer) {
            constants.insert(tensor.name);
        }
        std::erase_if(graph.input,
                      [&](const ValueInfoProto& input) { return constants.contains(input.name); });
    });
}

inline ModelProto read_model(const flat::Table& table) {
    enum : std::uint8_t {
        ir_version,
        opset_import,
        producer_name,
        producer_version,
        domain,
        model_version,
        doc_string,
        graph,
        graph_doc_string,
        metadata_props
    };
    ModelProto model{.ir_version = table.number<std::int64_t>(ir_version),
                     .producer_name = table.string(producer_name),
                     .producer_version = table.string(producer_version),
                     .domain = table.string(domain),
                     .doc_string = table.string(doc_string),
                     .graph = table.message(graph, read_graph),
                     .opset_import = table.messages(opset_import, read_opset),
                     .metadata_props = table.messages(metadata_props, read_entry)};
    if (!model.graph.has_value()) {
        table.fail("the file holds no graph");
    }
    model.graph.edit().doc_string = table.string(graph_doc_string);
    // The largest number stands for a model without a version.
    if (const auto version = table.number<std::int64_t>(model_version); version != max_of<std::int64_t>) {
        model.model_version = version;
    }
    std::sort(model.opset_import.begin(), model.opset_import.end(),
              [](const OperatorSetIdProto& a, const OperatorSetIdProto& b) { return a.domain < b.domain; });
    allow_own_initializers(model);
    return model;
}

/// The model's tensors share `file`.
inline Result<ModelProto> read_file(const Bytes& file, const Limits& limits) {
    enum : std::uint8_t { ort_version, model };
    if (!has_identifier(file.view())) {
        return Error(ErrorKind::decode, "this is not an ORT-format model", {.offset = 0});
    }
    flat::Buffer buffer(file, limits);
    const flat::Table session = flat::Table::root(buffer);
    const String stated = session.string(ort_version);
    // The first version gave the runtime's release here, such as "1.5.2".
    const std::string_view major = stated.view().substr(0, stated.find('.'));
    if (int version = 0; parse_integer(major, version) != Parsed::ok || version > newest_version) {
        session.fail(concat("version ", quote(stated), " of the ORT format is unknown; the newest is ",
                            newest_version),
                     ErrorKind::unsupported);
    }
    ModelProto read = read_model(session.table(model));
    if (!buffer.status()) {
        return buffer.status().error();
    }
    return read;
}

}  // namespace onnxio::detail::ort_file
