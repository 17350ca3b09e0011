// onnxio infer-shapes: adds the types and shapes that follow from a model's inputs.
#include <vector>

#include "command.hpp"
#include "fixing.hpp"
#include "model_io.hpp"
#include "onnxio/graph.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

Exit infer(const Arguments& arguments) {
    ModelProto model = read_model(arguments);
    fix_shapes(arguments, model);
    const std::vector<Finding> findings =
        infer_shapes(model, {.expressions = arguments.has("--expressions")});
    // Standard output may carry the model, so findings are messages.
    for (const Finding& finding : findings) {
        arguments.log.write(finding.severity == Severity::error ? LogLevel::error : LogLevel::warning,
                            detail::concat(finding.path, ": ", finding.message));
    }
    write_model(arguments, model);
    return has_errors(findings) ? Exit::finding : Exit::success;
}

}  // namespace

Command infer_shapes_command() {
    return {
        .name = "infer-shapes",
        .summary = "Add the types and shapes of computed values",
        .parameters = {model_argument(), output_argument(), dim_option(), input_shape_option(),
                       flag("--expressions",
                            "Also write sizes such as (height+1)//2, in the inputs' symbols"),
                       from_option(), to_option(), weights_option()},
        .run = infer,
    };
}

}  // namespace onnxio::cli
