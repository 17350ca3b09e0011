// onnxio on models that are mostly weights.
#include <onnxio/binary.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    if (args.operation == "open") {
        bench::measure([&] { return onnxio::load_binary(args.file); });
    } else if (args.operation == "sum") {
        bench::measure([&] {
            const onnxio::ModelProto model = onnxio::load_binary(args.file);
            std::uint64_t sum = 0;
            for (const onnxio::TensorProto& tensor : model.graph->initializer) {
                sum += bench::sum_of(tensor.raw_data.view());
            }
            return sum;
        });
    } else if (args.operation == "edit") {
        const auto written = std::filesystem::last_write_time(args.file + ".data");
        bench::measure([&] {
            onnxio::ModelProto model = onnxio::load_binary(args.file);
            model.doc_string = "edited";
            onnxio::save_binary(model, args.file);
            return true;
        });
        bench::require(std::filesystem::last_write_time(args.file + ".data") == written, "untouched data");
    } else {
        bench::require(args.operation == "convert", "a known operation");
        bench::measure([&] {
            onnxio::save_binary(onnxio::load_binary(args.file), args.text("to"),
                                {.sync = args.number("sync") != 0});
            return true;
        });
    }
}
