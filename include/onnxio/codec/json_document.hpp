#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "onnxio/codec/detail/json/document_reader.hpp"
#include "onnxio/codec/detail/json/writer.hpp"
#include "onnxio/codec/detail/text/output.hpp"

// Connects every message to `nlohmann::json` and `nlohmann::ordered_json`, which the caller includes.
namespace onnxio {

template <class Json>
concept JsonDocument = requires(const Json& json) {
    json.is_number_unsigned();
    json.dump();
};

/// `log` is told of what JSON cannot carry.
template <JsonDocument Json, Message T>
Result<void> try_to_json(Json& json, const T& message, const Log& log = {}) {
    const Result<std::string> text =
        detail::written_text([&](detail::Sink& sink) { detail::write_json(message, sink, {.log = log}); });
    if (!text) {
        return text.error();
    }
    json = Json::parse(*text);
    return {};
}

/// Makes `nlohmann::json json = model;` work.
template <JsonDocument Json, Message T>
void to_json(Json& json, const T& message, const Log& log = {}) {
    try_to_json(json, message, log).value();
}

/// Replaces `message`, or leaves it as it was on failure.
template <JsonDocument Json, Message T>
Result<void> try_from_json(const Json& json, T& message) {
    T built;
    // The document is in memory already, so only its depth needs a limit.
    detail::Assembler assembler({.base_bytes = detail::max_of<std::uint64_t>}, 0);
    detail::JsonBuilder builder(detail::describe<T>(), &built, assembler);
    detail::DocumentReader<Json> reader(builder);
    if (!reader.read(json, {})) {
        return Error(ErrorKind::parse, assembler.cause(), {.path = reader.fault()});
    }
    message = std::move(built);
    return {};
}

/// Makes `json.get<ModelProto>()` work.
template <JsonDocument Json, Message T>
void from_json(const Json& json, T& message) {
    try_from_json(json, message).value();
}

}  // namespace onnxio
