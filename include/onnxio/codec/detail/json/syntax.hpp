#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/json/feed.hpp"
#include "onnxio/codec/detail/text/source.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/text.hpp"

// Why a text is not JSON. nlohmann_json tells that only in prose, which changes between its versions,
// so a text that it has refused is walked once more.
namespace onnxio::detail {

constexpr bool starts_json_number(char first) noexcept {
    return first == '-' || is_digit(first);
}

/// Follows the tokens of a text, and knows which may come next.
class JsonGrammar {
public:
    /// False, and no change, if the token cannot stand here. The inside of a string or number is not read.
    bool take(std::string_view token) {
        const char first = token.front();
        if (closers_.ends_with(first) && (is_empty_ || next_ == Next::comma)) {
            closers_.pop_back();
            return move_to(Next::comma);
        }
        if (next_ == Next::key) {
            return first == '"' && move_to(Next::colon);
        }
        if (next_ == Next::colon) {
            return first == ':' && move_to(Next::value);
        }
        if (next_ == Next::comma) {
            return first == ',' && !closers_.empty() && start_item();
        }
        if (first == '{' || first == '[') {
            closers_ += first == '{' ? '}' : ']';
            is_empty_ = start_item();
            return true;
        }
        const bool is_word = token == "true" || token == "false" || token == "null";
        return (is_word || first == '"' || starts_json_number(first)) && move_to(Next::comma);
    }

    bool is_complete() const noexcept { return next_ == Next::comma && closers_.empty(); }

    std::string expected() const {
        if (is_complete()) {
            return "expected the end of the text";
        }
        if (next_ == Next::colon) {
            return "expected ':'";
        }
        if (next_ == Next::comma) {
            return concat("expected ',' or '", closers_.back(), '\'');
        }
        const char* item = next_ == Next::key ? "expected a key in double quotes" : "expected a value";
        return is_empty_ ? concat(item, ", or '", closers_.back(), '\'') : item;
    }

private:
    enum class Next { value, key, colon, comma };

    bool move_to(Next next) noexcept {
        next_ = next;
        is_empty_ = false;
        return true;
    }
    bool start_item() noexcept { return move_to(closers_.back() == '}' ? Next::key : Next::value); }

    std::string closers_;  ///< Of the objects and arrays that are open, the innermost last.
    Next next_ = Next::value;
    bool is_empty_ = false;  ///< Whether the innermost has only just begun.
};

constexpr bool is_open_json_string(std::string_view token) noexcept {
    return token.starts_with('"') && !token.substr(1).ends_with('"');
}

/// What is wrong with a string or number in which the parser gave up, at the character `last`.
constexpr std::string_view json_token_fault(std::string_view token, char last) noexcept {
    if (!token.starts_with('"')) {
        return "the number is malformed";
    }
    if (static_cast<unsigned char>(last) < ' ') {
        return "the string has a line break or control character without an escape";
    }
    if (is_open_json_string(token)) {
        return "the string has no closing quote";
    }
    return is_utf8(token) ? "the string has an unknown escape, or half of a surrogate pair"
                          : "the string is not UTF-8";
}

/// `stop` is the offset of the last character that the parser read.
ONNXIO_COLD ONNXIO_NOINLINE inline Error json_syntax_error(std::string_view text, std::size_t stop) {
    const auto fault = [&](std::size_t offset, std::string_view cause) {
        return parse_error(text, offset, concat("this is not valid JSON: ", cause));
    };
    JsonGrammar grammar;
    JsonFeed feed(text);
    JsonFeed::Iterator at{&feed};
    while (!at.at_end()) {
        ++at;
        const bool begins = feed.in_token() && feed.last() == feed.token();
        const std::string_view token = begins ? feed.token_text() : text.substr(feed.last(), 1);
        if ((begins || !(feed.in_token() || is_white_space(token.front()))) && !grammar.take(token)) {
            return fault(feed.last(), grammar.expected());
        }
        // The parser sees that such a number is cut short only at the character after it.
        const bool is_cut = begins && starts_json_number(token.front()) && !is_digit(token.back());
        if (is_cut || feed.last() >= stop) {
            break;
        }
    }
    const std::string_view token = feed.token_text();
    if (at.at_end() && !grammar.is_complete() && !is_open_json_string(token)) {
        return fault(text.size(), concat("the text ends too early; ", grammar.expected()));
    }
    return fault(feed.token(), json_token_fault(token, text[stop]));
}

}  // namespace onnxio::detail
