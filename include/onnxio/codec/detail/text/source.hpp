#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/text.hpp"
#include "onnxio/core/result.hpp"

// A text file as a parser sees it: its encoding, and the places in it.
namespace onnxio::detail {

constexpr bool continues_character(char byte) noexcept {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
}

/// White space in textproto and onnxtxt.
constexpr bool is_white_space(char letter) noexcept {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/// What ends a comment: LF, or CR in a text that has no LF.
constexpr char comment_end_in(std::string_view text) noexcept {
    return text.find('\n') != std::string_view::npos ? '\n' : '\r';
}

/// The line and column of a byte, with the start of what stands there. Lines end in LF, CRLF or CR.
inline Location locate(std::string_view text, std::size_t offset) {
    offset = (std::min)(offset, text.size());
    Location location{.offset = offset, .line = 1, .column = 1};
    for (std::size_t at = 0; at < offset; ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) {
            ++location.line;
            location.column = 1;
        } else if (!continues_character(text[at])) {
            ++location.column;
        }
    }
    constexpr std::size_t wanted = 40;
    constexpr std::size_t longest_character = 4;
    const std::string_view rest = text.substr(offset, wanted + longest_character);
    std::size_t length = (std::min)(rest.size(), wanted);
    while (length < rest.size() && continues_character(rest[length])) {
        ++length;
    }
    location.excerpt = rest.substr(0, (std::min)(length, rest.find_first_of("\r\n")));
    return location;
}

/// The error for the token that starts at `offset`.
ONNXIO_COLD ONNXIO_NOINLINE inline Error parse_error(std::string_view text, std::size_t offset,
                                                     std::string_view cause) {
    return {ErrorKind::parse, cause, locate(text, offset)};
}

inline constexpr std::uint32_t byte_order_mark = 0xFEFF;

constexpr bool is_high_surrogate(std::uint32_t unit) noexcept {
    return unit >= 0xD800 && unit < 0xDC00;
}
constexpr bool is_low_surrogate(std::uint32_t unit) noexcept {
    return unit >= 0xDC00 && unit < 0xE000;
}
constexpr std::uint32_t join_surrogates(std::uint32_t high, std::uint32_t low) noexcept {
    return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

/// The UTF-16 unit at byte `at`, or zero past the end.
constexpr std::uint32_t utf16_unit(std::string_view bytes, std::size_t at, bool big_endian) noexcept {
    if (at + 2 > bytes.size()) {
        return 0;
    }
    const std::uint32_t first = static_cast<unsigned char>(bytes[at]);
    const std::uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
}

/// Every format starts with an ASCII character, which gives away UTF-16 that has no mark.
constexpr bool starts_as_utf16(std::string_view bytes, bool big_endian) noexcept {
    const std::uint32_t unit = utf16_unit(bytes, 0, big_endian);
    return unit == byte_order_mark || (unit >= ' ' && unit <= '~') || (unit >= '\t' && unit <= '\r');
}

inline Result<std::string_view> decode_utf16(std::string_view bytes, bool big_endian, std::string& text) {
    text.clear();
    text.reserve(bytes.size() / 2);
    for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
        std::uint32_t unit = utf16_unit(bytes, at, big_endian);
        if (is_high_surrogate(unit) && is_low_surrogate(utf16_unit(bytes, at + 2, big_endian))) {
            at += 2;
            unit = join_surrogates(unit, utf16_unit(bytes, at, big_endian));
        } else if (is_high_surrogate(unit) || is_low_surrogate(unit)) {
            return parse_error(text, text.size(), "this UTF-16 text holds half of a surrogate pair");
        }
        if (unit != byte_order_mark || !text.empty()) {
            append_utf8(text, unit);
        }
    }
    if (bytes.size() % 2 != 0) {
        return parse_error(text, text.size(), "this UTF-16 text ends in the middle of a character");
    }
    return std::string_view(text);
}

/// The text of a file, without a byte-order mark. UTF-16 is converted to UTF-8 in `storage`; anything
/// else stays where it is, and is not validated.
inline Result<std::string_view> decode_source(std::string_view bytes, std::string& storage) {
    if (bytes.starts_with(std::string_view("\xFF\xFE\0\0", 4)) ||
        bytes.starts_with(std::string_view("\0\0\xFE\xFF", 4))) {
        return parse_error({}, 0, "the text is UTF-32; save it as UTF-8 or UTF-16");
    }
    for (const bool big_endian : {false, true}) {
        if (starts_as_utf16(bytes, big_endian)) {
            return decode_utf16(bytes, big_endian, storage);
        }
    }
    constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
    return bytes.substr(bytes.starts_with(utf8_mark) ? utf8_mark.size() : 0);
}

}  // namespace onnxio::detail
