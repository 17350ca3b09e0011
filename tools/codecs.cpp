// The one file that holds the codecs, for the programs built with ONNXIO_SEPARATE_COMPILATION.
#define ONNXIO_IMPLEMENTATION
#if __has_include("onnxio/onnxio.hpp")
#include "onnxio/onnxio.hpp"
#endif
