#include "fixing.hpp"

#include "onnxio/graph.hpp"
#include "options.hpp"

namespace onnxio::cli {
namespace {

/// Reads "1,3,224,224".
std::vector<std::int64_t> parse_dims(std::string_view text) {
    std::vector<std::int64_t> dims;
    while (true) {
        const std::size_t comma = text.find(',');
        dims.push_back(parse_count("--input-shape", text.substr(0, comma)));
        if (comma == std::string_view::npos) {
            return dims;
        }
        text.remove_prefix(comma + 1);
    }
}

}  // namespace

Parameter input_shape_option() {
    return repeatable("--input-shape", "NAME=N,...",
                      "Give an input a shape, even where its dimensions have no names");
}

void fix_shapes(const Arguments& arguments, ModelProto& model) {
    for (const auto& [name, size] : given_dims(arguments)) {
        fix_dimension(model, name, size);
    }
    for (const Setting& setting : given_settings(arguments, input_shape_option())) {
        fix_input_shape(model, setting.name, parse_dims(setting.value));
    }
}

}  // namespace onnxio::cli
