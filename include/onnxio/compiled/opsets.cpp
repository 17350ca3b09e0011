#include "onnxio/passes/detail/opsets/bodies.hpp"
