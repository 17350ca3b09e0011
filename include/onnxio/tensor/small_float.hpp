#pragma once

#include "onnxio/tensor/detail/float_layout.hpp"

namespace onnxio {

using Float16 = detail::HalfFloat<detail::float16_layout>;
using BFloat16 = detail::HalfFloat<detail::bfloat16_layout>;

}  // namespace onnxio
