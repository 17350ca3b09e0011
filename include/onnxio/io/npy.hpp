#pragma once

#include <filesystem>
#include <string>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/io/detail/endpoints.hpp"
#include "onnxio/io/options.hpp"
#include "onnxio/schema/tensor.hpp"

namespace onnxio {

/// An unnamed tensor from a path, a `std::istream` or `Bytes`, whose bytes it shares where the layout allows.
/// Of the options, `map_files`, `limits` and `progress` apply.
ONNXIO_API Result<TensorProto> try_load_npy(const detail::Source& source, const LoadOptions& options = {});

inline TensorProto load_npy(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load_npy(source, options).value();
}

/// The contents of an .npy file. A type that NumPy lacks, such as bfloat16, is an error.
ONNXIO_API Result<std::string> try_serialize_npy(const TensorProto& tensor);

inline std::string serialize_npy(const TensorProto& tensor) {
    return try_serialize_npy(tensor).value();
}

/// Replaces a regular file in one step, so a failure leaves the old one.
ONNXIO_API Result<void> try_save_npy(const TensorProto& tensor, const std::filesystem::path& path);

inline void save_npy(const TensorProto& tensor, const std::filesystem::path& path) {
    try_save_npy(tensor, path).value();
}

}  // namespace onnxio
