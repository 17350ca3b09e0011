#pragma once

// Tensors from and to NumPy's .npy files.

#include "onnxio/io/npy.hpp"
