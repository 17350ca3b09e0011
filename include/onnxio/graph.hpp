#pragma once

// Walking, editing, building, checking and comparing models.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/graph/attribute.hpp"
#include "onnxio/graph/builder.hpp"
#include "onnxio/graph/check.hpp"
#include "onnxio/graph/diff.hpp"
#include "onnxio/graph/dimensions.hpp"
#include "onnxio/graph/dot.hpp"
#include "onnxio/graph/extract.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/graph/inline_functions.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/graph/shapes/infer.hpp"
#include "onnxio/graph/simplify/simplify.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/schema.hpp"

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
