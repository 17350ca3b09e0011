// The example that converts weights, from its first step to its last.
#define main example_main
#include "../../../examples/to_float16.cpp"
#undef main

#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    bench::measure([&] { return convert(args.file.c_str(), args.text("to").c_str()); });
}
