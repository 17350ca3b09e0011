#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/text/source.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/sink.hpp"

// Textproto's string literals. Weights are stored in them, so the loops do not branch on each byte.
namespace onnxio::detail {

/// The letters that may follow a backslash, and what they stand for. The first six are also written.
inline constexpr std::string_view escape_letters = "tnr\"'\\abfv?";
inline constexpr std::string_view escaped_bytes = "\t\n\r\"'\\\a\b\f\v?";

struct ByteSpelling {
    std::array<char, 4> text;
    std::uint32_t size;
};

constexpr std::array<ByteSpelling, 256> make_byte_spellings(bool keep_high_bytes) {
    std::array<ByteSpelling, 256> spellings{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        if (byte >= 0x80 ? keep_high_bytes : byte >= ' ' && byte <= '~') {
            spellings[byte] = {{static_cast<char>(byte)}, 1};
        } else {
            spellings[byte] = {
                {'\\', hex_digit(byte >> 6U), hex_digit(byte >> 3U & 7U), hex_digit(byte & 7U)}, 4};
        }
    }
    for (std::size_t i = 0; i < 6; ++i) {
        spellings[static_cast<unsigned char>(escaped_bytes[i])] = {{'\\', escape_letters[i]}, 2};
    }
    return spellings;
}

inline constexpr auto ascii_spellings = make_byte_spellings(false);
inline constexpr auto utf8_spellings = make_byte_spellings(true);

/// Writes any bytes in double quotes. With `keep_utf8`, those above 127 are not escaped.
inline void write_literal(Sink& sink, std::string_view bytes, bool keep_utf8) {
    const auto& spellings = keep_utf8 ? utf8_spellings : ascii_spellings;
    sink.put('"');
    while (!bytes.empty()) {
        const std::string_view piece = bytes.substr(0, Sink::capacity / 16);
        char* out = sink.reserve(4 * piece.size());
        for (const char byte : piece) {
            const ByteSpelling spelling = spellings[static_cast<unsigned char>(byte)];
            std::memcpy(out, spelling.text.data(), 4);
            out += spelling.size;
        }
        sink.commit(out);
        bytes.remove_prefix(piece.size());
    }
    sink.put('"');
}

/// The bytes that stand for themselves in a literal, whichever quote it has.
inline constexpr auto plain_literal_bytes = [] {
    std::array<bool, 256> plain{};
    for (std::size_t byte = 0; byte < 0x80; ++byte) {
        plain[byte] = byte != '\\' && byte != '"' && byte != '\'' && byte != '\n' && byte != '\0';
    }
    return plain;
}();

/// Moves plain bytes and three-digit octal escapes from `text` to `bytes`. It may stop early.
inline void take_common_bytes(std::string_view& text, std::string& bytes) {
    std::array<char, 256> buffer;
    const std::size_t most = (std::min)(text.size() / 4, buffer.size());
    const char* at = text.data();
    std::size_t count = 0;
    for (; count < most; ++count) {
        const auto word = load_little<std::uint32_t>(at);
        const std::uint32_t is_octal = (word & 0xF8F8FCFFU) == 0x3030305C ? 1 : 0;  // \[0-3][0-7][0-7]
        if ((is_octal | std::uint32_t{plain_literal_bytes[word & 0xFFU]}) == 0) {
            break;
        }
        const std::uint32_t octal = (word >> 2U & 0xC0U) | (word >> 13U & 0x38U) | (word >> 24U & 7U);
        buffer[count] = static_cast<char>(word ^ ((word ^ octal) & (0 - is_octal)));
        at += 1 + 3 * is_octal;
    }
    bytes.append(buffer.data(), count);
    text.remove_prefix(static_cast<std::size_t>(at - text.data()));
}

/// Takes from `fewest` to `most` digits off `text`.
inline bool take_digits(std::string_view& text, std::size_t fewest, std::size_t most, int base,
                        std::uint32_t& value) noexcept {
    const std::string_view digits = text.substr(0, most);
    const char* const end = std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ptr;
    const auto count = static_cast<std::size_t>(end - digits.data());
    text.remove_prefix(count);
    return count >= fewest;
}

/// Takes the digits of `\u` or `\U`, and the second half of a surrogate pair.
inline bool take_code_point(std::string_view& text, std::size_t digits, std::uint32_t& value) noexcept {
    if (!take_digits(text, digits, digits, 16, value)) {
        return false;
    }
    if (is_high_surrogate(value) && text.starts_with("\\u")) {
        text.remove_prefix(2);
        std::uint32_t low = 0;
        if (take_digits(text, 4, 4, 16, low) && is_low_surrogate(low)) {
            value = join_surrogates(value, low);
        }
    }
    return value <= 0x10FFFF && !is_high_surrogate(value) && !is_low_surrogate(value);
}

/// Moves the escape that `text` starts with to `bytes`. One that is not valid stays, and gives false.
inline bool take_escape(std::string_view& text, std::string& bytes) {
    if (text.size() < 2) {
        return false;
    }
    const char letter = text[1];
    std::string_view rest = text.substr(is_digit(letter) ? 1 : 2);
    std::uint32_t value = 0;
    if (const std::size_t index = escape_letters.find(letter); index != std::string_view::npos) {
        bytes += escaped_bytes[index];
    } else if (to_lower(letter) == 'u' && take_code_point(rest, letter == 'u' ? 4 : 8, value)) {
        append_utf8(bytes, value);
    } else if ((to_lower(letter) == 'x' && take_digits(rest, 1, 2, 16, value)) ||
               (is_digit(letter) && take_digits(rest, 1, 3, 8, value) && value <= 0xFF)) {
        bytes += static_cast<char>(value);
    } else {
        return false;
    }
    text = rest;
    return true;
}

/// Moves the literal that `text` starts with to `bytes`. On failure it returns the cause, and `text`
/// starts at the fault.
inline std::string_view take_literal(std::string_view& text, std::string& bytes) {
    const std::string_view whole = text;
    text.remove_prefix(1);
    while (true) {
        take_common_bytes(text, bytes);
        if (text.empty() || text[0] == '\n') {
            text = whole;
            return "this string is not closed on its line";
        }
        if (text[0] == whole[0]) {
            text.remove_prefix(1);
            return {};
        }
        if (text[0] == '\\') {
            if (!take_escape(text, bytes)) {
                return "this is not a valid escape; a backslash itself is written twice";
            }
        } else if (const std::size_t length = first_code_point(text).length; length != 0) {
            bytes += text.substr(0, length);
            text.remove_prefix(length);
        } else {
            return "the text is not UTF-8; save it as UTF-8, or write the byte as an escape";
        }
    }
}

}  // namespace onnxio::detail
