#pragma once

#include <vector>

#include "command.hpp"
#include "onnxio/runtime/value.hpp"

namespace onnxio::cli {

/// Writes the files of `--output-dir`, and prints a summary of each result, as text or with `--json`.
void report_results(const Arguments& arguments, const std::vector<runtime::Value>& results);

}  // namespace onnxio::cli
