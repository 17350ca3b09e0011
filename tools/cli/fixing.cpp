#include "fixing.hpp"

#include "onnxio/graph/dimensions.hpp"
#include "options.hpp"

namespace onnxio::cli {

Parameter input_shape_option() {
    return repeatable("--input-shape", "NAME=N,...",
                      "Give an input a shape, even where its dimensions have no names");
}

void fix_shapes(const Arguments& arguments, ModelProto& model) {
    for (const auto& [name, size] : given_dims(arguments)) {
        fix_dimension(model, name, size);
    }
    for (const std::string& text : arguments.values("--input-shape")) {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string::npos || equals == 0) {
            fail("--input-shape takes NAME=N,..., not " + detail::quote(text));
        }
        std::vector<std::int64_t> dims;
        for (std::size_t at = equals; at != std::string::npos;) {
            const std::size_t first = at + 1;
            at = text.find(',', first);
            dims.push_back(parse_count("--input-shape", text.substr(first, at - first)));
        }
        fix_input_shape(model, text.substr(0, equals), dims);
    }
}

}  // namespace onnxio::cli
