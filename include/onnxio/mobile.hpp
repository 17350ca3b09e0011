#pragma once

// Whether a model suits NNAPI, Core ML or another accelerator.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/graph.hpp"
#include "onnxio/mobile/analyze.hpp"
#include "onnxio/mobile/draw.hpp"
#include "onnxio/mobile/explain.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/mobile/detail/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
