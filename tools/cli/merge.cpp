// onnxio merge: one model that feeds the outputs of one to the inputs of another.
#include "onnxio/passes/merge.hpp"

#include <filesystem>

#include "command.hpp"
#include "model_io.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/io/external_reference.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

Parameter connect_option() {
    return repeatable("--connect", "OUTPUT=INPUT",
                      "Feed this output to this input (default: by equal names)");
}

bool has_data_files(const ModelProto& model) {
    bool found = false;
    for_each_tensor(model, [&](const TensorProto& tensor) { found = found || is_external(tensor); });
    return found;
}

bool share_data_folder(const Arguments& arguments) {
    const auto folder = [&](std::string_view name) {
        return std::filesystem::absolute(to_path(arguments.value(name))).parent_path();
    };
    return arguments.has("--data-folder") || std::filesystem::equivalent(folder("FIRST"), folder("SECOND"));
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
    if (arguments.value("--weights") == "keep" && has_data_files(first) && has_data_files(second) &&
        !share_data_folder(arguments)) {
        fail("the models have their data files in two folders, so --weights keep does not apply");
    }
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
