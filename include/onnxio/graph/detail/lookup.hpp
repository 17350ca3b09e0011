#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/constants.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/graph/lookup.hpp"

namespace onnxio {

ONNXIO_API std::vector<ValueInfoProto> real_inputs(const GraphProto& graph) {
    detail::NameTable initialized(graph.initializer.size());
    for (const TensorProto& tensor : graph.initializer) {
        initialized.insert(tensor.name);
    }
    for (const SparseTensorProto& sparse : graph.sparse_initializer) {
        initialized.insert(sparse.values->name);
    }
    std::vector<ValueInfoProto> inputs;
    for (const ValueInfoProto& input : graph.input) {
        if (!initialized.contains(input.name)) {
            inputs.push_back(input);
        }
    }
    return inputs;
}

ONNXIO_API std::optional<TensorProto> constant_value(const NodeProto& node, const Limits& limits) {
    if (!is_op(node, "Constant") || node.output.size() != 1) {
        return std::nullopt;
    }
    for (const AttributeProto& attribute : node.attribute) {
        const bool is_value = attribute.name.starts_with("value") || attribute.name == "sparse_value";
        if (is_value && attribute.ref_attr_name.empty()) {
            std::optional<TensorProto> tensor = detail::attribute_tensor(attribute, limits);
            if (tensor) {
                tensor->name = node.output.front();
            }
            return tensor;
        }
    }
    return std::nullopt;
}

ONNXIO_API std::optional<TensorProto> find_constant(const GraphProto& graph, std::string_view name,
                                                    const Limits& limits) {
    if (name.empty()) {
        return std::nullopt;
    }
    for (const TensorProto& tensor : graph.initializer) {
        if (tensor.name == name) {
            return tensor;
        }
    }
    for (const SparseTensorProto& sparse : graph.sparse_initializer) {
        if (sparse.values->name == name) {
            return detail::dense_or_nothing(sparse, limits);
        }
    }
    for (const NodeProto& node : graph.node) {
        if (node.output.size() == 1 && node.output.front() == name) {
            return constant_value(node, limits);
        }
    }
    return std::nullopt;
}

ONNXIO_API std::optional<TensorProto> GraphIndex::constant(std::string_view name,
                                                           const Limits& limits) const {
    const Value& value = find(name);
    if (value.initializer != nullptr) {
        return *value.initializer;
    }
    if (value.sparse != nullptr) {
        return detail::dense_or_nothing(*value.sparse, limits);
    }
    return value.producer != no_node ? constant_value((*nodes_)[value.producer], limits) : std::nullopt;
}

}  // namespace onnxio
