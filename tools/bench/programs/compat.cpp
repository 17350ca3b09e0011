// The compatibility classes, with the calls that libonnx.cpp makes.
#include <onnx/onnx_pb.h>

#include <fstream>

#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    const auto decode = [](const std::string& path) {
        onnx::ModelProto model;
        bench::require(model.ParseFromString(bench::Input(path).bytes()), "a valid model");
        return model;
    };

    if (args.operation == "stream") {
        bench::measure([&] {
            onnx::ModelProto model;
            std::ifstream file(args.file, std::ios::binary);
            bench::require(model.ParseFromIstream(&file), "a valid model");
            return model;
        });
    } else {
        bench::measure_codec(args, decode,
                             [](const onnx::ModelProto& model) { return model.SerializeAsString(); });
    }
}
