#pragma once

#include "command.hpp"
#include "onnxio/schema.hpp"

// Fixing a model's dynamic dimensions from the command line.
namespace onnxio::cli {

/// `--input-shape NAME=N,...`.
Parameter input_shape_option();

/// Applies `--dim` and `--input-shape`.
void fix_shapes(const Arguments& arguments, ModelProto& model);

}  // namespace onnxio::cli
