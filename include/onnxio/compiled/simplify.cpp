#include "onnxio/passes/detail/simplify/bodies.hpp"
