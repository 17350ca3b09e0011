#pragma once

#include <string>
#include <string_view>

#include "onnxio/codec/detail/ort/reader.hpp"
#include "onnxio/io/detail/load.hpp"
#include "onnxio/io/detail/save.hpp"
#include "onnxio/io/ort.hpp"

namespace onnxio {

ONNXIO_API Result<ModelProto> try_load_ort(const detail::Source& source, const LoadOptions& options) {
    detail::OpenedFile opened;
    const Result<Bytes> contents = detail::read_source(source, options, opened);
    Result<ModelProto> model =
        contents ? detail::ort_file::read_file(*contents, options.limits) : contents.error();
    if (!model) {
        return source.named(model.error());
    }
    return model;
}

ONNXIO_API Format ort_format() {
    const auto to_protobuf = [](std::string_view contents) -> Result<std::string> {
        const Result<ModelProto> model = detail::ort_file::read_file(Bytes::borrow(contents), {});
        return model ? detail::serialize_with<detail::BinaryCodec>(*model, {}) : model.error();
    };
    return {.name = "ort",
            .extensions = {".ort"},
            .to_protobuf = to_protobuf,
            .recognizes = detail::ort_file::has_identifier,
            .to_model = detail::ort_file::read_file};
}

}  // namespace onnxio
