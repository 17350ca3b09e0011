#pragma once

#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct Connection {
    String output{};  ///< Of the first model.
    String input{};   ///< Of the second.
};

struct MergeOptions {
    /// If there are none, equal names are connected, or else the only output to the only input.
    std::vector<Connection> connections{};
    Log log{};
};

/// One model that feeds outputs of `first` to inputs of `second`. It renames what clashes, brings both to
/// the higher opset, joins their functions, and refuses types or sizes that do not fit.
ONNXIO_API Result<ModelProto> try_merge_models(ModelProto first, ModelProto second,
                                               const MergeOptions& options = {});

inline ModelProto merge_models(ModelProto first, ModelProto second, const MergeOptions& options = {}) {
    return try_merge_models(std::move(first), std::move(second), options).value();
}

}  // namespace onnxio
