// Stores a model's weights as float16, in a data file. They are converted one at a time, so the model may be
// larger than memory. A Cast after each keeps the computation in float.
//
// usage: to_float16 IN OUT
#include <cstdio>
#include <onnxio/binary.hpp>
#include <onnxio/convert.hpp>

namespace {

/// Returns how many tensors it converted.
std::size_t convert(const char* from, const char* to) {
    onnxio::ModelProto model = onnxio::load_binary(from);  // maps the weights, and reads none
    const onnxio::Float16Report report = onnxio::convert_to_float16(model, {.weights_only = true});
    onnxio::save_binary(model, to, {.weights = onnxio::Weights::external});
    return report.converted_constants;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: to_float16 IN OUT\n", stderr);
        return 2;
    }
    try {
        std::printf("converted %zu tensors\n", convert(argv[1], argv[2]));
        return 0;
    } catch (const onnxio::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
