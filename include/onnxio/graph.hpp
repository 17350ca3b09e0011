#pragma once

// Walking, editing, building, checking and comparing models.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/detail/diff/differ.hpp"
#include "onnxio/graph/diff.hpp"
#include "onnxio/graph/dimensions.hpp"
#include "onnxio/graph/dot.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/graph/get_attribute.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/graph/summary.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/ops.hpp"
#include "onnxio/passes/builder.hpp"
#include "onnxio/passes/check.hpp"
#include "onnxio/passes/extract.hpp"
#include "onnxio/passes/inline_functions.hpp"
#include "onnxio/passes/simplify.hpp"
#include "onnxio/schema.hpp"
#include "onnxio/shapes/infer.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/make_tensor.hpp"
#include "onnxio/tensor/sparse.hpp"
#include "onnxio/tensor/type_text.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/graph/detail/bodies.hpp"
#include "onnxio/ir/detail/bodies.hpp"
#include "onnxio/passes/detail/bodies.hpp"
#include "onnxio/passes/detail/simplify/bodies.hpp"
#include "onnxio/shapes/detail/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
