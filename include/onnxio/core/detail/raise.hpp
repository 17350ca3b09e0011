#pragma once

#include <cstdio>
#include <cstdlib>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/error.hpp"

namespace onnxio::detail {

/// Throws `error` as the class of its kind. Without exceptions it does what an uncaught one would.
[[noreturn]] ONNXIO_COLD inline void raise(const Error& error) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    switch (error.kind()) {
        case ErrorKind::decode:
            throw DecodeError(error.cause(), error.location());
        case ErrorKind::parse:
            throw ParseError(error.cause(), error.location());
        case ErrorKind::io:
            throw IoError(error.cause(), error.location());
        default:
            throw Error(error);
    }
#else
    std::fprintf(stderr, "onnxio: %s\n", error.what());
    std::abort();
#endif
}

}  // namespace onnxio::detail
