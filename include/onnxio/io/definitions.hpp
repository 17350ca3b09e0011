#pragma once

// The definitions behind `onnxio.hpp`. With ONNXIO_SEPARATE_COMPILATION, include this where you load or
// save a message that is not in `ONNXIO_FOR_EACH_ROOT`.

#include "onnxio/io/detail/all_codecs.hpp"
#include "onnxio/io/detail/load.hpp"
#include "onnxio/io/detail/model_writer.hpp"
#include "onnxio/io/detail/save.hpp"
#include "onnxio/io/load_and_save.hpp"
