#pragma once

// Converting a model to another opset or IR version, or to float16.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/graph.hpp"
#include "onnxio/passes/convert_opset.hpp"
#include "onnxio/passes/float16.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/passes/detail/convert/bodies.hpp"
#include "onnxio/passes/detail/opsets/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
