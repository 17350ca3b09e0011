#pragma once

// Running, timing and comparing models. Needs ONNX Runtime's C header and library.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/graph/get_attribute.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/runtime/compare.hpp"
#include "onnxio/runtime/session.hpp"
#include "onnxio/runtime/timing.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/graph/detail/lookup.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
