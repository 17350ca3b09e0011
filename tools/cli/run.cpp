// onnxio run: runs a model in ONNX Runtime.
#include "command.hpp"
#include "model_io.hpp"
#include "options.hpp"

#ifdef ONNXIO_WITH_RUNTIME
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "onnxio/runtime.hpp"
#include "platform.hpp"
#include "run_inputs.hpp"
#include "run_library.hpp"
#include "run_results.hpp"
#endif

namespace onnxio::cli {
namespace {

#ifdef ONNXIO_WITH_RUNTIME

using detail::concat;

/// Reads "cuda" or "cuda:device_id=1,gpu_mem_limit=1000000".
runtime::Provider parse_provider(std::string_view text) {
    std::size_t end = text.find(':');
    runtime::Provider provider{std::string(text.substr(0, end))};
    while (end != std::string_view::npos) {
        text.remove_prefix(end + 1);
        end = text.find(',');
        const std::string setting(text.substr(0, end));
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos || equals == 0) {
            fail("a provider's option is KEY=VALUE, not " + detail::quote(setting));
        }
        provider.options[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
    return provider;
}

/// ONNX Runtime also logs each error that it returns, and its information is a flood.
Log runtime_log(const Log& log) {
    const auto forward = [log](LogLevel level, std::string_view message) {
        log.write(level == LogLevel::warning ? level : LogLevel::debug, concat("ONNX Runtime: ", message));
    };
    return {forward, log.accepts(LogLevel::debug) ? LogLevel::info : LogLevel::warning};
}

runtime::Session open_session(const Arguments& arguments) {
    runtime::SessionOptions options{
        .load = load_options(arguments),
        .optimize = !arguments.has("--no-optimize"),
        .threads = core_count(),
        .log = runtime_log(arguments.log),
    };
    for (const std::string& text : arguments.values("--provider")) {
        options.providers.push_back(parse_provider(text));
    }
    if (arguments.has("--fetch")) {
        options.fetches = arguments.values("--fetch");
    } else if (arguments.has("--fetch-all")) {
        options.fetches = runtime::Fetches::all();
    }
    const std::string source = arguments.value("IN");
    return source == "-" ? runtime::Session(std::cin, options) : runtime::Session(to_path(source), options);
}

/// ONNX Runtime divides integers unchecked, and a random input is often zero. No file is being written yet.
void report_division(int /*signal*/) {
    static std::atomic_flag reported;
    while (reported.test_and_set()) {  // Another of its threads is ending the process.
    }
    std::fputs(
        "onnxio: error: the model divides an integer by zero, or the least one by -1; "
        "if a random input is the cause, give it with --input\n",
        stderr);
    std::_Exit(static_cast<int>(Exit::error));
}

Exit run(const Arguments& arguments) {
    if (arguments.value("--output-format") == "npy" && !arguments.has("--output-dir")) {
        fail("--output-format needs --output-dir, without which no file is written");
    }
    load_onnx_runtime();
    std::signal(SIGFPE, report_division);
    const runtime::Session session = open_session(arguments);
    for (const runtime::Provider& provider : session.providers()) {
        arguments.log.info("using " + provider.name);
    }
    const std::vector<runtime::Value> inputs = gather_inputs(arguments, session.inputs());
    const Result<std::vector<runtime::Value>> results = session.try_run_values(inputs);
    const bool has_random_inputs = inputs.size() > arguments.values("--input").size();
    if (!results && results.error().kind() == ErrorKind::runtime && has_random_inputs) {
        fail(results.error().cause() + "; random inputs may be the cause: see -v, --dim and --input");
    }
    report_results(arguments, results.value());
    return Exit::success;
}

#else

Exit run(const Arguments& /*arguments*/) {
    fail(
        "this onnxio was built without ONNX Runtime, which 'run' needs; install its C library, "
        "and build with 'meson setup -Druntime=enabled -Druntime_prefix=FOLDER'");
}

#endif

}  // namespace

Command run_command() {
    return {
        .name = "run",
        .summary = "Run a model in ONNX Runtime",
        .parameters =
            {
                model_argument(),
                from_option(),
                repeatable("--input", "NAME=FILE",
                           "Read an input from a tensor or .npy file; others are random"),
                dim_option(),
                option("--seed", "N", "Choose other random inputs (default: 0)"),
                repeatable("--fetch", "NAME", "Return this value in place of the graph's outputs"),
                flag("--fetch-all", "Return every value of the main graph").excludes("--fetch"),
                repeatable("--provider", "P[:KEY=VALUE,...]", "Use this provider (default: cpu)"),
                flag("--no-optimize", "Run the nodes as they are written"),
                option("--output-dir", "DIR", "Write each result to a file in this folder"),
                choice("--output-format", {"pb", "npy"}, "The format of those files", "pb"),
                json_flag(),
            },
        .run = run,
    };
}

}  // namespace onnxio::cli
