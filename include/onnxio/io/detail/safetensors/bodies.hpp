#pragma once

// The bodies of what `safetensors.hpp` declares with ONNXIO_API.

#include "onnxio/io/detail/safetensors/data_format.hpp"
#include "onnxio/io/detail/safetensors/load.hpp"
#include "onnxio/io/detail/safetensors/save.hpp"
#include "onnxio/io/detail/weights.hpp"
