#pragma once

// Hints to the optimiser. They are macros because MSVC warns of each attribute that it does not know.
#if defined(__GNUC__) || defined(__clang__)
#define ONNXIO_COLD [[gnu::cold]]
#define ONNXIO_NOINLINE [[gnu::noinline]]
#define ONNXIO_ALWAYS_INLINE [[gnu::always_inline]]
#define ONNXIO_INLINE_CALLS [[gnu::flatten]]
#else
#define ONNXIO_COLD
#define ONNXIO_NOINLINE
#define ONNXIO_ALWAYS_INLINE
#define ONNXIO_INLINE_CALLS
#endif
