#include "onnxio/passes/detail/edit/bodies.hpp"
