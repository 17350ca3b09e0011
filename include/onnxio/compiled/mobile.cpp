#include "onnxio/mobile/detail/bodies.hpp"
