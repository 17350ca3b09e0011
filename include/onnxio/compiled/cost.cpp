#include "onnxio/passes/detail/cost/bodies.hpp"
