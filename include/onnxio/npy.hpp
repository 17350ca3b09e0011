#pragma once

// Tensors from and to NumPy's .npy files, and the functions that make and read their values.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/io/npy.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/make_tensor.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/io/detail/npy.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
