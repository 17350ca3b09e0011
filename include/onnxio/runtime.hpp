#pragma once

// Running models. Needs ONNX Runtime's C header and library.

#include "onnxio/onnxio.hpp"
#include "onnxio/runtime/session.hpp"
