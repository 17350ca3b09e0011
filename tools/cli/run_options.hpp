#pragma once

#include <string_view>
#include <vector>

#include "command.hpp"
#include "fixing.hpp"
#include "input_values.hpp"
#include "options.hpp"

// What the commands that run models share, even in a build without ONNX Runtime.
namespace onnxio::cli {

/// `--input`, with the options that say what the other inputs are.
inline Parameter input_option() {
    Parameter input =
        repeatable("--input", "NAME=FILE", "Read an input from a tensor or .npy file; others are random");
    input.companions = [] {
        return std::vector<Parameter>{input_value_option(), input_shape_option(), dim_option(),
                                      option("--seed", "N", "Choose other random inputs (default: 0)")};
    };
    return input;
}

/// `--provider`, with the other options that say how a model is run.
inline Parameter provider_option() {
    Parameter provider = repeatable("--provider", "P[:KEY=VALUE,...]", "Use this provider (default: cpu)");
    provider.companions = [] {
        return std::vector<Parameter>{
            flag("--no-optimize", "Run the nodes as they are written"),
            option("--threads", "N", "Use this many threads (default: one for each core)"),
            option("--repeat", "N", "Time this many further runs"),
        };
    };
    return provider;
}

[[noreturn]] inline void fail_without_runtime(std::string_view command) {
    fail(detail::concat("this onnxio was built without ONNX Runtime, which '", command,
                        "' needs; install its C library, "
                        "and build with 'meson setup -Druntime=enabled -Druntime_prefix=FOLDER'"));
}

}  // namespace onnxio::cli
