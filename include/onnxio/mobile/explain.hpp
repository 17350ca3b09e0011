#pragma once

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/mobile/report.hpp"

namespace onnxio::mobile {

/// Writes the report line by line: doubts as warnings, the findings as info, and each partition's nodes
/// and the lesser replacements as debug.
ONNXIO_API void explain(const Report& report, const Log& log);

}  // namespace onnxio::mobile
