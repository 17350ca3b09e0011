#include "onnxio/io/detail/safetensors/bodies.hpp"
