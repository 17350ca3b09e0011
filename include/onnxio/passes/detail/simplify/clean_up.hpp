#pragma once

#include <cstdint>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio::detail::simplifying {

/// What the result of the passes is for.
enum class Aim : std::uint8_t {
    saving,
    mirroring,  ///< It shows the nodes that a runtime would have, however that treats narrow weights.
    counting,   ///< Likewise, and it will never run, so new weights get a type and dims but no values.
};

/// Runs the passes that mirror what ONNX Runtime does to a model before it hands out the nodes.
ONNXIO_API void clean_up_like_runtime(ModelProto& model, Aim aim, const Log& log);

}  // namespace onnxio::detail::simplifying
