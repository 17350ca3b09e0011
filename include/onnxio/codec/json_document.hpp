#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "onnxio/codec/detail/json/builder.hpp"
#include "onnxio/codec/detail/json/writer.hpp"
#include "onnxio/codec/detail/text/output.hpp"

// Connects every message to `nlohmann::json` and `nlohmann::ordered_json`, which the caller includes.
namespace onnxio {

template <class Json>
concept JsonDocument = requires(const Json& json) {
    json.is_number_unsigned();
    json.dump();
};

namespace detail {

/// Gives a document to a builder as events. The builder's limit on depth bounds the recursion.
template <JsonDocument Json>
class DocumentReader {
public:
    explicit DocumentReader(JsonBuilder& builder) noexcept : builder_(builder) {}

    bool read(const Json& json, const FieldPath& path) {
        if (json.is_object()) {
            return locate_fault(builder_.start_object(), path) && members(json, path) && builder_.end();
        }
        if (json.is_array()) {
            return locate_fault(builder_.start_array(), path) && elements(json, path) && builder_.end();
        }
        return locate_fault(scalar(json), path);
    }

    const std::string& fault() const noexcept { return fault_; }

private:
    bool members(const Json& json, const FieldPath& path) {
        for (auto member = json.begin(); member != json.end(); ++member) {
            if (!locate_fault(builder_.key(member.key()), path) ||
                !read(member.value(), path.child(member.key()))) {
                return false;
            }
        }
        return true;
    }

    bool elements(const Json& json, FieldPath path) {
        for (path.index = 0; path.index < json.size(); ++path.index) {
            if (!read(json[path.index], path)) {
                return false;
            }
        }
        return true;
    }

    bool scalar(const Json& json) {
        if (json.is_string()) {
            return builder_.scalar(JsonScalar::string,
                                   json.template get_ref<const typename Json::string_t&>());
        }
        if (json.is_number_float()) {
            return builder_.scalar(JsonScalar::number, number_text(json.template get<double>()));
        }
        if (json.is_null() || json.is_boolean()) {
            return builder_.scalar(json.is_null() ? JsonScalar::null : JsonScalar::boolean, json.dump());
        }
        return builder_.scalar(JsonScalar::number, json.dump());
    }

    bool locate_fault(bool accepted, const FieldPath& path) {
        if (!accepted) {
            fault_ = path.str();
        }
        return accepted;
    }

    JsonBuilder& builder_;
    std::string fault_;
};

}  // namespace detail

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
