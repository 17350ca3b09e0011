#include "onnxio/ops/detail/bodies.hpp"
