#pragma once

#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/detail/string_lists.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

/// The model that computes `outputs` from `inputs`, which are any values of the main graph. It keeps the
/// initializers and functions that it needs, and no training information. Where a new input or output
/// has no declared type or rank, it runs `infer_shapes` first.
ONNXIO_API Result<ModelProto> try_extract(ModelProto model, const std::vector<String>& inputs,
                                          const std::vector<String>& outputs);

inline ModelProto extract(ModelProto model, const std::vector<String>& inputs,
                          const std::vector<String>& outputs) {
    return try_extract(std::move(model), inputs, outputs).value();
}

/// The same with any ranges of strings, one of which may be a braced list.
template <StringRange Inputs = std::vector<String>, StringRange Outputs = std::vector<String>>
    requires detail::NeedCopying<String, Inputs, Outputs>
Result<ModelProto> try_extract(ModelProto model, Inputs&& inputs, Outputs&& outputs) {
    return try_extract(std::move(model), detail::copy_strings<String>(inputs),
                       detail::copy_strings<String>(outputs));
}

template <StringRange Inputs = std::vector<String>, StringRange Outputs = std::vector<String>>
    requires detail::NeedCopying<String, Inputs, Outputs>
ModelProto extract(ModelProto model, Inputs&& inputs, Outputs&& outputs) {
    return try_extract(std::move(model), inputs, outputs).value();
}

struct ExtractOptions {
    std::vector<String> inputs{};   ///< Empty for the model's own.
    std::vector<String> outputs{};  ///< Likewise.
};

/// Like `try_extract`, with defaults. It declares only the new inputs and outputs, as fully as inference
/// can, and refuses an input whose type is unknown.
ONNXIO_API Result<ModelProto> try_extract_part(ModelProto model, const ExtractOptions& options);

inline ModelProto extract_part(ModelProto model, const ExtractOptions& options) {
    return try_extract_part(std::move(model), options).value();
}

}  // namespace onnxio
