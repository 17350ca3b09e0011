#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/ops/detail/tables/arithmetic.hpp"
#include "onnxio/ops/detail/tables/control.hpp"
#include "onnxio/ops/detail/tables/conversion.hpp"
#include "onnxio/ops/detail/tables/generators.hpp"
#include "onnxio/ops/detail/tables/image.hpp"
#include "onnxio/ops/detail/tables/layers.hpp"
#include "onnxio/ops/detail/tables/layout.hpp"
#include "onnxio/ops/detail/tables/microsoft_fused.hpp"
#include "onnxio/ops/detail/tables/microsoft_quantized.hpp"
#include "onnxio/ops/detail/tables/ml.hpp"
#include "onnxio/ops/detail/tables/preview.hpp"
#include "onnxio/ops/detail/tables/reduction.hpp"
#include "onnxio/ops/detail/tables/unary.hpp"

// The built-in signatures are those of ONNX 1.22, which a test compares them with. Attention 25 and all
// versions 28 come from the source of ONNX 1.23. They are not compared, and opset 28 is not complete.
namespace onnxio::detail::signatures {

inline constexpr std::string_view microsoft_domain = "com.microsoft";

struct Domain {
    std::string_view name;
    std::int64_t newest_opset;
};

inline constexpr Domain built_in_domains[] = {
    {"", 27},
    {"ai.onnx.ml", 5},
    {"ai.onnx.preview", 1},
    {"ai.onnx.preview.training", 1},
    {microsoft_domain, 1},
};

struct Family {
    std::string_view domain;
    std::string_view text;  ///< MSVC allows a literal 16 KB at most.
};

inline constexpr Family families[] = {
    {"", arithmetic_table},
    {"", control_table},
    {"", conversion_table},
    {"", generators_table},
    {"", image_table},
    {"", layers_table},
    {"", layout_table},
    {"", reduction_table},
    {"", unary_table},
    {"ai.onnx.ml", ml_table},
    {"ai.onnx.preview", preview_table},
    {"ai.onnx.preview.training", training_table},
    {microsoft_domain, microsoft_fused_table},
    {microsoft_domain, microsoft_quantized_table},
};

}  // namespace onnxio::detail::signatures
