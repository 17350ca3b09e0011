#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/json/setting.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/core/system/file.hpp"
#include "onnxio/core/table.hpp"

namespace onnxio {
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
    std::vector<std::string> extensions{};  ///< Such as ".onnx"; letter case does not matter.
    Convert to_protobuf{};
    Convert from_protobuf{};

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
    [[gnu::cold]] Registry() {
        add_built_in("protobuf", {".onnx", ".pb"});
        add_built_in("textproto", {".txtpb", ".textproto", ".prototxt", ".pbtxt"});
        add_built_in("json", {".json", ".onnxjson"});
        add_built_in("onnxtxt", {".onnxtxt", ".onnxtext"});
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
    const Format* find(std::string_view name) const noexcept {
        for (const Format& format : formats_) {
            if (format.name == name) {
                return &format;
            }
        }
        return nullptr;
    }

    Result<Format> try_get(std::string_view name) const;
    Format get(std::string_view name) const { return try_get(name).value(); }

    /// The format that the path's extension stands for, or else protobuf.
    const Format& for_path(const std::filesystem::path& path) const {
        const std::string extension = detail::to_lower(detail::native::to_utf8(path.extension()));
        for (const Format& format : formats_) {
            for (const std::string& known : format.extensions) {
                if (known == extension) {
                    return format;
                }
            }
        }
        return *find("protobuf");
    }

private:
    [[gnu::cold, gnu::noinline]] void add_built_in(const char* name,
                                                   std::initializer_list<const char*> extensions) {
        formats_.push_back({name, std::vector<std::string>(extensions.begin(), extensions.end())});
    }

    std::vector<Format> formats_;
};

inline const Registry& default_registry() {
    static const Registry& registry = *new Registry;  // never destroyed, so that a destructor may still save
    return registry;
}

namespace detail {

[[gnu::cold]] inline Error unknown_format(std::string_view name, const Registry& registry) {
    std::string cause = concat("there is no format ", quote(name), "; the known ones are");
    for (const Format& format : registry.formats()) {
        cause += concat(&format == registry.formats().data() ? " " : ", ", format.name);
    }
    return {ErrorKind::invalid_argument, std::move(cause)};
}

}  // namespace detail

inline Result<Format> Registry::try_get(std::string_view name) const {
    if (const Format* format = find(name)) {
        return *format;
    }
    return detail::unknown_format(name, *this);
}

}  // namespace onnxio
