#include <onnxio/onnxio.hpp>

std::string second(const char* path);

std::string second(const char* path) {
    return onnxio::serialize(onnxio::load_model(path), {.format = "textproto"});
}
