// onnxio extract: the part of a model between some of its values.
#include "onnxio/passes/extract.hpp"

#include "command.hpp"
#include "model_io.hpp"
#include "shapeless_ends.hpp"

namespace onnxio::cli {
namespace {

Exit run_extract(const Arguments& arguments) {
    const std::vector<std::string> inputs = arguments.values("--input");
    const std::vector<std::string> outputs = arguments.values("--output");
    const ExtractOptions options{.inputs = std::vector<String>(inputs.begin(), inputs.end()),
                                 .outputs = std::vector<String>(outputs.begin(), outputs.end())};
    const ModelProto part = extract_part(read_model(arguments), options);
    std::vector<String> named = options.inputs;
    named.insert(named.end(), options.outputs.begin(), options.outputs.end());
    warn_of_shapeless_ends(arguments.log, *part.graph, named);
    write_model(arguments, part);
    return Exit::success;
}

}  // namespace

Command extract_command() {
    return {
        .name = "extract",
        .summary = "Cut out the part of a model between some of its values",
        .parameters =
            {
                model_argument(),
                output_argument(),
                repeatable("--input", "NAME", "A value to start from (default: the model's inputs)"),
                repeatable("--output", "NAME", "A value to end at (default: the model's outputs)"),
                from_option(),
                to_option(),
                weights_option(),
            },
        .run = run_extract,
    };
}

}  // namespace onnxio::cli
