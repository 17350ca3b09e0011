#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "onnxio/runtime/timing.hpp"
#include "onnxio/runtime/value.hpp"

namespace onnxio::cli {

struct RunReport {
    std::vector<runtime::Value> inputs{};
    std::vector<runtime::Value> results{};
    runtime::Timing timing{};
};

/// To six digits.
std::string short_number(double number);

/// Writes the files of `--output-dir`, and prints a summary of each result, as text or with `--json`.
void report_results(const Arguments& arguments, const RunReport& report);

}  // namespace onnxio::cli
