#pragma once

#include "command.hpp"
#include "onnxio/schema.hpp"

// The part of `onnxio convert` that converts to float16.
namespace onnxio::cli {

/// `--float16`, with the options that go with it.
Parameter float16_flag();

/// Fails where those options are given in vain.
bool asks_for_float16(const Arguments& arguments);

void apply_float16(const Arguments& arguments, ModelProto& model);

}  // namespace onnxio::cli
