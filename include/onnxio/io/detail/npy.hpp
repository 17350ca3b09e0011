#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/npy/reader.hpp"
#include "onnxio/codec/detail/npy/writer.hpp"
#include "onnxio/io/detail/load.hpp"
#include "onnxio/io/detail/staged_file.hpp"
#include "onnxio/io/npy.hpp"

namespace onnxio {

ONNXIO_API Result<TensorProto> try_load_npy(const detail::Source& source, const LoadOptions& options) {
    detail::OpenedFile opened;
    const Result<Bytes> contents = detail::read_source(source, options, opened);
    Result<TensorProto> tensor = contents ? detail::read_npy(*contents, options.limits) : contents.error();
    if (!tensor) {
        return source.named(tensor.error());
    }
    return tensor;
}

ONNXIO_API Result<std::string> try_serialize_npy(const TensorProto& tensor) {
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

ONNXIO_API Result<void> try_save_npy(const TensorProto& tensor, const std::filesystem::path& path) {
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

}  // namespace onnxio
