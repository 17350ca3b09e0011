#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"

namespace onnxio::mobile {

/// An accelerator, as far as the analysis knows it.
struct Provider {
    std::string name{};
    /// From an operator that it runs, as "ai.onnx:Conv", to the conditions on it, which are only reported.
    std::map<std::string, std::string> operators{};
    std::optional<std::size_t> max_rank{};  ///< Of a node's inputs.
};

/// Reads a list with one operator on each line, as `Conv` or `domain:Conv`, and then perhaps its caveat.
/// Empty lines and those that start with `#` are skipped.
ONNXIO_API Result<Provider> try_parse_provider(std::string name, std::string_view list);

inline Provider parse_provider(std::string name, std::string_view list) {
    return try_parse_provider(std::move(name), list).value();
}

}  // namespace onnxio::mobile
