#define ONNXIO_IMPLEMENTATION
#include "onnxio/npy.hpp"
#include "onnxio/onnxio.hpp"
