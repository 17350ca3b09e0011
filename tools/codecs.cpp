// The one file that holds the codecs, for the programs built with ONNXIO_SEPARATE_COMPILATION.
#define ONNXIO_IMPLEMENTATION
#include "onnxio/onnxio.hpp"
