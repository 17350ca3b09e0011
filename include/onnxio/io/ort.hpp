#pragma once

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/io/detail/endpoints.hpp"
#include "onnxio/io/options.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

/// The model in an ORT-format file, from a path, a `std::istream` or `Bytes`, which its tensors share.
/// Of the options, `map_files`, `limits` and `progress` apply.
ONNXIO_API Result<ModelProto> try_load_ort(const detail::Source& source, const LoadOptions& options = {});

inline ModelProto load_ort(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load_ort(source, options).value();
}

/// The format "ort", for a `Registry`. It reads a file without the ORT format's identifier as protobuf,
/// and it cannot be written.
ONNXIO_API Format ort_format();

}  // namespace onnxio
