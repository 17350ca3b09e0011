#pragma once

#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

/// Everything that is wrong with the model's structure. It knows no operator's signature, and so does
/// not check a node's type, or the number and types of its inputs, outputs and attributes.
/// For external data that is not loaded yet, it opens the data files.
/// The parentheses keep Unreal's macro of this name away.
ONNXIO_API std::vector<Finding>(check)(const ModelProto& model);

}  // namespace onnxio
