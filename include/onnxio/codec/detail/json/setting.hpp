#pragma once

// Whether JSON can be read, and the inline namespace for every function that can reach the reader. Files
// that differ in this setting thus get their own functions, in whatever order they are linked.

#ifndef ONNXIO_HAS_JSON
#if __has_include(<nlohmann/json.hpp>)
#define ONNXIO_HAS_JSON 1
#else
#define ONNXIO_HAS_JSON 0
#endif
#endif

#if defined(ONNXIO_COMPILED)  // only the file that holds the codecs has a say
#define ONNXIO_JSON_NAMESPACE compiled
#elif ONNXIO_HAS_JSON
#define ONNXIO_JSON_NAMESPACE with_json
#else
#define ONNXIO_JSON_NAMESPACE without_json
#endif
