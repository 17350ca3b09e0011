#pragma once

// Reads models in ONNX Runtime's own format, which mobile apps ship as .ort files.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/binary.hpp"
#include "onnxio/io/ort.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/io/detail/ort.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
