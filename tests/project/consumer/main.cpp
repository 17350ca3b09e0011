// A stranger's program: it loads a model, signs it and saves it.
#ifdef SINGLE_HEADER
#include SINGLE_HEADER
#else
#include <onnxio/binary.hpp>
#endif

// Names that the library uses for its own parameters.
int value, path, message, text, node;

int main(int, char** argv) {
    auto model = onnxio::load_binary<onnxio::ModelProto>(argv[1]);
    model.producer_name = "consumer of onnxio " ONNXIO_VERSION;
    onnxio::save_binary(model, argv[2]);
}
