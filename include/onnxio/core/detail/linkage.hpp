#pragma once

// A public header declares a pass with ONNXIO_API, and a file under `detail/` holds its body. An entry
// header includes those files where ONNXIO_WITH_BODIES is 1: always, unless the program defines
// ONNXIO_COMPILED, and then only in the file that defines ONNXIO_IMPLEMENTATION.

#ifdef ONNXIO_COMPILED
#define ONNXIO_API
#else
#define ONNXIO_API inline
#endif

#if !defined(ONNXIO_COMPILED) || defined(ONNXIO_IMPLEMENTATION)
#define ONNXIO_WITH_BODIES 1
#else
#define ONNXIO_WITH_BODIES 0
#endif

// The codecs are templates, which ONNXIO_SEPARATE_COMPILATION moves to that file without the passes.
#if defined(ONNXIO_COMPILED) || defined(ONNXIO_SEPARATE_COMPILATION)
#define ONNXIO_CODECS_COMPILED_ONCE 1
#else
#define ONNXIO_CODECS_COMPILED_ONCE 0
#endif
