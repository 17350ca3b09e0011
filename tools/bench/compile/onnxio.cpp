// Load and save a model, in any of the four formats.
#include <onnxio/onnxio.hpp>

int main(int, char** argv) {
    onnxio::save_model(onnxio::load_model(argv[1]), argv[2]);
}
