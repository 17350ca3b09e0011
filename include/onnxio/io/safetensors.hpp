#pragma once

#include "onnxio/codec/safetensors_contents.hpp"
#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/io/detail/endpoints.hpp"
#include "onnxio/io/options.hpp"

namespace onnxio {

/// The tensors of a path, a `std::istream` or `Bytes`, whose bytes they share. A path that ends in ".json" is
/// the index of a sharded set, whose shards are found as a model's data files are.
ONNXIO_API Result<Safetensors> try_load_safetensors(const detail::Source& source,
                                                    const LoadOptions& options = {});

inline Safetensors load_safetensors(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load_safetensors(source, options).value();
}

/// Writes to a path or a `std::ostream`, one tensor at a time. A path that ends in ".json" becomes the index
/// of a sharded set. Whatever happens, a path holds all the old tensors or all the new ones.
/// Of the options, `max_shard_size`, `file_per_tensor`, `sync` and `progress` apply.
ONNXIO_API Result<void> try_save_safetensors(const Safetensors& contents, const detail::Target& target,
                                             const SaveOptions& options = {});

inline void save_safetensors(const Safetensors& contents, const detail::Target& target,
                             const SaveOptions& options = {}) {
    try_save_safetensors(contents, target, options).value();
}

/// For `SaveOptions::data_format`: it makes each of a model's data files a safetensors file.
ONNXIO_API const DataFormat* safetensors_data_format();

}  // namespace onnxio
