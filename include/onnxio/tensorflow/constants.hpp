#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include "onnxio/core/limits.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensorflow/detail/constant_values.hpp"
#include "onnxio/tensorflow/types.hpp"

// The values of constants, read by way of ONNX tensors.
namespace onnxio {
namespace tf {

/// A tensor, or a node that holds one in its attribute `value`.
template <class T>
concept Constant = std::same_as<T, TensorProto> || std::same_as<T, NodeDef>;

/// The same values as an ONNX tensor, which shares `tensor_content`. `limits` bounds what a short list
/// may expand to.
template <Constant T>
Result<onnxio::TensorProto> try_to_onnx(const T& constant, const Limits& limits = {}) {
    return detail::convert_constant(constant, limits);
}

template <Constant T>
onnxio::TensorProto to_onnx(const T& constant, const Limits& limits = {}) {
    return try_to_onnx(constant, limits).value();
}

}  // namespace tf

template <detail::OwnedElement T, tf::Constant Source>
Result<std::vector<T>> try_to_vector(const Source& constant) {
    const Result<TensorProto> tensor = tf::try_to_onnx(constant);
    return tensor ? try_to_vector<T>(*tensor) : tensor.error();
}

template <detail::OwnedElement T, tf::Constant Source>
Result<std::vector<T>> try_to_vector(const Source& constant, std::size_t first, std::size_t count) {
    const Result<TensorProto> tensor = tf::try_to_onnx(constant);
    return tensor ? try_to_vector<T>(*tensor, first, count) : tensor.error();
}

template <detail::OwnedElement T, tf::Constant Source>
std::vector<T> to_vector(const Source& constant) {
    return try_to_vector<T>(constant).value();
}

template <detail::OwnedElement T, tf::Constant Source>
std::vector<T> to_vector(const Source& constant, std::size_t first, std::size_t count) {
    return try_to_vector<T>(constant, first, count).value();
}

namespace tf {
using onnxio::to_vector;
using onnxio::try_to_vector;
}  // namespace tf

}  // namespace onnxio
