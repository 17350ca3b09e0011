#pragma once

#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/shapes/infer.hpp"

namespace onnxio::detail::inference {

/// Like `infer_shapes` for a model that is only looked at: it also writes what no runtime should see.
ONNXIO_API std::vector<Finding> annotate_fully(ModelProto& model, const InferOptions& options = {});

/// The values whose shapes `infer_shapes` leaves unwritten, since they reach a node that cannot run.
ONNXIO_API NameTable withheld_values(const ModelProto& model);

}  // namespace onnxio::detail::inference
