// Does the library's work on model after model, which spares library.py a process for each.
// A request is a line "ACTION FROM TO SIZE" and a model. A reply is a line "ok SIZE" and a model, or
// "error SIZE" and a message.
#include <iostream>
#include <string>

#include "onnxio/graph.hpp"
#include "onnxio/onnxio.hpp"

int main() {
    using namespace onnxio;
    std::string action;
    std::string from;
    std::string to;
    std::streamsize size = 0;
    while (std::cin >> action >> from >> to >> size) {
        std::string bytes(static_cast<std::size_t>(size), '\0');
        std::cin.ignore().read(bytes.data(), size);
        Result<ModelProto> model =
            try_load_from_string<ModelProto>(bytes, {.format = from, .load_external_data = false});
        if (model && action == "infer-shapes") {
            infer_shapes(*model);
        }
        const Result<std::string> written =
            model ? try_serialize(*model, {.format = to, .weights = Weights::keep}) : model.error();
        const std::string reply = written ? *written : written.error().what();
        std::cout << (written ? "ok " : "error ") << reply.size() << '\n' << reply << std::flush;
    }
}
