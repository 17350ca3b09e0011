#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/npy/reader.hpp"
#include "onnxio/codec/npy/writer.hpp"
#include "onnxio/io/detail/reading.hpp"
#include "onnxio/io/detail/staged_file.hpp"

namespace onnxio {

/// An unnamed tensor from the contents of an .npy file, which it shares where the layout allows.
inline Result<TensorProto> try_load_npy(const Bytes& contents, const Limits& limits = {}) {
    return detail::read_npy(contents, limits);
}

/// A large file is mapped, as a model is.
inline Result<TensorProto> try_load_npy(const std::filesystem::path& path, const Limits& limits = {}) {
    const Result<Bytes> contents = detail::read_file(path.c_str(), true, nullptr);
    Result<TensorProto> tensor = contents ? try_load_npy(*contents, limits) : contents.error();
    if (!tensor) {
        return tensor.error().in_file(detail::native::to_utf8(path));
    }
    return tensor;
}

inline TensorProto load_npy(const Bytes& contents, const Limits& limits = {}) {
    return try_load_npy(contents, limits).value();
}

inline TensorProto load_npy(const std::filesystem::path& path, const Limits& limits = {}) {
    return try_load_npy(path, limits).value();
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
