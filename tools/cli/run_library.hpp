#pragma once

namespace onnxio::cli {

/// Loads ONNX Runtime, or throws. The command is not linked with it, so this comes before any other use.
/// It is the file that ONNXIO_RUNTIME_LIBRARY names, or else the one of the build, or else the system's.
void load_onnx_runtime();

}  // namespace onnxio::cli
