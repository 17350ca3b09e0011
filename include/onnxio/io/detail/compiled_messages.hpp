#pragma once

#include "onnxio/io/detail/declarations.hpp"
#include "onnxio/io/model_writer.hpp"
#include "onnxio/schema/data.hpp"
#include "onnxio/schema/model.hpp"

// With ONNXIO_SEPARATE_COMPILATION, loading and saving are compiled once, in the file that also defines
// ONNXIO_IMPLEMENTATION. The entry headers apply these lists, with `extern` in every other file.

/// The messages that can stand alone in a file.
#define ONNXIO_FOR_EACH_ROOT(APPLY) \
    APPLY(ModelProto)               \
    APPLY(GraphProto)               \
    APPLY(FunctionProto)            \
    APPLY(NodeProto)                \
    APPLY(AttributeProto)           \
    APPLY(ValueInfoProto)           \
    APPLY(TypeProto)                \
    APPLY(TensorProto)              \
    APPLY(SparseTensorProto)        \
    APPLY(SequenceProto)            \
    APPLY(MapProto)                 \
    APPLY(OptionalProto)

#ifdef ONNXIO_IMPLEMENTATION
#define ONNXIO_INSTANCE template
#else
#define ONNXIO_INSTANCE extern template
#endif

#define ONNXIO_CODEC_INSTANCES(Codecs, T)                                              \
    ONNXIO_INSTANCE Result<T> load_with<Codecs, T>(const Source&, const LoadOptions&); \
    ONNXIO_INSTANCE Result<void> save_with<Codecs, T>(const T&, const Target&, const SaveOptions&);

#define ONNXIO_BINARY_INSTANCES(T)         \
    ONNXIO_CODEC_INSTANCES(BinaryCodec, T) \
    ONNXIO_INSTANCE Result<void> load_deferred<T>(T&, const LoadOptions&);

#define ONNXIO_TEXT_INSTANCES(T) ONNXIO_CODEC_INSTANCES(AllCodecs, T)
