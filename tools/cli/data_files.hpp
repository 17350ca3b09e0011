#pragma once

#include "json.hpp"
#include "onnxio/schema.hpp"

// What `onnxio inspect` says of the data files of a model whose external tensors are deferred.
namespace onnxio::cli {

/// Prints a section, or nothing if there are none.
void print_data_files(const ModelProto& model);

/// Writes an array.
void write_data_files(JsonWriter& json, const ModelProto& model);

}  // namespace onnxio::cli
