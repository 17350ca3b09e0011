#pragma once

// The bodies of what `shapes/` declares with ONNXIO_API.

#include "onnxio/shapes/detail/infer.hpp"
