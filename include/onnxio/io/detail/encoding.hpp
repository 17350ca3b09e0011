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

/// A format that converts nothing stands for the built-in one of its name.
inline ChosenFormat as_chosen(const Format& format) noexcept {
    const bool converts = format.to_protobuf || format.from_protobuf;
    const BuiltInFormat* built_in = converts ? nullptr : format_named(built_in_formats, format.name);
    return {built_in != nullptr ? built_in->encoding : Encoding::custom, format.name, &format};
}

inline ChosenFormat as_chosen(const BuiltInFormat& format) noexcept {
    return {format.encoding, format.name};
}

template <class Formats, class Char>
Result<ChosenFormat> choose_among(const Formats& formats, std::string_view name,
                                  std::basic_string_view<Char> path, bool has_text_codecs) {
    const auto* format = name.empty() ? &format_for_path(formats, path) : format_named(formats, name);
    if (format == nullptr) {
        return unknown_format(formats, name);
    }
    const ChosenFormat chosen = as_chosen(*format);
    if (!has_text_codecs && chosen.encoding != Encoding::protobuf && chosen.encoding != Encoding::custom) {
        return format_error(chosen.name, "needs load or save from <onnxio/onnxio.hpp>");
    }
    return chosen;
}

/// A stated name wins, then the extension of `path`, which may be null, then protobuf.
ONNXIO_NOINLINE inline Result<ChosenFormat> choose_format(std::string_view name,
                                                          const std::optional<Registry>& registry,
                                                          const native::Char* path, bool has_text_codecs) {
    using Name = std::basic_string_view<native::Char>;
    const Name file = path != nullptr ? Name(path) : Name();
    if (!registry) {
        return choose_among(built_in_formats, name, file, has_text_codecs);
    }
    return choose_among(registry->formats(), name, std::string_view(native::to_utf8(file)), has_text_codecs);
}

struct BinaryCodec {
    static constexpr bool has_text = false;
};

}  // namespace onnxio::detail
