#include "onnxio/shapes/detail/bodies.hpp"
