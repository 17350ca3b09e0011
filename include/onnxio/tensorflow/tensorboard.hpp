#pragma once

#include <filesystem>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/tensorflow/schema/graph.hpp"

namespace onnxio::tf {

/// Writes an event file for `tensorboard --logdir FOLDER`, and returns its path. The folder is created
/// if need be; of several graphs in one folder, TensorBoard shows the last.
ONNXIO_API Result<std::filesystem::path> try_write_tensorboard(const GraphDef& graph,
                                                               const std::filesystem::path& folder);

inline std::filesystem::path write_tensorboard(const GraphDef& graph, const std::filesystem::path& folder) {
    return try_write_tensorboard(graph, folder).value();
}

}  // namespace onnxio::tf
