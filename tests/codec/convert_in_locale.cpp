// Converts a model as a program does that has taken on its user's locale.
// usage: convert_in_locale FROM TO < IN > OUT
#include <cstdio>
#include <iostream>
#include <locale>

#include "onnxio/onnxio.hpp"

int main(int count, char** arguments) {
    if (count != 3) {
        return 2;
    }
    std::locale::global(std::locale(""));
    std::cin.imbue(std::locale());
    std::cout.imbue(std::locale());
    std::fprintf(stderr, "%.1f", 1.5);  // Shows that the locale is in force.
    const onnxio::ModelProto model = onnxio::load_model(std::cin, {.format = arguments[1]});
    onnxio::save_model(model, std::cout, {.format = arguments[2]});
}
