#pragma once

#include <vector>

#include "command.hpp"
#include "onnxio/runtime/comparison.hpp"
#include "onnxio/runtime/value.hpp"

namespace onnxio::cli {

/// Prints what `compare` has found, as text or with `--json`.
void report_comparison(const Arguments& arguments, const runtime::Comparison& comparison,
                       const std::vector<runtime::Value>& inputs);

}  // namespace onnxio::cli
