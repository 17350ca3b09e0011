#pragma once

// What each operator takes and gives, and a view of a node that knows it.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/ops/node_view.hpp"
#include "onnxio/ops/signature.hpp"
#include "onnxio/ops/types.hpp"
#include "onnxio/schema.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/graph/detail/lookup.hpp"
#include "onnxio/ops/detail/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
