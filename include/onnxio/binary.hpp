#pragma once

// The structs, tensors, and loading and saving in protobuf with external data. No text codec is compiled.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/io/binary_functions.hpp"
#include "onnxio/io/external_reference.hpp"
#include "onnxio/io/model_info.hpp"
#include "onnxio/io/model_writer.hpp"
#include "onnxio/schema.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/make_tensor.hpp"
#include "onnxio/tensor/sparse.hpp"
#include "onnxio/tensor/type_text.hpp"
#include "onnxio/tensor/view.hpp"

#if !defined(ONNXIO_SEPARATE_COMPILATION) || defined(ONNXIO_IMPLEMENTATION)
#include "onnxio/io/detail/load.hpp"
#include "onnxio/io/detail/save.hpp"
#endif

#ifdef ONNXIO_SEPARATE_COMPILATION
#include "onnxio/io/instances.hpp"

namespace onnxio::detail {
ONNXIO_FOR_EACH_ROOT(ONNXIO_BINARY_INSTANCES)
ONNXIO_INSTANCE Result<ModelInfo> load_with<BinaryCodec, ModelInfo>(const Source&, const LoadOptions&);
}  // namespace onnxio::detail

ONNXIO_INSTANCE class onnxio::BasicModelWriter<onnxio::ModelProto>;
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
