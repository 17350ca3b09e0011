// Load and save a model, without the text formats.
#include <onnxio/binary.hpp>

int main(int, char** argv) {
    onnxio::save_binary(onnxio::load_binary<onnxio::ModelProto>(argv[1]), argv[2]);
}
