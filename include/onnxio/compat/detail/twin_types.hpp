#pragma once

#include "onnxio/compat/onnx_root/onnx/onnx_pb.h"
#include "onnxio/schema.hpp"

namespace onnxio::compat::detail {

/// Its `Type` is the struct of a class, or the class of a struct.
template <class T>
struct Twin {};

#define ONNXIO_TWINS(Class, Struct)           \
    template <>                               \
    struct Twin<::ONNX_NAMESPACE::Class> {    \
        using Type = ::onnxio::Struct;        \
    };                                        \
    template <>                               \
    struct Twin<::onnxio::Struct> {           \
        using Type = ::ONNX_NAMESPACE::Class; \
    };
ONNXIO_COMPAT_MESSAGES(ONNXIO_TWINS)
#undef ONNXIO_TWINS

}  // namespace onnxio::compat::detail
