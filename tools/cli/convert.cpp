// onnxio convert: the same message in another format, opset or precision, or with its weights elsewhere.
#include "command.hpp"
#include "float16.hpp"
#include "model_io.hpp"
#include "onnxio/passes/convert_opset.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

template <Message T>
Exit convert_as(const Arguments& arguments) {
    write_message(arguments, read_message<T>(arguments));
    return Exit::success;
}

std::optional<std::int64_t> given_version(const Arguments& arguments, std::string_view option) {
    if (!arguments.has(option)) {
        return std::nullopt;
    }
    if (arguments.value("--type") != "model") {
        fail(detail::concat(option, " applies only to a model"));
    }
    return parse_count(option, arguments.value(option));
}

void conclude(const Arguments& arguments, const Result<void>& converted) {
    if (!converted) {
        throw converted.error().in_file(arguments.value("IN") == "-" ? "" : arguments.value("IN"));
    }
}

Exit convert(const Arguments& arguments) {
    const std::optional<std::int64_t> opset = given_version(arguments, "--opset");
    const std::optional<std::int64_t> ir_version = given_version(arguments, "--ir-version");
    const bool narrows = asks_for_float16(arguments);
    if (opset || narrows || ir_version) {
        const ConvertOptions options{.limits = given_limits(arguments), .log = arguments.log};
        ModelProto model = read_model(arguments);
        // The opset decides what may be float16, and sets an IR version that the user's own overrides.
        if (opset) {
            conclude(arguments, try_convert_opset(model, *opset, options));
        }
        if (narrows) {
            apply_float16(arguments, model);
        }
        if (ir_version) {
            conclude(arguments, try_convert_ir_version(model, *ir_version, options));
        }
        write_model(arguments, model);
        return Exit::success;
    }
    const std::string type = arguments.value("--type");
    if (type == "tensor") {
        return convert_as<TensorProto>(arguments);
    }
    if (type == "sequence") {
        return convert_as<SequenceProto>(arguments);
    }
    return type == "optional" ? convert_as<OptionalProto>(arguments) : convert_as<ModelProto>(arguments);
}

}  // namespace

Command convert_command() {
    return {
        .name = "convert",
        .summary = "Write a model in another format, or with its weights elsewhere",
        .parameters =
            {
                positional("IN", "The input, or - for standard input"),
                output_argument(),
                from_option(),
                to_option(),
                choice("--type", {"model", "tensor", "sequence", "optional"}, "What the input holds",
                       "model"),
                option("--opset", "N", "Convert the standard operators to this opset"),
                option("--ir-version", "N", "Set the IR version, and drop or rewrite what it lacks"),
                float16_flag(),
                weights_option(),
            },
        .run = convert,
    };
}

}  // namespace onnxio::cli
