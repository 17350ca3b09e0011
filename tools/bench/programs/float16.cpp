// The example that converts weights, from its first step to its last, and a change of opset.
#define main example_main
#include "../../../examples/to_float16.cpp"
#undef main

#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    if (args.operation == "opset") {
        bench::measure([&] {
            onnxio::ModelProto model = onnxio::load_binary(args.file);
            onnxio::convert_opset(model, 21);
            onnxio::save_binary(model, args.text("to"));
            return true;
        });
        return 0;
    }
    bench::measure([&] { return convert(args.file.c_str(), args.text("to").c_str()); });
}
