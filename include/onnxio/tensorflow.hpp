#pragma once

// All of `onnxio.hpp`, with TensorFlow's frozen graphs in `onnxio::tf`.

#include "onnxio/onnxio.hpp"
#include "onnxio/tensorflow/constants.hpp"
#include "onnxio/tensorflow/files.hpp"
#include "onnxio/tensorflow/frozen_graph.hpp"
#include "onnxio/tensorflow/tensorboard.hpp"
