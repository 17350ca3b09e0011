#pragma once

#include <optional>
#include <string>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/registry.hpp"

namespace onnxio::detail {

struct ChosenFormat {
    Encoding encoding;
    std::string_view name;
    const Format* custom = nullptr;  ///< Where the encoding is `custom`.
};

ONNXIO_COLD ONNXIO_NOINLINE inline Error format_error(std::string_view name, std::string_view cause) {
    return {ErrorKind::unsupported, concat("the format ", name, ' ', cause)};
}

/// Whether an extension, in any letter case, is one of a built-in format's.
inline bool is_listed(std::basic_string_view<native::Char> extension, std::string_view listed) noexcept {
    for (; !listed.empty(); listed.remove_prefix(listed.find(' ') + 1)) {
        bool is_same = listed.find(' ') == extension.size();
        for (std::size_t i = 0; is_same && i < extension.size(); ++i) {
            const auto letter = static_cast<char>(extension[i]);
            is_same = static_cast<native::Char>(letter) == extension[i] && to_lower(letter) == listed[i];
        }
        if (is_same) {
            return true;
        }
    }
    return false;
}

/// The default registry's choice, made without building it.
inline std::optional<ChosenFormat> choose_built_in(std::string_view name, const native::Char* path) {
    const bool by_extension = name.empty() && path != nullptr;
    for (const BuiltInFormat& format : built_in_formats) {
        if (by_extension ? is_listed(extension_of(path), format.extensions) : format.name == name) {
            return ChosenFormat{format.encoding, format.name};
        }
    }
    return name.empty() ? std::optional(ChosenFormat{Encoding::protobuf, "protobuf"}) : std::nullopt;
}

ONNXIO_COLD inline std::optional<ChosenFormat> choose_from(const Registry& registry, std::string_view name,
                                                           const native::Char* path) {
    const Format* format = name.empty() && path != nullptr ? &registry.for_path(path)
                                                           : registry.find(name.empty() ? "protobuf" : name);
    if (format == nullptr) {
        return std::nullopt;
    }
    const ChosenFormat custom{Encoding::custom, format->name, format};
    const bool converts = format->to_protobuf || format->from_protobuf;
    return converts ? custom : choose_built_in(format->name, nullptr).value_or(custom);
}

/// A stated name wins, then the extension of `path`, which may be null, then protobuf.
ONNXIO_NOINLINE inline Result<ChosenFormat> choose_format(std::string_view name,
                                                          const std::optional<Registry>& registry,
                                                          const native::Char* path, bool has_text_codecs) {
    const std::optional<ChosenFormat> chosen =
        registry ? choose_from(*registry, name, path) : choose_built_in(name, path);
    if (!chosen) {
        return unknown_format(name, registry ? &*registry : nullptr);
    }
    if (!has_text_codecs && chosen->encoding != Encoding::protobuf && chosen->encoding != Encoding::custom) {
        return format_error(chosen->name, "needs load or save from <onnxio/onnxio.hpp>");
    }
    return *chosen;
}

struct BinaryCodec {
    static constexpr bool has_text = false;
};

}  // namespace onnxio::detail
