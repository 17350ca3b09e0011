// The floor for a codec that copies: the bytes of a file, into new memory.
#include "measure.hpp"

int main(int argc, char** argv) {
    const bench::Arguments args(argc, argv);
    bench::measure([&] { return std::string(bench::Input(args.file).bytes()); });
}
