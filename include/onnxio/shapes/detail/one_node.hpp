#pragma once

#include <string_view>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/eval/detail/call.hpp"
#include "onnxio/ops/node_view.hpp"

// The rules and the kernels applied to a single node of a graph, for the passes that rewrite one.
// An input is null where it is omitted.
namespace onnxio::detail::inference {

ONNXIO_API bool can_evaluate(std::string_view op_type) noexcept;

/// The result for each output of a standard operator, or none where one is undefined or too costly.
/// `further` is the kernel of an operator that `can_evaluate` does not know.
ONNXIO_API std::vector<eval::Array> evaluate(const ops::NodeView& node,
                                             std::vector<const eval::Array*> inputs,
                                             const eval::Filler& filler,
                                             const eval::Kernel* further = nullptr);

}  // namespace onnxio::detail::inference
