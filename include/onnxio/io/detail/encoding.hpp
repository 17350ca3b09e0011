#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "onnxio/io/registry.hpp"

namespace onnxio::detail {

/// Which code handles a format.
enum class Encoding { protobuf, textproto, json, onnxtxt, custom };

struct ChosenFormat {
    const Format* format;
    Encoding encoding;
};

inline Encoding encoding_of(const Format& format) noexcept {
    if (format.to_protobuf || format.from_protobuf) {
        return Encoding::custom;
    }
    const std::string_view name = format.name;
    if (name == "protobuf") {
        return Encoding::protobuf;
    }
    if (name == "textproto") {
        return Encoding::textproto;
    }
    if (name == "json") {
        return Encoding::json;
    }
    return name == "onnxtxt" ? Encoding::onnxtxt : Encoding::custom;
}

[[gnu::cold, gnu::noinline]] inline Error format_error(const Format& format, std::string_view cause) {
    return {ErrorKind::unsupported, concat("the format ", format.name, ' ', cause)};
}

/// A stated name wins, then the extension of `path`, which may be null, then protobuf.
inline Result<ChosenFormat> choose_format(const std::string& name,
                                          const std::optional<Registry>& own_registry,
                                          const std::filesystem::path* path, bool has_text_codecs) {
    const Registry& registry = own_registry ? *own_registry : default_registry();
    const Format* format = nullptr;
    if (!name.empty()) {
        format = registry.find(name);
    } else {
        format = path != nullptr ? &registry.for_path(*path) : registry.find("protobuf");
    }
    if (format == nullptr) {
        return unknown_format(name, registry);
    }
    const Encoding encoding = encoding_of(*format);
    if (!has_text_codecs && encoding != Encoding::protobuf && encoding != Encoding::custom) {
        return format_error(*format, "needs load or save from <onnxio/onnxio.hpp>");
    }
    return ChosenFormat{format, encoding};
}

struct BinaryCodec {
    static constexpr bool has_text = false;
};

}  // namespace onnxio::detail
