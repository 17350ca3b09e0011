#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/detail/npy/reader.hpp"
#include "onnxio/codec/detail/npy/writer.hpp"
#include "onnxio/io/detail/load.hpp"
#include "onnxio/io/detail/staged_file.hpp"

namespace onnxio {

/// An unnamed tensor from a path, a `std::istream` or `Bytes`, whose bytes it shares where the layout allows.
/// Of the options, `map_files`, `limits` and `progress` apply.
inline Result<TensorProto> try_load_npy(const detail::Source& source, const LoadOptions& options = {}) {
    const Result<Bytes> contents = detail::read_source(source, options);
    Result<TensorProto> tensor = contents ? detail::read_npy(*contents, options.limits) : contents.error();
    if (!tensor) {
        return source.named(tensor.error());
    }
    return tensor;
}

inline TensorProto load_npy(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load_npy(source, options).value();
}

/// The contents of an .npy file. A type that NumPy lacks, such as bfloat16, is an error.
inline Result<std::string> try_serialize_npy(const TensorProto& tensor) {
    std::string contents;
    detail::Sink sink([&](std::string_view bytes) {
        contents += bytes;
        return Result<void>();
    });
    detail::write_npy(tensor, sink);
    if (const Result<void> written = sink.finish(); !written) {
        return written.error();
    }
    return contents;
}

inline std::string serialize_npy(const TensorProto& tensor) {
    return try_serialize_npy(tensor).value();
}

/// Replaces a regular file in one step, so a failure leaves the old one.
inline Result<void> try_save_npy(const TensorProto& tensor, const std::filesystem::path& path) {
    detail::StagedFile file(path);
    if (Result<void> created = file.create(); !created) {
        return created;
    }
    detail::Meter meter;
    detail::Sink sink([&](std::string_view bytes) { return file.write(bytes, meter, true); });
    detail::write_npy(tensor, sink);
    if (const Result<void> written = sink.finish(); !written) {
        return written.error().in_file(detail::native::to_utf8(path));
    }
    const Result<void> finished = file.finish(true);
    return finished ? file.install() : finished;
}

inline void save_npy(const TensorProto& tensor, const std::filesystem::path& path) {
    try_save_npy(tensor, path).value();
}

}  // namespace onnxio
