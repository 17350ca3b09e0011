#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/error.hpp"

// How a format is found in a list: that of a `Registry`, or the constant one of the built-in formats, which
// spares a load without a registry the cost of building one.
namespace onnxio::detail {

/// Which code handles a format.
enum class Encoding { protobuf, textproto, json, onnxtxt, custom };

struct BuiltInFormat {
    Encoding encoding;
    std::string_view name;
    std::string_view extensions[4];  ///< The last ones may be empty.
};

inline constexpr std::array<BuiltInFormat, 4> built_in_formats{{
    {Encoding::protobuf, "protobuf", {".onnx", ".pb"}},
    {Encoding::textproto, "textproto", {".txtpb", ".textproto", ".prototxt", ".pbtxt"}},
    {Encoding::json, "json", {".json", ".onnxjson"}},
    {Encoding::onnxtxt, "onnxtxt", {".onnxtxt", ".onnxtext"}},
}};

/// Whether a file's name is something and then `extension`, in any letter case. Wide letters match only
/// ASCII.
template <class Char>
bool has_extension(std::basic_string_view<Char> path, std::string_view extension) noexcept {
    if (path.size() <= extension.size()) {
        return false;
    }
    const std::size_t start = path.size() - extension.size();
    for (std::size_t i = 0; i < extension.size(); ++i) {
        const auto letter = static_cast<char>(path[start + i]);
        if (static_cast<Char>(letter) != path[start + i] || to_lower(letter) != extension[i]) {
            return false;
        }
    }
    constexpr auto separator = static_cast<Char>(std::filesystem::path::preferred_separator);
    // NOLINTNEXTLINE(misc-redundant-expression): they differ on Windows
    return path[start - 1] != '/' && path[start - 1] != separator;
}

/// Null if there is no such format.
template <class Formats>
const typename Formats::value_type* format_named(const Formats& formats, std::string_view name) noexcept {
    for (const auto& format : formats) {
        if (format.name == name) {
            return &format;
        }
    }
    return nullptr;
}

/// The format with the longest extension that the file has, or else protobuf, which every list holds.
template <class Formats, class Char>
const typename Formats::value_type& format_for_path(const Formats& formats,
                                                    std::basic_string_view<Char> path) noexcept {
    const typename Formats::value_type* found = nullptr;
    std::size_t longest = 0;
    for (const auto& format : formats) {
        for (const std::string_view extension : format.extensions) {
            if (extension.size() > longest && has_extension(path, extension)) {
                if constexpr (std::same_as<typename Formats::value_type, BuiltInFormat>) {
                    return format;  // none of their extensions ends in another
                }
                found = &format;
                longest = extension.size();
            }
        }
    }
    return found != nullptr ? *found : *format_named(formats, "protobuf");
}

template <class Formats>
ONNXIO_COLD Error unknown_format(const Formats& formats, std::string_view name) {
    std::string known;
    for (const auto& format : formats) {
        known = concat(known, known.empty() ? "" : ", ", format.name);
    }
    return {ErrorKind::invalid_argument,
            concat("there is no format ", quote(name), "; the known ones are ", known)};
}

}  // namespace onnxio::detail
