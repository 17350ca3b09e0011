// onnxio on safetensors files.
#include <onnxio/safetensors.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    const auto export_weights = [&] {
        onnxio::save_safetensors({onnxio::weights_of(onnxio::load_binary(args.file))}, args.text("to"),
                                 {.sync = false});
        return true;
    };
    if (args.operation == "open") {
        bench::measure([&] { return onnxio::load_safetensors(args.file); });
    } else if (args.operation == "export") {
        bench::measure(export_weights);
    } else {
        bench::require(args.operation == "make", "a known operation");
        export_weights();
    }
}
