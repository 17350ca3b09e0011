#pragma once

// Tensors from and to safetensors files, and the weights of a model by their names.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/binary.hpp"
#include "onnxio/io/safetensors.hpp"
#include "onnxio/io/weights.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/io/detail/safetensors/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
