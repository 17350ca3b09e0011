#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "onnxio/core/detail/sink.hpp"

namespace onnxio::detail {

inline constexpr std::string_view base64_alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr std::size_t base64_size(std::size_t bytes) noexcept {
    return (bytes + 2) / 3 * 4;
}

/// Writes `base64_size(bytes.size())` characters of padded, standard base64, and returns their end.
inline char* encode_base64(char* out, std::string_view bytes) noexcept {
    const auto byte = [bytes](std::size_t at) -> std::uint32_t {
        return static_cast<unsigned char>(bytes[at]);
    };
    const auto put = [&out](std::uint32_t group) {
        const std::array<char, 4> digits{base64_alphabet[group >> 18U], base64_alphabet[group >> 12U & 63U],
                                         base64_alphabet[group >> 6U & 63U], base64_alphabet[group & 63U]};
        std::memcpy(out, digits.data(), digits.size());
        out += digits.size();
    };
    std::size_t at = 0;
    for (; at + 3 <= bytes.size(); at += 3) {
        put(byte(at) << 16U | byte(at + 1) << 8U | byte(at + 2));
    }
    if (const std::size_t left = bytes.size() - at; left != 0) {
        put(byte(at) << 16U | (left == 2 ? byte(at + 1) << 8U : 0));
        std::memset(out - (3 - left), '=', 3 - left);
    }
    return out;
}

inline void write_base64(Sink& sink, std::string_view bytes) {
    constexpr std::size_t most = Sink::capacity / 16 * 3;
    while (!bytes.empty()) {
        const std::string_view piece = bytes.substr(0, most);
        sink.commit(encode_base64(sink.reserve(base64_size(piece.size())), piece));
        bytes.remove_prefix(piece.size());
    }
}

/// The value of each digit of the standard and the URL alphabets; -1 for other characters.
inline constexpr auto base64_values = [] {
    std::array<std::int8_t, 256> values{};
    for (std::int8_t& value : values) {
        value = -1;
    }
    for (std::size_t value = 0; value < base64_alphabet.size(); ++value) {
        values[static_cast<unsigned char>(base64_alphabet[value])] = static_cast<std::int8_t>(value);
    }
    values['-'] = 62;
    values['_'] = 63;
    return values;
}();

/// Replaces `bytes` with what `text` encodes. Either alphabet will do; padding is optional, and white
/// space is skipped. Anything else returns false.
[[nodiscard]] inline bool decode_base64(std::string_view text, std::string& bytes) {
    const auto digit = [text](std::size_t at) -> std::int32_t {
        return base64_values[static_cast<unsigned char>(text[at])];
    };
    bytes.resize(text.size() / 4 * 3 + 2);
    char* out = bytes.data();
    std::size_t at = 0;
    for (; at + 4 <= text.size(); at += 4) {
        const std::int32_t group = digit(at) << 18 | digit(at + 1) << 12 | digit(at + 2) << 6 | digit(at + 3);
        if (group < 0) {
            break;
        }
        *out++ = static_cast<char>(group >> 16);
        *out++ = static_cast<char>(group >> 8);
        *out++ = static_cast<char>(group);
    }
    // The end, and whatever follows white space, go a digit at a time.
    std::uint32_t pending = 0;
    unsigned pending_bits = 0;
    std::size_t padding = 0;
    for (; at < text.size(); ++at) {
        if (digit(at) >= 0 && padding == 0) {
            pending = pending << 6U | static_cast<std::uint32_t>(digit(at));
            pending_bits += 6;
            if (pending_bits >= 8) {
                pending_bits -= 8;
                *out++ = static_cast<char>(pending >> pending_bits);
            }
        } else if (text[at] == '=') {
            ++padding;
        } else if (std::string_view(" \t\r\n").find(text[at]) == std::string_view::npos) {
            return false;
        }
    }
    bytes.resize(static_cast<std::size_t>(out - bytes.data()));
    return pending_bits != 6 && padding <= pending_bits / 2;
}

}  // namespace onnxio::detail
