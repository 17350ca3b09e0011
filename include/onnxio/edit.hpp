#pragma once

// The editable graph, and renaming, merging and changing the batch.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/convert.hpp"
#include "onnxio/graph.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/ir/node.hpp"
#include "onnxio/ir/patch.hpp"
#include "onnxio/ir/pattern.hpp"
#include "onnxio/ir/rewrite.hpp"
#include "onnxio/passes/batch.hpp"
#include "onnxio/passes/merge.hpp"
#include "onnxio/passes/model_edits.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/passes/detail/edit/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
