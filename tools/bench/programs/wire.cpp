// onnxio on the binary format.
#include <onnxio/onnxio.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    const onnxio::LoadOptions load_options{.threads = args.number("threads", 1)};
    const onnxio::SaveOptions save_options{.sync = args.number("sync") != 0,
                                           .threads = args.number("threads", 1)};
    const auto decode = [&](const std::string& path) { return onnxio::load_model(path, load_options); };
    const auto encode = [&](const onnxio::ModelProto& model) {
        return onnxio::serialize(model, save_options);
    };

    if (args.operation == "save") {
        const onnxio::ModelProto model = decode(args.file);
        bench::measure([&] {
            onnxio::save_model(model, args.text("to"), save_options);
            return true;
        });
    } else if (args.operation == "parse-folder") {
        bench::measure_each(bench::contents_under(args.file), [&](const std::string& bytes) {
            return onnxio::load_model_from_string(bytes, load_options);
        });
    } else if (args.operation.ends_with("-warm")) {
        const bool copies = args.number("copy") != 0;
        const auto owner = std::make_shared<int>();  // so that references are counted, as for a mapped file
        const auto parse = [&](const std::string& bytes) {
            return copies ? onnxio::load_model_from_string(bytes, load_options)
                          : onnxio::load_model(onnxio::Bytes::borrow(bytes, owner), load_options);
        };
        bench::measure_warm(args, parse, encode);
    } else {
        bench::measure_codec(args, decode, encode);
    }
}
