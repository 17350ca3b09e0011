#pragma once

// The bodies of what `shapes/` declares with ONNXIO_API.

#include "onnxio/shapes/detail/algebra/bodies.hpp"
#include "onnxio/shapes/detail/evaluate.hpp"
#include "onnxio/shapes/detail/infer.hpp"
#include "onnxio/shapes/detail/stepwise.hpp"
