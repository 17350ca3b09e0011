// onnxio compare: whether two models compute the same, and where they part.
#include "command.hpp"
#include "model_io.hpp"
#include "options.hpp"
#include "run_options.hpp"

#ifdef ONNXIO_WITH_RUNTIME
#include "compare_report.hpp"
#include "onnxio/runtime.hpp"
#include "run_inputs.hpp"
#include "run_session.hpp"
#include "two_files.hpp"
#endif

namespace onnxio::cli {
namespace {

#ifdef ONNXIO_WITH_RUNTIME

runtime::CompareOptions compare_options(const Arguments& arguments) {
    const runtime::CompareOptions usual;
    return {
        .atol = given_tolerance(arguments, "--atol", usual.atol),
        .rtol = given_tolerance(arguments, "--rtol", usual.rtol),
        .a = session_options(arguments),
        .b = session_options(arguments, arguments.has("--provider-b") ? "--provider-b" : "--provider"),
        .outputs_only = arguments.has("--outputs-only"),
        .timed_runs = given_repeats(arguments),
        .log = arguments.log,
    };
}

/// Like `Comparer::inputs`, after `--dim`. That may name a symbol of either model, even where the other
/// has a number.
std::vector<ValueInfoProto> shared_inputs(const Sizes& sizes, const ModelProto& a, const ModelProto& b) {
    const std::vector<ValueInfoProto> ours = real_inputs(*a.graph);
    const std::vector<ValueInfoProto> theirs = real_inputs(*b.graph);
    std::vector<ValueInfoProto> all = ours;
    all.insert(all.end(), theirs.begin(), theirs.end());
    refuse_unknown_dims(sizes, all);
    return detail::ort::SharedInputs({.input = with_sizes(ours, sizes)}, {.input = with_sizes(theirs, sizes)})
        .required();
}

Exit compare(const Arguments& arguments) {
    refuse_two_standard_inputs(arguments);
    const runtime::CompareOptions options = compare_options(arguments);
    prepare_runtime();
    const ModelProto a = read_model(arguments, "A");
    const ModelProto b = read_model(arguments, "B");
    const runtime::Comparer comparer(a, b, options);

    const std::vector<ValueInfoProto> declared = shared_inputs(given_dims(arguments), a, b);
    Arguments without_dims = arguments;
    without_dims.given.erase("--dim");
    runtime::Comparison comparison;
    const std::vector<runtime::Value> inputs = run_on_inputs(
        without_dims, declared, [&] { return ModelProto(a); },
        [&](const auto& values) { return keep(comparer.try_run(values), comparison); });
    report_comparison(arguments, comparison, inputs);
    return comparison.agrees() ? Exit::success : Exit::finding;
}

#else

Exit compare(const Arguments& /*arguments*/) {
    fail_without_runtime("compare");
}

#endif

}  // namespace

Command compare_command() {
    return {
        .name = "compare",
        .summary = "Run two models on the same inputs, and find where they part",
        .parameters =
            {
                positional("A", "The first model, or - for standard input"),
                positional("B", "The second model"),
                option("--atol", "X", "Let numbers differ by this much (default: 1e-5)"),
                option("--rtol", "X",
                       "Let floats also differ by this share of the larger one (default: 1e-3)"),
                flag("--outputs-only", "Do not look for the first value that differs"),
                from_option(),
                input_option(),
                provider_option(),
                repeatable("--provider-b", "P[:KEY=VALUE,...]",
                           "Use this provider for B, in place of --provider"),
                json_flag(),
            },
        .run = compare,
    };
}

}  // namespace onnxio::cli
