#pragma once

#include <vector>

#include "onnxio/shapes/infer.hpp"

namespace onnxio::detail::inference {

/// Like `infer_shapes` for a model that is only looked at: it also writes what no runtime should see.
ONNXIO_API std::vector<Finding> annotate_fully(ModelProto& model, const InferOptions& options = {});

}  // namespace onnxio::detail::inference
