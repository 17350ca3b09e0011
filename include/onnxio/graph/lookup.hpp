#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/detail/imports.hpp"
#include "onnxio/graph/domain.hpp"
#include "onnxio/schema/model.hpp"

// Single questions about a model. Each searches from the start; `GraphIndex` answers many.
namespace onnxio {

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
ONNXIO_API std::vector<ValueInfoProto> real_inputs(const GraphProto& graph);

/// The value of a `Constant` node in any of its forms, named after the output. Nothing for another node,
/// a reference to a function's attribute, a missing tensor, or a sparse value that `to_dense` refuses.
ONNXIO_API std::optional<TensorProto> constant_value(const NodeProto& node, const Limits& limits = {});

/// The initializer, sparse initializer or `Constant` behind a name, as a dense tensor that shares any
/// `raw_data`. An initializer counts even where it is also an input, which a caller may override.
ONNXIO_API std::optional<TensorProto> find_constant(const GraphProto& graph, std::string_view name,
                                                    const Limits& limits = {});

}  // namespace onnxio
