#pragma once

// Tensors from and to NumPy's .npy files, and the functions that make and read their values.

#include "onnxio/io/npy.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/make_tensor.hpp"
