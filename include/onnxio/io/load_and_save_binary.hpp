#pragma once

#include <concepts>

#include "onnxio/io/detail/declarations.hpp"
#include "onnxio/schema/model.hpp"

// Loading and saving without the text codecs. A source is a path, a `std::istream` or `Bytes`, which the
// message then shares. A target is a path or a `std::ostream`. A string is a path.
namespace onnxio {

template <Message T = ModelProto>
Result<T> try_load_binary(const detail::Source& source, const LoadOptions& options = {}) {
    return detail::load_with<detail::BinaryCodec, T>(source, options);
}

template <Message T = ModelProto>
T load_binary(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load_binary<T>(source, options).value();
}

template <Message T>
Result<void> try_save_binary(const T& message, const detail::Target& target,
                             const SaveOptions& options = {}) {
    return detail::save_with<detail::BinaryCodec>(message, target, options);
}

template <Message T>
void save_binary(const T& message, const detail::Target& target, const SaveOptions& options = {}) {
    try_save_binary(message, target, options).value();
}

/// Gives `raw_data` to each external tensor that lacks it, in a model, a single tensor or any other
/// message. The data comes from the options' folder or provider, or else from where the tensor's model did.
template <Message T>
Result<void> try_load_external_data(T& message, const LoadOptions& options = {}) {
    return detail::load_deferred(message, options);
}

template <Message T>
void load_external_data(T& message, const LoadOptions& options = {}) {
    try_load_external_data(message, options).value();
}

}  // namespace onnxio
