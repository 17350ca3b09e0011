#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "onnxio/core/text.hpp"

namespace onnxio {

enum class ErrorKind {
    decode,            ///< Binary input is malformed; thrown as `DecodeError`.
    parse,             ///< Text input is malformed; thrown as `ParseError`.
    io,                ///< A file or stream failed; thrown as `IoError`.
    invalid_model,     ///< A message contradicts itself, like a payload that does not fit its dims.
    invalid_argument,  ///< The caller asked for something that does not exist or does not apply.
    unsupported,       ///< The format, the build or the platform cannot do it.
    runtime,           ///< ONNX Runtime refused.
};

/// Where an error was found. Whatever does not apply is empty or zero.
struct Location {
    std::string file{};
    std::optional<std::uint64_t> offset{};  ///< In bytes, from the start of the input.
    std::size_t line{};                     ///< From 1.
    std::size_t column{};                   ///< From 1, in characters.
    std::string path{};                     ///< Such as `graph.node[12].attribute[0]`.
    std::string excerpt{};                  ///< The offending text.
};

/// The base of all errors. `what()` is one printable line with the file, the place and the cause.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, std::string cause, Location location = {})
        : std::runtime_error(describe(cause, location)),
          kind_(kind),
          cause_(std::move(cause)),
          location_(std::move(location)) {}

    ErrorKind kind() const noexcept { return kind_; }
    const std::string& cause() const noexcept { return cause_; }
    const Location& location() const noexcept { return location_; }

    /// The same error, placed in `file` unless it names one already.
    [[nodiscard]] Error in_file(const std::string& file) const {
        Location location = location_;
        if (location.file.empty()) {
            location.file = file;
        }
        return {kind_, cause_, std::move(location)};
    }

private:
    static std::string describe(const std::string& cause, const Location& at) {
        std::string text = at.file;
        if (at.line != 0) {
            text += detail::concat(text.empty() ? "" : ":", at.line, ':', at.column);
        }
        text += text.empty() ? "" : ": ";
        if (at.line == 0 && at.offset) {
            text += detail::concat("byte ", *at.offset, at.path.empty() ? ": " : ", in ");
        }
        text += at.path;
        text += at.path.empty() ? "" : ": ";
        text += cause;
        if (!at.excerpt.empty()) {
            text += detail::concat(" (at ", detail::quote(at.excerpt), ')');
        }
        return detail::printable(text);
    }

    ErrorKind kind_;
    std::string cause_;
    Location location_;
};

class DecodeError : public Error {
public:
    explicit DecodeError(std::string cause, Location location = {})
        : Error(ErrorKind::decode, std::move(cause), std::move(location)) {}
};

class ParseError : public Error {
public:
    explicit ParseError(std::string cause, Location location = {})
        : Error(ErrorKind::parse, std::move(cause), std::move(location)) {}
};

class IoError : public Error {
public:
    explicit IoError(std::string cause, Location location = {})
        : Error(ErrorKind::io, std::move(cause), std::move(location)) {}
};

namespace detail {

/// Throws `error` as the class of its kind. Without exceptions it does what an uncaught one would.
[[noreturn]] inline void raise(const Error& error) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    switch (error.kind()) {
        case ErrorKind::decode:
            throw DecodeError(error.cause(), error.location());
        case ErrorKind::parse:
            throw ParseError(error.cause(), error.location());
        case ErrorKind::io:
            throw IoError(error.cause(), error.location());
        default:
            throw Error(error);
    }
#else
    std::fprintf(stderr, "onnxio: %s\n", error.what());
    std::abort();
#endif
}

}  // namespace detail
}  // namespace onnxio
