#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/json/setting.hpp"
#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/file.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/message.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/io/detail/format_lists.hpp"

namespace onnxio {

struct ModelProto;

namespace detail {

/// The sets of codecs that loading and saving are compiled with: those of `binary.hpp` and `onnxio.hpp`.
struct BinaryCodec;
inline namespace ONNXIO_JSON_NAMESPACE {
struct AllCodecs;
}

}  // namespace detail

/// A way to write a message down. One of your own converts from and to protobuf bytes, and may leave out
/// either direction. The four built-in ones have no such functions.
struct Format {
    using Convert = std::function<Result<std::string>(std::string_view)>;

    std::string name{};
    std::vector<std::string> extensions{};  ///< Such as ".onnx" or ".onnx.gz", in any letter case.
    Convert to_protobuf{};
    Convert from_protobuf{};

    /// If it is set, contents that it does not recognize are read as protobuf.
    bool (*recognizes)(std::string_view contents) = nullptr;
    /// If it is set, it reads a model in place of `to_protobuf`, and the model may share the contents.
    Result<ModelProto> (*to_model)(const Bytes& contents, const Limits& limits) = nullptr;

    // These need `onnxio.hpp`. Leave `Codecs` alone: it gives each JSON setting its own functions.
    template <Message T, class Codecs = detail::AllCodecs>
    Result<std::string> try_serialize(const T& message) const;
    template <Message T, class Codecs = detail::AllCodecs>
    Result<T> try_deserialize(std::string_view text) const;

    template <Message T, class Codecs = detail::AllCodecs>
    std::string serialize(const T& message) const {
        return try_serialize<T, Codecs>(message).value();
    }
    template <Message T, class Codecs = detail::AllCodecs>
    T deserialize(std::string_view text) const {
        return try_deserialize<T, Codecs>(text).value();
    }
};

/// The known formats. A new registry has the four built-in ones.
class Registry {
public:
    ONNXIO_COLD Registry() {
        for (const detail::BuiltInFormat& built_in : detail::built_in_formats) {
            Format& format = formats_.emplace_back(Format{.name = std::string(built_in.name)});
            for (const std::string_view extension : built_in.extensions) {
                if (!extension.empty()) {
                    format.extensions.emplace_back(extension);
                }
            }
        }
    }

    /// Replaces any format of the same name, and takes its extensions from those that had them.
    void add(Format format) {
        for (std::string& extension : format.extensions) {
            extension = (extension.starts_with('.') ? "" : ".") + detail::to_lower(extension);
            for (Format& other : formats_) {
                std::erase(other.extensions, extension);
            }
        }
        std::erase_if(formats_, [&format](const Format& other) { return other.name == format.name; });
        formats_.push_back(std::move(format));
    }

    const std::vector<Format>& formats() const noexcept { return formats_; }

    /// Null if there is no such format.
    const Format* find(std::string_view name) const noexcept { return detail::format_named(formats(), name); }

    Result<Format> try_get(std::string_view name) const {
        if (const Format* format = find(name)) {
            return *format;
        }
        return detail::unknown_format(formats(), name);
    }
    Format get(std::string_view name) const { return try_get(name).value(); }

    /// The format with the longest extension that the file's name ends in, or else protobuf.
    ONNXIO_COLD const Format& for_path(const std::filesystem::path& path) const {
        return detail::format_for_path(formats(), std::string_view(detail::native::to_utf8(path)));
    }

private:
    std::vector<Format> formats_;
};

inline const Registry& default_registry() {
    static const Registry& registry = *new Registry;  // never destroyed, so that a destructor may still save
    return registry;
}

}  // namespace onnxio
