#pragma once

// All of `onnxio.hpp`, with TensorFlow's frozen graphs in `onnxio::tf`.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/onnxio.hpp"
#include "onnxio/tensorflow/constants.hpp"
#include "onnxio/tensorflow/files.hpp"
#include "onnxio/tensorflow/frozen_graph.hpp"
#include "onnxio/tensorflow/tensorboard.hpp"

#if ONNXIO_WITH_BODIES
#include "onnxio/tensorflow/detail/bodies.hpp"
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
