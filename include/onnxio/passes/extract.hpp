#pragma once

#include <utility>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/core/string_list.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

/// The model that computes `outputs` from `inputs`, which are any values of the main graph. It keeps the
/// initializers and functions that it needs, and no training information. Where a new input or output
/// has no declared type or rank, it runs `infer_shapes` first.
ONNXIO_API Result<ModelProto> try_extract(ModelProto model, const StringList& inputs,
                                          const StringList& outputs);

inline ModelProto extract(ModelProto model, const StringList& inputs, const StringList& outputs) {
    return try_extract(std::move(model), inputs, outputs).value();
}

}  // namespace onnxio
