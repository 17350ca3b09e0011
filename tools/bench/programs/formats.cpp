// onnxio on any of the four formats.
#include <onnxio/onnxio.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    const std::string format = args.text("format");
    if (args.operation == "read") {
        bench::measure([&] { return onnxio::load_model(args.file, {.format = format}); });
    } else if (args.operation == "write") {
        const onnxio::ModelProto model = onnxio::load_model(args.file);
        bench::measure([&] { return onnxio::serialize(model, {.format = format}); });
    } else {
        bench::require(args.operation == "convert", "a known operation");
        onnxio::save_model(onnxio::load_model(args.file), args.text("to"));
    }
}
