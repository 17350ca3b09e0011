// With second.cpp, two files that include the whole library and convert the same model.
#include <onnxio/onnxio.hpp>

// Names that the library uses for its own parameters.
int value, path, message, text, node;

std::string second(const char* file);

int main(int, char** argv) {
    const onnxio::ModelProto model = onnxio::load_model(argv[1]);
    const std::string written = second(argv[1]);
    return onnxio::load_model_from_string(written, {.format = "textproto"}) == model ? 0 : 1;
}
