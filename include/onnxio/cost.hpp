#pragma once

// What a model costs to run, and what its weights hold.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/graph.hpp"
#include "onnxio/graph/statistics.hpp"
#include "onnxio/passes/cost.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/passes/detail/cost/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
