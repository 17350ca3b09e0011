#pragma once

#include <vector>

#include "command.hpp"
#include "onnxio/runtime/value.hpp"
#include "onnxio/schema/type.hpp"

namespace onnxio::cli {

/// The values in the files of `--input`, and random ones for the rest of `inputs`, by `--dim` and `--seed`.
std::vector<runtime::Value> gather_inputs(const Arguments& arguments,
                                          const std::vector<ValueInfoProto>& inputs);

}  // namespace onnxio::cli
