#pragma once

#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct CheckOptions {
    ops::Catalogue catalogue{};  ///< The operators that nodes are held against.
};

/// Everything that is wrong with the model's structure, and each node that does not fit its signature.
/// For external data that is not loaded yet, it opens the data files.
/// The parentheses keep Unreal's macro of this name away.
ONNXIO_API std::vector<Finding>(check)(const ModelProto& model);

/// The same with options. It is no overload, so that `check` can be passed by name, as to `std::async`.
ONNXIO_API std::vector<Finding> check_with(const ModelProto& model, const CheckOptions& options);

}  // namespace onnxio
