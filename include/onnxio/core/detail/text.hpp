#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "onnxio/core/detail/attributes.hpp"

// What messages are made of: joining, UTF-8, safe quoting and spelling suggestions.
namespace onnxio::detail {

/// A string, character or integer on its way into a text. Messages are built in many places, so what
/// each of those compiles is kept this small.
class Part {
public:
    template <class T>
    explicit Part(const T& value) noexcept {
        if constexpr (std::same_as<T, char>) {
            text_ = &value;
            size_ = 1;
        } else if constexpr (std::convertible_to<const T&, std::string_view>) {
            const std::string_view text = value;
            text_ = text.data();
            size_ = text.size();
        } else {
            static_assert(std::integral<decltype(+value)>, "floats are printed by core/numbers.hpp");
            number_ = static_cast<std::uint64_t>(+value);
            size_ = std::is_signed_v<decltype(+value)> ? is_signed : is_unsigned;
        }
    }

    ONNXIO_NOINLINE void append_to(std::string& text) const {
        if (size_ < is_signed) {
            text.append(text_, size_);
            return;
        }
        const bool is_negative = size_ == is_signed && static_cast<std::int64_t>(number_) < 0;
        char digits[21];
        char* first = std::end(digits);
        for (std::uint64_t rest = is_negative ? 0 - number_ : number_; rest != 0 || first == std::end(digits);
             rest /= 10) {
            *--first = static_cast<char>('0' + rest % 10);
        }
        if (is_negative) {
            *--first = '-';
        }
        Part(std::string_view(first, static_cast<std::size_t>(std::end(digits) - first))).append_to(text);
    }

private:
    // The sizes that stand for a number.
    static constexpr std::size_t is_unsigned = std::string_view::npos;
    static constexpr std::size_t is_signed = is_unsigned - 1;

    union {
        const char* text_;
        std::uint64_t number_;
    };
    std::size_t size_;
};

template <class T>
void append_part(std::string& text, const T& part) {
    Part(part).append_to(text);
}

ONNXIO_NOINLINE inline std::string concat_parts(std::initializer_list<Part> parts) {
    std::string text;
    for (const Part& part : parts) {
        part.append_to(text);
    }
    return text;
}

/// Joins strings, characters and integers.
template <class... Parts>
std::string concat(const Parts&... parts) {
    return concat_parts({Part(parts)...});
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
    std::string text;
    std::string_view before;
    for (const auto& part : parts) {
        append_part(text, before);
        append_part(text, part);
        before = separator;
    }
    return text;
}

/// "1 node", "2 nodes".
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : "s");
}

constexpr char to_lower(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = to_lower(letter);
    }
    return lower;
}

constexpr char hex_digit(std::uint32_t value) noexcept {
    return "0123456789abcdef"[value & 15U];
}

struct CodePoint {
    std::uint32_t value = 0;
    std::size_t length = 0;  ///< In bytes; zero where the text is not UTF-8.
};

/// The first character of a text that is not empty. Overlong forms and surrogates are not UTF-8.
constexpr CodePoint first_code_point(std::string_view text) noexcept {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return {lead, 1};
    }
    const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
        return {};
    }
    std::uint32_t value = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        const auto byte = static_cast<unsigned char>(next);
        if ((byte & 0xC0U) != 0x80) {
            return {};
        }
        value = value << 6U | (byte & 0x3FU);
    }
    const bool overlong = (length == 3 && value < 0x800) || (length == 4 && value < 0x10000);
    if (overlong || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
        return {};
    }
    return {value, length};
}

constexpr bool is_utf8(std::string_view text) noexcept {
    while (!text.empty()) {
        const bool is_ascii = static_cast<unsigned char>(text[0]) < 0x80;
        const std::size_t length = is_ascii ? 1 : first_code_point(text).length;
        if (length == 0) {
            return false;
        }
        text.remove_prefix(length);
    }
    return true;
}

inline void append_utf8(std::string& text, std::uint32_t code_point) {
    if (code_point < 0x80) {
        text += static_cast<char>(code_point);
        return;
    }
    unsigned trailing = 1U + (code_point >= 0x800 ? 1U : 0U) + (code_point >= 0x10000 ? 1U : 0U);
    text += static_cast<char>(0xFF80U >> trailing | code_point >> (6 * trailing));
    while (trailing-- > 0) {
        text += static_cast<char>(0x80U | (code_point >> (6 * trailing) & 0x3FU));
    }
}

/// Whether a terminal acts on this character: controls, line separators and direction overrides.
constexpr bool is_control(std::uint32_t code_point) noexcept {
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) ||
           (code_point >= 0x2028 && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
}

/// Makes text from a model safe to show. Controls, bytes that are not UTF-8, and the two characters that
/// XML forbids besides, become `\xNN`.
ONNXIO_NOINLINE inline std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const CodePoint next = first_code_point(text);
        const std::string_view bytes = text.substr(0, next.length == 0 ? 1 : next.length);
        if (next.length != 0 && !is_control(next.value) && next.value != 0xFFFE && next.value != 0xFFFF) {
            append_part(shown, bytes);
        } else {
            for (const char byte : bytes) {
                const std::uint32_t value = static_cast<unsigned char>(byte);
                const char escape[] = {'\\', 'x', hex_digit(value >> 4U), hex_digit(value)};
                append_part(shown, std::string_view(escape, sizeof escape));
            }
        }
        text.remove_prefix(bytes.size());
    }
    return shown;
}

/// A name as messages show it: printable, in quotes, and cut where it is absurdly long.
ONNXIO_NOINLINE inline std::string quote(std::string_view name) {
    constexpr std::size_t longest = 200;
    return concat('\'', printable(name.substr(0, longest)), name.size() > longest ? "...'" : "'");
}

/// The number of single-letter edits between two names, ignoring case.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> costs(b.size() + 1);
    for (std::size_t j = 0; j <= b.size(); ++j) {
        costs[j] = j;
    }
    for (const char letter : a) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replace = diagonal + (to_lower(letter) == to_lower(b[j - 1]) ? 0 : 1);
            diagonal = costs[j];
            costs[j] = (std::min)(replace, (std::min)(costs[j], costs[j - 1]) + 1);
        }
    }
    return costs.back();
}

/// "; did you mean 'a' or 'b'?" with the nearest names, or nothing when none is near.
inline std::string suggestion(std::string_view wrong, const std::vector<std::string_view>& names) {
    constexpr std::size_t longest = 256;
    constexpr std::size_t most = 3;
    wrong = wrong.substr(0, longest);
    std::size_t best = wrong.size() / 2 + 1;
    std::vector<std::string> nearest;
    for (const std::string_view name : names) {
        const std::size_t distance = edit_distance(wrong, name.substr(0, longest));
        if (distance < best) {
            best = distance;
            nearest.clear();
        }
        if (distance == best && nearest.size() < most) {
            nearest.push_back(quote(name));
        }
    }
    return nearest.empty() ? std::string() : concat("; did you mean ", join(nearest, " or "), '?');
}

}  // namespace onnxio::detail
