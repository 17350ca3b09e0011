#pragma once

#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/mobile/provider.hpp"

namespace onnxio::mobile {

/// Which edition of ONNX Runtime's mobile checker to follow, in its operators and its way of counting.
enum class Rules { v1_26, v2022 };

ONNXIO_API std::vector<Provider> default_providers(Rules rules = Rules::v1_26);

}  // namespace onnxio::mobile
