// onnxio convert: the same message in another format, or with its weights elsewhere.
#include "command.hpp"
#include "float16.hpp"
#include "model_io.hpp"

namespace onnxio::cli {
namespace {

template <Message T>
Exit convert_as(const Arguments& arguments) {
    write_message(arguments, read_message<T>(arguments));
    return Exit::success;
}

Exit convert(const Arguments& arguments) {
    if (asks_for_float16(arguments)) {
        ModelProto model = read_model(arguments);
        apply_float16(arguments, model);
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
                float16_flag(),
                weights_option(),
            },
        .run = convert,
    };
}

}  // namespace onnxio::cli
