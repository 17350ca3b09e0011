#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/numbers.hpp"

namespace onnxio::detail {

/// The length of the run at the start of `text` that has no quote, backslash, control or high byte.
inline std::size_t plain_json_length(std::string_view text) noexcept {
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::size_t length = 0;
    for (; length + 8 <= text.size(); length += 8) {
        const auto word = load_little<std::uint64_t>(&text[length]);
        const std::uint64_t borrows =
            (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        if (((word | borrows) & ones * 0x80) != 0) {
            break;
        }
    }
    for (; length < text.size(); ++length) {
        const auto byte = static_cast<unsigned char>(text[length]);
        if (byte < ' ' || byte >= 0x80 || byte == '"' || byte == '\\') {
            break;
        }
    }
    return length;
}

/// Hands a text to nlohmann_json, and knows where each token stands, which its SAX events do not say.
/// That lexer copies every character twice, so the feed keeps back what needs no lexing: indentation,
/// and the inside of strings that are plain ASCII. It also keeps back fractions, because that lexer
/// fails an assertion in a locale whose decimal point has several bytes.
class JsonFeed {
public:
    /// A single-pass iterator. All that belong to a feed share its position.
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = const char&;

        JsonFeed* feed = nullptr;

        const char& operator*() const noexcept { return feed->text_[feed->next_]; }
        Iterator& operator++() noexcept {
            feed->advance();
            return *this;
        }
        bool operator==(const Iterator& other) const noexcept { return at_end() == other.at_end(); }
        bool at_end() const noexcept { return feed == nullptr || feed->next_ == feed->text_.size(); }
    };

    explicit JsonFeed(std::string_view text) noexcept : text_(text) {}

    /// The offset of the last character that was handed over.
    std::size_t last() const noexcept { return last_; }
    /// The offset of the last key or value that began.
    std::size_t token() const noexcept { return token_; }
    /// Whether the last character belongs to that token.
    bool in_token() const noexcept { return last_ < token_end_; }

    /// That key or value, as it is written.
    std::string_view token_text() const noexcept { return text_.substr(token_, token_end_ - token_); }

    /// The value of the last string, given what the lexer made of it.
    std::string_view string(const std::string& lexed) const noexcept {
        return kept_back_ ? text_.substr(token_ + 1, token_end_ - token_ - 2) : std::string_view(lexed);
    }

private:
    static constexpr bool is_space(char letter) noexcept {
        return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
    }

    void advance() noexcept {
        last_ = next_++;
        if (!in_token()) {
            pass_between_tokens(text_[last_]);
        }
        if (next_ == fraction_) {
            next_ = (std::min)(text_.find_first_not_of("0123456789.", fraction_), text_.size());
        }
    }

    void pass_between_tokens(char letter) noexcept {
        if (is_space(letter)) {
            std::size_t next = next_;
            while (next < text_.size() && is_space(text_[next])) {
                ++next;
            }
            next_ = next;
        } else if (letter != ',' && letter != ':' && letter != '}' && letter != ']') {
            start_token(letter);
        }
    }

    ONNXIO_NOINLINE void start_token(char first) noexcept {
        token_ = last_;
        std::size_t end = next_;
        if (first == '"') {
            end += plain_json_length(text_.substr(end));
            kept_back_ = text_.substr(end).starts_with('"');
            next_ = kept_back_ ? end : next_;
            while (end < text_.size() && text_[end] != '"') {
                end += text_[end] == '\\' ? 2U : 1U;
            }
            ++end;
        } else if (first != '{' && first != '[') {
            constexpr std::string_view enders = ",:{}[]\"";
            while (end < text_.size() && !is_space(text_[end]) && enders.find(text_[end]) == enders.npos) {
                ++end;
            }
            find_fraction(end);
        }
        token_end_ = end;
    }

    /// Only a point between digits starts one; any other is the lexer's to refuse.
    void find_fraction(std::size_t end) noexcept {
        std::size_t point = token_ + (text_[token_] == '-' ? 1U : 0U);
        while (point < end && is_digit(text_[point])) {
            ++point;
        }
        if (point > token_ && point + 1 < end && is_digit(text_[point - 1]) && text_[point] == '.' &&
            is_digit(text_[point + 1])) {
            fraction_ = point;
        }
    }

    std::string_view text_;
    std::size_t next_ = 0;
    std::size_t last_ = 0;
    std::size_t token_ = 0;
    std::size_t token_end_ = 0;
    std::size_t fraction_ = 0;  ///< The offset of the last number's point.
    bool kept_back_ = false;
};

}  // namespace onnxio::detail
