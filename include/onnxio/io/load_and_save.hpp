#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxio/codec/detail/json/setting.hpp"
#include "onnxio/io/detail/declarations.hpp"
#include "onnxio/io/model_info.hpp"
#include "onnxio/schema/model.hpp"

// Loading and saving in every format. A source is a path, a `std::istream` or `Bytes`, which the message
// then shares. A target is a path or a `std::ostream`. A string is a path, except in `*_from_string`.
namespace onnxio {
inline namespace ONNXIO_JSON_NAMESPACE {

template <Message T>
Result<T> try_load(const detail::Source& source, const LoadOptions& options = {}) {
    return detail::load_with<detail::AllCodecs, T>(source, options);
}

template <Message T>
T load(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load<T>(source, options).value();
}

/// Copies what it keeps.
template <Message T>
Result<T> try_load_from_string(std::string_view text, const LoadOptions& options = {}) {
    return try_load<T>(detail::Source(detail::InMemory{text}), options);
}

template <Message T>
T load_from_string(std::string_view text, const LoadOptions& options = {}) {
    return try_load_from_string<T>(text, options).value();
}

/// Whatever happens, a path holds the whole old message or the whole new one.
template <Message T>
Result<void> try_save(const T& message, const detail::Target& target, const SaveOptions& options = {}) {
    return detail::save_with<detail::AllCodecs>(message, target, options);
}

template <Message T>
void save(const T& message, const detail::Target& target, const SaveOptions& options = {}) {
    try_save(message, target, options).value();
}

template <Message T>
Result<std::string> try_serialize(const T& message, const SaveOptions& options = {}) {
    return detail::serialize_with<detail::AllCodecs>(message, options);
}

template <Message T>
std::string serialize(const T& message, const SaveOptions& options = {}) {
    return try_serialize(message, options).value();
}

// The thin names. They are templates only so that a file compiles no codec that it does not call.

template <std::same_as<ModelProto> Model = ModelProto>
Model load_model(const detail::Source& source, const LoadOptions& options = {}) {
    return load<Model>(source, options);
}

template <std::same_as<ModelProto> Model = ModelProto>
Model load_model_from_string(std::string_view text, const LoadOptions& options = {}) {
    return load_from_string<Model>(text, options);
}

template <std::same_as<ModelProto> Model = ModelProto>
void save_model(const std::type_identity_t<Model>& model, const detail::Target& target,
                const SaveOptions& options = {}) {
    save(model, target, options);
}

/// Writes a serialized model in the format asked for.
template <std::same_as<ModelProto> Model = ModelProto>
void save_model(const Bytes& protobuf, const detail::Target& target, const SaveOptions& options = {}) {
    save(load<Model>(protobuf), target, options);
}

template <std::same_as<TensorProto> Tensor = TensorProto>
Tensor load_tensor(const detail::Source& source, const LoadOptions& options = {}) {
    return load<Tensor>(source, options);
}

template <std::same_as<TensorProto> Tensor = TensorProto>
Tensor load_tensor_from_string(std::string_view text, const LoadOptions& options = {}) {
    return load_from_string<Tensor>(text, options);
}

template <std::same_as<TensorProto> Tensor = TensorProto>
void save_tensor(const std::type_identity_t<Tensor>& tensor, const detail::Target& target,
                 const SaveOptions& options = {}) {
    save(tensor, target, options);
}

/// Describes a model without opening its data files and, in protobuf, without reading nodes or weights.
template <std::same_as<ModelInfo> Info = ModelInfo>
Result<Info> try_load_model_info(const detail::Source& source, const LoadOptions& options = {}) {
    return try_load<Info>(source, options);
}

template <std::same_as<ModelInfo> Info = ModelInfo>
Info load_model_info(const detail::Source& source, const LoadOptions& options = {}) {
    return load<Info>(source, options);
}

}  // namespace ONNXIO_JSON_NAMESPACE

template <Message T, class Codecs>
Result<std::string> Format::try_serialize(const T& message) const {
    return detail::serialize_with<Codecs>(message, detail::options_for<SaveOptions>(*this));
}

template <Message T, class Codecs>
Result<T> Format::try_deserialize(std::string_view text) const {
    return detail::load_with<Codecs, T>(detail::Source(detail::InMemory{text}),
                                        detail::options_for<LoadOptions>(*this));
}

}  // namespace onnxio
