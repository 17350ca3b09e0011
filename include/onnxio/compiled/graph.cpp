#include "onnxio/graph/detail/bodies.hpp"
