#pragma once

// The structs, tensors, and loading and saving in protobuf with external data. No text codec is compiled.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/io/external_reference.hpp"
#include "onnxio/io/load_and_save_binary.hpp"
#include "onnxio/io/model_info.hpp"
#include "onnxio/io/model_writer.hpp"
#include "onnxio/schema.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/make_tensor.hpp"
#include "onnxio/tensor/sparse.hpp"
#include "onnxio/tensor/type_text.hpp"
#include "onnxio/tensor/view.hpp"

#if !ONNXIO_CODECS_COMPILED_ONCE || defined(ONNXIO_IMPLEMENTATION)
#include "onnxio/io/detail/load.hpp"
#include "onnxio/io/detail/model_writer.hpp"
#include "onnxio/io/detail/save.hpp"
#endif

#if ONNXIO_CODECS_COMPILED_ONCE
#include "onnxio/io/detail/compiled_messages.hpp"

namespace onnxio::detail {
ONNXIO_FOR_EACH_ROOT(ONNXIO_BINARY_INSTANCES)
ONNXIO_INSTANCE Result<ModelInfo> load_with<BinaryCodec, ModelInfo>(const Source&, const LoadOptions&);
}  // namespace onnxio::detail

ONNXIO_INSTANCE class onnxio::BasicModelWriter<onnxio::ModelProto>;
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
