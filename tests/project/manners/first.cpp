// With second.cpp, two files that include the whole library and convert the same model.
#include <onnxio/onnxio.hpp>

std::string second(const char* path);

int main(int, char** argv) {
    const onnxio::ModelProto model = onnxio::load_model(argv[1]);
    const std::string text = second(argv[1]);
    return onnxio::load_model_from_string(text, {.format = "textproto"}) == model ? 0 : 1;
}
