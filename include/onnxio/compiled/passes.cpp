#include "onnxio/passes/detail/bodies.hpp"
