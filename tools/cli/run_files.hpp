#pragma once

#include <vector>

#include "command.hpp"
#include "onnxio/runtime/value.hpp"
#include "onnxio/schema/type.hpp"

namespace onnxio::cli {

/// The values in the files of `--input`, each named after the one of `inputs` that it is for.
std::vector<runtime::Value> read_inputs(const Arguments& arguments,
                                        const std::vector<ValueInfoProto>& inputs);

}  // namespace onnxio::cli
