#include "onnxio/tensorflow/detail/bodies.hpp"
