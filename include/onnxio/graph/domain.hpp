#pragma once

#include <string_view>

namespace onnxio {

/// Whether the domain is that of the standard operators, which has two spellings.
constexpr bool is_default_domain(std::string_view domain) noexcept {
    return domain.empty() || domain == "ai.onnx";
}

}  // namespace onnxio
