#include "onnxio/ir/detail/bodies.hpp"
