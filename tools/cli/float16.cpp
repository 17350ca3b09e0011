#include "float16.hpp"

#include "console.hpp"
#include "onnxio/passes/float16.hpp"

namespace onnxio::cli {
namespace {

std::vector<Parameter> float16_options() {
    return {
        flag("--weights-only", "With --float16: store the weights as float16, and compute in float")
            .excludes("--float16-io"),
        flag("--float16-io", "With --float16: convert the model's inputs and outputs too"),
        repeatable("--keep-op", "OPERATOR", "With --float16: keep this operator in float"),
        repeatable("--keep-node", "NAME", "With --float16: keep the node with this name or output in float"),
    };
}

}  // namespace

Parameter float16_flag() {
    Parameter float16 = flag("--float16", "Convert the weights and the computation to float16");
    float16.companions = float16_options;
    return float16;
}

bool asks_for_float16(const Arguments& arguments) {
    const bool is_asked = arguments.has("--float16");
    for (const Parameter& companion : float16_options()) {
        if (!is_asked && arguments.has(companion.name)) {
            fail(companion.name + " needs --float16");
        }
    }
    if (is_asked && arguments.value("--type") != "model") {
        fail("--float16 applies to models only");
    }
    return is_asked;
}

void apply_float16(const Arguments& arguments, ModelProto& model) {
    ProgressBar bar("Converting", arguments.log);
    const Float16Options options{
        .weights_only = arguments.has("--weights-only"),
        .inputs_and_outputs = arguments.has("--float16-io"),
        .keep_operators = arguments.values("--keep-op"),
        .keep_nodes = arguments.values("--keep-node"),
        .log = arguments.log,
        .progress = bar.callback(),
    };
    const Result<Float16Report> report = try_convert_to_float16(model, options);
    if (!report) {
        throw report.error().in_file(arguments.value("IN"));
    }
    using detail::counted;
    arguments.log.info(detail::concat("converted ", counted(report->converted_constants, "constant"), " and ",
                                      counted(report->converted_nodes, "node"), ", left ",
                                      report->float_nodes, " in float, and added ",
                                      counted(report->added_casts, "cast")));
}

}  // namespace onnxio::cli
