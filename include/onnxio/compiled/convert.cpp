#include "onnxio/passes/detail/convert/bodies.hpp"
