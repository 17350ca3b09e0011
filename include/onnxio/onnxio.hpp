#pragma once

// All of `binary.hpp`, with the four formats and the registry.

// g++ says that names in a template's lambdas and constructors shadow the user's globals, even later ones.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "onnxio/binary.hpp"
#include "onnxio/codec/json_document.hpp"
#include "onnxio/io/load_and_save.hpp"

#if !ONNXIO_CODECS_COMPILED_ONCE || defined(ONNXIO_IMPLEMENTATION)
#include "onnxio/io/definitions.hpp"
#endif

#if ONNXIO_CODECS_COMPILED_ONCE
namespace onnxio::detail {
ONNXIO_FOR_EACH_ROOT(ONNXIO_TEXT_INSTANCES)
ONNXIO_INSTANCE Result<ModelInfo> load_with<AllCodecs, ModelInfo>(const Source&, const LoadOptions&);
}  // namespace onnxio::detail
#endif

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
