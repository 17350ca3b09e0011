#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/tensor/make_tensor.hpp"
#include "onnxio/tensor/sparse.hpp"

// Single questions about a model. Each searches from the start; `GraphIndex` answers many.
namespace onnxio {

/// Whether the domain is that of the standard operators, which has two spellings.
constexpr bool is_default_domain(std::string_view domain) noexcept {
    return domain.empty() || domain == "ai.onnx";
}

namespace detail {

constexpr std::string_view canonical_domain(std::string_view domain) noexcept {
    return is_default_domain(domain) ? std::string_view() : domain;
}

/// Of several imports of one domain the last counts, as in the reference and in ONNX Runtime.
inline std::optional<std::int64_t> imported_version(std::span<const OperatorSetIdProto> imports,
                                                    std::string_view domain) noexcept {
    std::optional<std::int64_t> version;
    for (const OperatorSetIdProto& opset : imports) {
        if (canonical_domain(opset.domain) == canonical_domain(domain)) {
            version = opset.version.value();
        }
    }
    return version;
}

/// The same for all domains, by their canonical names.
inline NameMap<std::int64_t> imported_versions(std::span<const OperatorSetIdProto> imports) {
    NameMap<std::int64_t> versions;
    for (const OperatorSetIdProto& opset : imports) {
        versions[canonical_domain(opset.domain)] = opset.version;
    }
    return versions;
}

inline std::optional<TensorProto> dense_or_nothing(const SparseTensorProto& sparse, const Limits& limits) {
    Result<TensorProto> dense = try_to_dense(sparse, limits);
    return dense ? std::optional(*std::move(dense)) : std::nullopt;
}

template <class T>
TensorProto list_tensor(const std::vector<T>& values) {
    return make_tensor({}, {static_cast<std::int64_t>(values.size())}, values);
}

inline std::optional<TensorProto> attribute_tensor(const AttributeProto& attribute, const Limits& limits) {
    switch (attribute_type(attribute)) {
        case AttributeProto::TENSOR:
            return attribute.t.has_value() ? std::optional(*attribute.t) : std::nullopt;
        case AttributeProto::SPARSE_TENSOR:
            return dense_or_nothing(*attribute.sparse_tensor, limits);
        case AttributeProto::FLOAT:
            return make_tensor({}, {}, {attribute.f.value()});
        case AttributeProto::INT:
            return make_tensor({}, {}, {attribute.i.value()});
        case AttributeProto::STRING:
            return make_tensor({}, {}, {attribute.s});
        case AttributeProto::FLOATS:
            return list_tensor(attribute.floats);
        case AttributeProto::INTS:
            return list_tensor(attribute.ints);
        case AttributeProto::STRINGS:
            return list_tensor(attribute.strings);
        default:
            return std::nullopt;
    }
}

}  // namespace detail

/// Whether the node is this standard operator.
inline bool is_op(const NodeProto& node, std::string_view op_type) noexcept {
    return node.op_type == op_type && is_default_domain(node.domain);
}

/// The imported version of a domain. Models from before IR version 3 import nothing, and mean opset 1.
inline std::optional<std::int64_t> find_opset(const ModelProto& model,
                                              std::string_view domain = "") noexcept {
    const bool predates_imports = model.ir_version == 1 || model.ir_version == 2;
    if (predates_imports && model.opset_import.empty() && is_default_domain(domain)) {
        return 1;
    }
    return detail::imported_version(model.opset_import, domain);
}

inline std::optional<std::int64_t> find_opset(const FunctionProto& function,
                                              std::string_view domain = "") noexcept {
    return detail::imported_version(function.opset_import, domain);
}

/// The inputs that a caller must feed: those that are not also initializers.
inline std::vector<ValueInfoProto> real_inputs(const GraphProto& graph) {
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

/// The value of a `Constant` node in any of its forms, named after the output. Nothing for another node,
/// a reference to a function's attribute, a missing tensor, or a sparse value that `to_dense` refuses.
inline std::optional<TensorProto> constant_value(const NodeProto& node, const Limits& limits = {}) {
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

/// The initializer, sparse initializer or `Constant` behind a name, as a dense tensor that shares any
/// `raw_data`. An initializer counts even where it is also an input, which a caller may override.
inline std::optional<TensorProto> find_constant(const GraphProto& graph, std::string_view name,
                                                const Limits& limits = {}) {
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

}  // namespace onnxio
