#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "command.hpp"
#include "json.hpp"
#include "onnxio/runtime/options.hpp"
#include "onnxio/runtime/timing.hpp"

// What the options of `provider_option` say, and how their timings are shown.
namespace onnxio::cli {

/// Loads ONNX Runtime, and makes its divisions by zero end the command with a message.
void prepare_runtime();

/// With the providers of the option `providers`.
runtime::SessionOptions session_options(const Arguments& arguments,
                                        std::string_view providers = "--provider");

/// How many runs to time, which is none without `--repeat`.
std::size_t given_repeats(const Arguments& arguments);

/// "20 runs: median 1.52 ms, ...".
std::string timing_text(const runtime::Timing& timing);

/// An object, or null for no runs.
void write_timing(JsonWriter& json, const runtime::Timing& timing);

}  // namespace onnxio::cli
