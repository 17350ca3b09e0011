#pragma once

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct InlineOptions {
    Limits limits{};  ///< On the result, as if it were loaded from the original's file.
    Log log{};
};

/// Replaces every call of a model function by its body, and removes the functions. It refuses recursion
/// and a result beyond the limits, and then leaves the model as it was.
ONNXIO_API Result<void> try_inline_functions(ModelProto& model, const InlineOptions& options = {});

inline void inline_functions(ModelProto& model, const InlineOptions& options = {}) {
    try_inline_functions(model, options).value();
}

}  // namespace onnxio
