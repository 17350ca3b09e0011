#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/text.hpp"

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
    // Errors are made and passed on in many places, so none of that is inlined.
    ONNXIO_COLD ONNXIO_NOINLINE Error(ErrorKind kind, std::string_view cause, const Location& location)
        : std::runtime_error(describe(cause, location)),
          details_(new Details{kind, std::string(cause), location}) {}
    ONNXIO_COLD ONNXIO_NOINLINE Error(ErrorKind kind, std::string_view cause)
        : Error(kind, cause, Location()) {}
    ONNXIO_COLD ONNXIO_NOINLINE Error(const Error& other) noexcept = default;
    ONNXIO_COLD ONNXIO_NOINLINE Error& operator=(const Error& other) noexcept = default;
    ONNXIO_COLD ONNXIO_NOINLINE ~Error() override = default;

    ErrorKind kind() const noexcept { return details_->kind; }
    const std::string& cause() const noexcept { return details_->cause; }
    const Location& location() const noexcept { return details_->location; }

    /// The same error, placed in `file` unless it names one already.
    [[nodiscard]] ONNXIO_COLD ONNXIO_NOINLINE Error in_file(std::string_view file) const {
        Location placed = location();
        if (placed.file.empty()) {
            placed.file = file;
        }
        return {kind(), cause(), placed};
    }

private:
    struct Details {
        ErrorKind kind;
        std::string cause;
        Location location;
    };

    ONNXIO_COLD static std::string describe(std::string_view cause, const Location& at) {
        std::string text;
        const auto add = [&text](bool applies, const auto&... parts) {
            if (applies) {
                (detail::append_part(text, parts), ...);
            }
        };
        add(true, at.file);
        add(at.line != 0, text.empty() ? "" : ":", at.line, ':', at.column);
        add(!text.empty(), ": ");
        add(at.line == 0 && at.offset, "byte ", at.offset.value_or(0), at.path.empty() ? ": " : ", in ");
        add(!at.path.empty(), at.path, ": ");
        add(true, cause);
        add(!at.excerpt.empty(), " (at ", detail::quote(at.excerpt), ')');
        return detail::printable(text);
    }

    std::shared_ptr<const Details> details_;
};

class DecodeError : public Error {
public:
    explicit DecodeError(std::string_view cause, const Location& location = {})
        : Error(ErrorKind::decode, cause, location) {}
};

class ParseError : public Error {
public:
    explicit ParseError(std::string_view cause, const Location& location = {})
        : Error(ErrorKind::parse, cause, location) {}
};

class IoError : public Error {
public:
    explicit IoError(std::string_view cause, const Location& location = {})
        : Error(ErrorKind::io, cause, location) {}
};

}  // namespace onnxio
