#pragma once

// The codecs for TensorFlow's messages, and the bodies of what `tensorflow/` declares with ONNXIO_API.

#include "onnxio/io/definitions.hpp"
#include "onnxio/tensorflow/detail/tensorboard.hpp"
#include "onnxio/tensorflow/detail/wrong_file.hpp"

#ifdef ONNXIO_COMPILED
namespace onnxio::detail {
template Result<tf::GraphDef> load_with<AllCodecs, tf::GraphDef>(const Source&, const LoadOptions&);
template Result<void> save_with<AllCodecs>(const tf::GraphDef&, const Target&, const SaveOptions&);
template Result<tf::GraphDef> load_with<BinaryCodec, tf::GraphDef>(const Source&, const LoadOptions&);
template Result<void> save_with<BinaryCodec>(const tf::GraphDef&, const Target&, const SaveOptions&);
}  // namespace onnxio::detail
#endif
