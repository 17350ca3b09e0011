#pragma once

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/graph/make.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct BatchOptions {
    Log log{};  ///< Hears of the inputs that are left as they are.
};

/// Gives the inputs' first axis a size or a symbol, and repairs the constants that have the old size built
/// in. Unless it can prove that each sample passes to the outputs apart from the others, it names the node
/// in the way and leaves the model as it was.
ONNXIO_API Result<void> try_set_batch(ModelProto& model, const DimSpec& batch,
                                      const BatchOptions& options = {});

inline void set_batch(ModelProto& model, const DimSpec& batch, const BatchOptions& options = {}) {
    try_set_batch(model, batch, options).value();
}

}  // namespace onnxio
