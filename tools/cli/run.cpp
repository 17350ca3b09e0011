// onnxio run: runs a model in ONNX Runtime.
#include "command.hpp"
#include "model_io.hpp"
#include "options.hpp"
#include "run_options.hpp"

#ifdef ONNXIO_WITH_RUNTIME
#include <filesystem>
#include <optional>

#include "onnxio/runtime.hpp"
#include "platform.hpp"
#include "run_inputs.hpp"
#include "run_results.hpp"
#include "run_session.hpp"
#endif

namespace onnxio::cli {
namespace {

#ifdef ONNXIO_WITH_RUNTIME

runtime::SessionOptions fetching_options(const Arguments& arguments) {
    runtime::SessionOptions options = session_options(arguments);
    if (arguments.has("--fetch")) {
        options.fetches = arguments.values("--fetch");
    } else if (arguments.has("--fetch-all")) {
        options.fetches = runtime::Fetches::all();
    }
    return options;
}

/// The model of a stream, which cannot be read again when its sizes have to be searched for.
std::optional<ModelProto> streamed_model(const Arguments& arguments) {
    const std::string source = arguments.value("IN");
    std::error_code unknown;
    const bool is_stream = source == "-" || std::filesystem::is_other(to_path(source), unknown);
    return is_stream ? std::optional(read_model(arguments)) : std::nullopt;
}

Exit run(const Arguments& arguments) {
    if (arguments.value("--output-format") == "npy" && !arguments.has("--output-dir")) {
        fail("--output-format needs --output-dir, without which no file is written");
    }
    const std::size_t repeats = given_repeats(arguments);
    prepare_runtime();
    const runtime::SessionOptions options = fetching_options(arguments);
    const std::optional<ModelProto> streamed = streamed_model(arguments);
    const runtime::Session session = streamed ? runtime::Session(*streamed, options)
                                              : runtime::Session(to_path(arguments.value("IN")), options);
    for (const runtime::Provider& provider : session.providers()) {
        arguments.log.info("using " + provider.name);
    }

    RunReport report;
    report.inputs = run_on_inputs(
        arguments, session.inputs(), [&] { return streamed ? *streamed : read_model(arguments); },
        [&](const auto& inputs) { return keep(session.try_run_values(inputs), report.results); });
    if (repeats != 0) {
        report.timing = runtime::time_runs(session, report.inputs, repeats);
    }
    report_results(arguments, report);
    return Exit::success;
}

#else

Exit run(const Arguments& /*arguments*/) {
    fail_without_runtime("run");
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
                input_option(),
                repeatable("--fetch", "NAME", "Return this value in place of the graph's outputs"),
                flag("--fetch-all", "Return every value of the main graph").excludes("--fetch"),
                provider_option(),
                option("--output-dir", "DIR", "Write each result to a file in this folder"),
                choice("--output-format", {"pb", "npy"}, "The format of those files", "pb"),
                json_flag(),
            },
        .run = run,
    };
}

}  // namespace onnxio::cli
