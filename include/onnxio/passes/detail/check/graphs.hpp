#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/passes/detail/check/operators.hpp"
#include "onnxio/passes/detail/check/report.hpp"
#include "onnxio/passes/detail/check/scope.hpp"
#include "onnxio/passes/detail/check/values.hpp"

namespace onnxio::detail {

/// Checks the graphs, nodes and attributes of a model, or of one of its functions.
class GraphChecker {
public:
    /// `parameters` are the attributes that a function declares, and null outside one.
    GraphChecker(CheckReport& report, ValueChecker& values, OperatorChecker& operators,
                 const NameTable* parameters = nullptr)
        : report_(report), values_(values), operators_(operators), parameters_(parameters) {}

    /// Whether a graph may list a value of the one around it as its own output.
    enum class OuterOutputs { refused, allowed };

    /// Leaves the graph's names in `scope`, and returns the types of its outputs.
    ValueTypes check_graph(const GraphProto& graph, const FieldPath& path, NameScope& scope,
                           OuterOutputs outer_outputs = OuterOutputs::refused) {
        if (graph.name.empty()) {
            report_.error(path, "the graph has no name");
        }
        if (!graph.quantization_annotation.empty()) {
            report_.feature(5, "quantization annotations", path.child("quantization_annotation"));
        }
        values_.check_metadata(graph.metadata_props, path);
        check_inputs(graph, path, scope);
        check_initializers(graph, path, scope);
        scope.declare(graph.value_info);
        scope.declare(graph.output);
        check_nodes(graph.node, path, scope);
        ValueTypes outputs = check_outputs(graph, path, scope, outer_outputs);
        check_declarations(graph.value_info, "value_info", path);
        return outputs;
    }

    void check_nodes(const std::vector<NodeProto>& nodes, const FieldPath& path, NameScope& scope) {
        ValueTypes inputs;
        ValueTypes outputs;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const std::size_t ahead = i + NameTable::lookahead;
            if (ahead < nodes.size() && !nodes[ahead].output.empty()) {
                scope.prefetch(nodes[ahead].output.front());
            }
            check_node(nodes[i], path.child("node", i), scope, inputs, outputs);
            for (std::size_t j = 0; j < outputs.size(); ++j) {
                if (!nodes[i].output[j].empty()) {
                    scope.define(nodes[i].output[j], NameScope::Source::node, i, outputs[j]);
                }
            }
        }
        scope.report_cycles();
    }

    void check_declarations(const std::vector<ValueInfoProto>& infos, std::string_view field,
                            const FieldPath& owner) {
        for (std::size_t i = 0; i < infos.size(); ++i) {
            const FieldPath path = owner.child(field, i);
            values_.check_value(*infos[i].type, path);
            values_.check_metadata(infos[i].metadata_props, path);
        }
    }

    /// Returns the types of the outputs of its graph, if it is one.
    ValueTypes check_attribute(const AttributeProto& attribute, const FieldPath& path, NameScope& scope) {
        if (attribute.name.empty()) {
            report_.error(path, "the attribute has no name");
        }
        check_attribute_type(attribute, path);
        if (!attribute.ref_attr_name.empty()) {
            check_reference(attribute, path);
        }
        check_values(attribute.t, "t", attribute.tensors, "tensors", path);
        check_values(attribute.sparse_tensor, "sparse_tensor", attribute.sparse_tensors, "sparse_tensors",
                     path);
        check_values(attribute.tp, "tp", attribute.type_protos, "type_protos", path);
        ValueTypes outputs =
            attribute.g.has_value() ? check_subgraph(*attribute.g, path.child("g"), scope) : ValueTypes();
        for (std::size_t i = 0; i < attribute.graphs.size(); ++i) {
            check_subgraph(attribute.graphs[i], path.child("graphs", i), scope);
        }
        return outputs;
    }

private:
    ValueTypes check_subgraph(const GraphProto& graph, const FieldPath& path, NameScope& outer) {
        NameScope scope(report_, graph.node, path, &outer);
        return check_graph(graph, path, scope);
    }

    void check_inputs(const GraphProto& graph, const FieldPath& path, NameScope& scope) {
        for (std::size_t i = 0; i < graph.input.size(); ++i) {
            define(graph.input[i].name, NameScope::Source::input, path.child("input", i), scope,
                   ops::value_type(*graph.input[i].type));
        }
        check_declarations(graph.input, "input", path);
    }

    void check_initializers(const GraphProto& graph, const FieldPath& owner, NameScope& scope) {
        for (std::size_t i = 0; i < graph.initializer.size(); ++i) {
            const TensorProto& tensor = graph.initializer[i];
            const FieldPath path = owner.child("initializer", i);
            if (!scope.defines(tensor.name)) {
                report_.feature(4, "initializers that are not inputs", path, Severity::error);
            }
            define(tensor.name, NameScope::Source::initializer, path, scope, {tensor.data_type});
            values_.check_value(tensor, path);
        }
        for (std::size_t i = 0; i < graph.sparse_initializer.size(); ++i) {
            const SparseTensorProto& sparse = graph.sparse_initializer[i];
            const FieldPath path = owner.child("sparse_initializer", i);
            // The reference takes it for a sparse tensor, and ONNX Runtime for a dense one.
            define(sparse.values->name, NameScope::Source::sparse_initializer, path, scope, {});
            values_.check_value(sparse, path);
        }
    }

    void define(const String& name, NameScope::Source source, const FieldPath& path, NameScope& scope,
                ops::ValueType type) {
        if (name.empty()) {
            report_.error(path, concat("the ", path.name, " has no name"));
        } else {
            scope.define(name, source, path.index, type);
        }
    }

    ValueTypes check_outputs(const GraphProto& graph, const FieldPath& owner, NameScope& scope,
                             OuterOutputs outer_outputs) {
        ValueTypes types(graph.output.size());
        for (std::size_t i = 0; i < graph.output.size(); ++i) {
            const String& name = graph.output[i].name;
            const FieldPath path = owner.child("output", i);
            if (name.empty()) {
                report_.error(path, "the output has no name");
                continue;
            }
            types[i] = scope.read(name, "output", path);
            if (scope.sees(name) && !scope.defines(name) && outer_outputs == OuterOutputs::refused) {
                report_.error(path, concat("output ", quote(name),
                                           " belongs to an outer graph; pass it through an Identity"));
            }
        }
        for_each_repeat(
            graph.output, [](const ValueInfoProto& output) { return output.name.view(); },
            [&](std::size_t i, std::string_view name) {
                report_.warning(owner.child("output", i), concat("output ", quote(name), " is listed twice"));
            });
        check_declarations(graph.output, "output", owner);
        return types;
    }

    /// Leaves the types of the node's inputs and outputs in the two lists.
    void check_node(const NodeProto& node, const FieldPath& path, NameScope& scope, ValueTypes& inputs,
                    ValueTypes& outputs) {
        check_operator(node, path);
        inputs.clear();
        for (const String& input : node.input) {
            inputs.push_back(input.empty() ? ops::ValueType() : scope.read(input, "input", path));
        }
        outputs.clear();
        for (const String& output : node.output) {
            outputs.push_back(scope.declared(output));
        }
        for_each_repeat(
            node.attribute, [](const AttributeProto& attribute) { return attribute.name.view(); },
            [&](std::size_t i, std::string_view name) {
                report_.error(path.child("attribute", i),
                              concat("attribute ", quote(name), " is given twice"));
            });
        std::vector<ValueTypes> yielded;
        for (std::size_t i = 0; i < node.attribute.size(); ++i) {
            ValueTypes types = check_attribute(node.attribute[i], path.child("attribute", i), scope);
            if (!types.empty()) {
                yielded.resize(i);
                yielded.push_back(std::move(types));
            }
        }
        operators_.run({node, path, inputs}, yielded, outputs);
    }

    void check_operator(const NodeProto& node, const FieldPath& path) {
        if (node.op_type.empty()) {
            report_.error(path, "the node has no op_type");
        }
        if (node.input.empty() && node.output.empty()) {
            report_.error(path, "the node has neither inputs nor outputs");
        }
        if (!operators_.adopt(node.domain)) {
            report_.error(path, concat("the ", parameters_ != nullptr ? "function" : "model",
                                       " imports no opset for domain ", quote(domain_text(node.domain))));
        }
        if (!node.overload.empty()) {
            report_.feature(10, "overloads", path);
        }
        if (!node.device_configurations.empty()) {
            report_.feature(11, "device configurations", path);
        }
        values_.check_metadata(node.metadata_props, path);
    }

    void check_attribute_type(const AttributeProto& attribute, const FieldPath& path) {
        const auto about = [&](const auto&... parts) {
            return concat("attribute ", quote(attribute.name), ' ', parts...);
        };
        const AttributeProto::AttributeType type = attribute_type(attribute);
        bool has_value = false;
        for_each_held_type(attribute, [&](AttributeProto::AttributeType held) {
            has_value = true;
            if (held != type) {
                report_.error(path, about("has type ", enum_name(type), ", but holds ", enum_name(held)));
            }
        });
        // Writers in the style of proto3 leave out a zero or an empty string, but never a message.
        const bool needs_value = type == AttributeProto::TENSOR || type == AttributeProto::GRAPH ||
                                 type == AttributeProto::SPARSE_TENSOR ||
                                 type == AttributeProto::TYPE_PROTO || type == AttributeProto::UNDEFINED;
        const bool needs_type = attribute.type.has_value() ? has_value : report_.ir_version() >= 2;
        if (attribute.type == AttributeProto::UNDEFINED && needs_type) {
            report_.error(path, about("declares no type"));
        } else if (!has_value && needs_value && attribute.ref_attr_name.empty()) {
            report_.warning(path, about("has no value"));
        }
    }

    void check_reference(const AttributeProto& attribute, const FieldPath& path) {
        if (parameters_ == nullptr || !parameters_->contains(attribute.ref_attr_name)) {
            report_.warning(path, concat("attribute ", quote(attribute.name), " refers to ",
                                         quote(attribute.ref_attr_name),
                                         ", which is not an attribute of an enclosing function"));
        }
    }

    template <class T>
    void check_values(const Box<T>& one, std::string_view one_field, const std::vector<T>& list,
                      std::string_view list_field, const FieldPath& path) {
        if (one.has_value()) {
            values_.check_value(*one, path.child(one_field));
        }
        for (std::size_t i = 0; i < list.size(); ++i) {
            values_.check_value(list[i], path.child(list_field, i));
        }
    }

    CheckReport& report_;
    ValueChecker& values_;
    OperatorChecker& operators_;
    const NameTable* parameters_;
};

}  // namespace onnxio::detail
