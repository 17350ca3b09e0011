// onnxio merge: one model that feeds the outputs of one to the inputs of another.
#include "onnxio/passes/merge.hpp"

#include "command.hpp"
#include "model_io.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

Parameter connect_option() {
    return repeatable("--connect", "OUTPUT=INPUT",
                      "Feed this output to this input (default: by equal names)");
}

Exit run_merge(const Arguments& arguments) {
    if (arguments.value("FIRST") == "-" && arguments.value("SECOND") == "-") {
        fail("only one of the models can come from standard input");
    }
    MergeOptions options{.log = arguments.log};
    for (const Setting& setting : given_settings(arguments, connect_option())) {
        options.connections.push_back({setting.name, setting.value});
    }
    ModelProto first = read_model(arguments, "FIRST");
    ModelProto second = read_model(arguments, "SECOND");
    write_model(arguments, merge_models(std::move(first), std::move(second), options));
    return Exit::success;
}

}  // namespace

Command merge_command() {
    return {
        .name = "merge",
        .summary = "Join two models, so that the first feeds the second",
        .parameters =
            {
                positional("FIRST", "The model that runs first, or - for standard input"),
                positional("SECOND", "The model that takes its outputs"),
                output_argument(),
                connect_option(),
                from_option(),
                to_option(),
                weights_option(),
            },
        .run = run_merge,
    };
}

}  // namespace onnxio::cli
