#pragma once

#include <concepts>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/string.hpp"

// The parameter types that let one function take a path, a stream or a buffer. Callers never name them:
// they refer to the argument, and last only for the call.
namespace onnxio::detail {

/// A string, or anything else that a path can be made from.
template <class T>
concept PathLike = std::convertible_to<const T&, std::filesystem::path>;

class Endpoint {
public:
    Endpoint() = default;
    Endpoint(const std::filesystem::path& path) noexcept : name_(path.c_str()), path_(&path) {}

    template <PathLike Name>
    Endpoint(const Name& name) {
        if constexpr (std::same_as<Name, std::filesystem::path::string_type>) {
            name_ = name.c_str();
        } else if constexpr (std::convertible_to<const Name&, const native::Char*>) {
            name_ = name;
            name_ = name_ != nullptr ? name_ : &no_name;  // or `getenv` would pass for an empty buffer
        } else if constexpr (std::is_pointer_v<Name>) {
            path_ = name != nullptr ? &converted_.emplace(name) : &converted_.emplace();
            name_ = path_->c_str();
        } else {
            path_ = &converted_.emplace(name);
            name_ = path_->c_str();
        }
    }

    /// Strings in a model are UTF-8.
    template <std::same_as<String> Name>
    Endpoint(const Name& name) : converted_(native::from_utf8(name)), path_(&*converted_) {
        name_ = path_->c_str();
    }

    Endpoint(const Endpoint&) = delete;
    Endpoint& operator=(const Endpoint&) = delete;

    /// Null unless it is a path.
    const native::Char* name() const noexcept { return name_; }

    /// Likewise. Splitting a name into a `path` costs a tenth of loading a small file, so it waits until
    /// here.
    ONNXIO_COLD ONNXIO_NOINLINE const std::filesystem::path* path() const {
        if (path_ == nullptr && name_ != nullptr) {
            path_ = &converted_.emplace(name_);
        }
        return path_;
    }

    /// The error, naming the path if there is one.
    ONNXIO_COLD ONNXIO_NOINLINE Error named(const Error& error) const {
        return name_ != nullptr ? error.in_file(native::to_utf8(*path())) : error;
    }

private:
    static constexpr native::Char no_name = 0;

    const native::Char* name_ = nullptr;
    mutable std::optional<std::filesystem::path> converted_;
    mutable const std::filesystem::path* path_ = nullptr;
};

struct InMemory {
    std::string_view text;
};

/// What to load from: a path, a `std::istream` or `Bytes`.
struct Source : Endpoint {
    using Endpoint::Endpoint;
    Source(std::istream& input) noexcept : stream(&input) {}
    Source(std::istream&& input) noexcept : stream(&input) {}
    Source(const Bytes& buffer) noexcept : shared(&buffer), text(buffer.view()) {}
    explicit Source(InMemory memory) noexcept : text(memory.text) {}

    bool is_in_memory() const noexcept { return name() == nullptr && stream == nullptr; }

    std::istream* stream = nullptr;
    const Bytes* shared = nullptr;
    std::string_view text{};
};

struct IntoString {
    std::string& text;
};

/// What to save to: a path or a `std::ostream`.
struct Target : Endpoint {
    using Endpoint::Endpoint;
    Target(std::ostream& output) noexcept : stream(&output) {}
    Target(std::ostream&& output) noexcept : stream(&output) {}
    explicit Target(IntoString into) noexcept : text(&into.text) {}

    std::ostream* stream = nullptr;
    std::string* text = nullptr;
};

}  // namespace onnxio::detail
