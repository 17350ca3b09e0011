#include "model_io.hpp"

#include <iostream>

#include "console.hpp"
#include "onnxio/onnxio.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

std::vector<std::string> format_names() {
    return {"protobuf", "textproto", "json", "onnxtxt"};
}

}  // namespace

Parameter from_option() {
    return choice("--from", format_names(), "The input's format, if its extension does not tell");
}

Parameter to_option() {
    return choice("--to", format_names(), "The output's format, if its extension does not tell");
}

Parameter weights_option() {
    return choice("--weights", {"auto", "keep", "inline", "external"}, "Where the weights go", "auto");
}

ModelProto read_model(const Arguments& arguments, std::string_view name, ExternalWeights weights) {
    ProgressBar bar("Reading", arguments.log);
    LoadOptions options{.format = arguments.value("--from")};
    options.load_external_data = weights == ExternalWeights::load && arguments.value("--weights") != "keep";
    options.log = arguments.log;
    options.progress = bar.callback();
    options.threads = core_count();
    const std::string source = arguments.value(name);
    return source == "-" ? load_model(std::cin, options) : load_model(to_path(source), options);
}

void write_model(const Arguments& arguments, const ModelProto& model) {
    ProgressBar bar("Writing", arguments.log);
    SaveOptions options{.format = arguments.value("--to")};
    options.log = arguments.log;
    options.progress = bar.callback();
    options.threads = core_count();
    const std::string target = arguments.value("OUT");
    if (target == "-") {
        save_model(model, std::cout, options);
    } else {
        save_model(model, to_path(target), options);
    }
}

}  // namespace onnxio::cli
