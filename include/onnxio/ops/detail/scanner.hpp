#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/text.hpp"

namespace onnxio::detail::signatures {

/// The first thing that is wrong with a text of signatures.
struct Mistake {
    const char* place = nullptr;  ///< Null while there is none.
    std::string cause{};
};

/// Cuts the notation into tokens. A line break is one too, except inside parentheses. After a mistake it is
/// at its end, so that every loop over it stops.
class Scanner {
public:
    enum class Kind { end, name, piece, number, mark };

    Scanner(std::string_view text, Mistake& mistake) : rest_(text), mistake_(mistake) { advance(); }

    Kind kind() const noexcept { return mistake_.place != nullptr ? Kind::end : kind_; }
    bool is_at(std::string_view text) const noexcept { return kind() != Kind::end && token_ == text; }

    /// A name in quotes comes without them.
    std::string_view take() {
        const std::string_view token = token_;
        advance();
        return token.starts_with('"') ? token.substr(1, token.size() - 2) : token;
    }

    std::string_view take(Kind wanted, std::string_view what) {
        if (kind() != wanted) {
            fail(concat("expected ", what));
        }
        return take();
    }

    template <class T>
    T take_number() {
        const std::string_view text = take(Kind::number, "a number");
        T value{};
        if constexpr (Real<T>) {
            require(parse_float(text, value) == Parsed::ok, text, "is not a number that fits");
        } else {
            require(parse_integer(text, value) == Parsed::ok, text, "is not a whole number that fits");
        }
        return value;
    }

    bool accept(std::string_view text) {
        const bool is_there = is_at(text);
        if (is_there) {
            advance();
        }
        return is_there;
    }

    void expect(std::string_view text) {
        if (!accept(text)) {
            fail(concat("expected ", quote(text)));
        }
    }

    /// Takes all up to the "}" that closes the "{" at hand, without looking into it.
    std::string_view take_block() {
        const std::size_t length = is_at("{") ? rest_.find('}') : std::string_view::npos;
        if (length == std::string_view::npos) {
            fail(is_at("{") ? "this '{' is never closed" : "expected '{'");
            return {};
        }
        const std::string_view block = rest_.substr(0, length);
        rest_.remove_prefix(length + 1);
        advance();
        return block;
    }

    void fail(std::string cause) { fail_at(token_, std::move(cause)); }

    /// `token` is part of the text.
    void fail_at(std::string_view token, std::string cause) {
        if (mistake_.place == nullptr) {
            mistake_ = {token.data(), std::move(cause)};
        }
    }

    void require(bool holds, std::string_view token, std::string_view complaint) {
        if (!holds) {
            fail_at(token, concat(quote(token), ' ', complaint));
        }
    }

private:
    static bool is_letter(char letter) noexcept {
        return (to_lower(letter) >= 'a' && to_lower(letter) <= 'z') || letter == '_';
    }

    char at(std::size_t index) const noexcept { return index < rest_.size() ? rest_[index] : '\0'; }

    void skip_blanks() noexcept {
        bool is_comment = false;
        for (; !rest_.empty(); rest_.remove_prefix(1)) {
            const char next = rest_.front();
            is_comment = next == '#' || (is_comment && next != '\n');
            if (!is_comment && next != ' ' && next != '\t' && next != '\r' && (next != '\n' || depth_ == 0)) {
                return;
            }
        }
    }

    /// The kind and the length of the token that comes next.
    std::pair<Kind, std::size_t> measure() const noexcept {
        const char first = at(0);
        std::size_t length = 1;
        if (is_letter(first) || first == '@') {
            while (is_letter(at(length)) || is_digit(at(length))) {
                ++length;
            }
            return {first == '@' ? Kind::piece : Kind::name, length};
        }
        if (is_digit(first) || (first == '-' && is_digit(at(1)))) {
            while (is_digit(at(length)) || std::string_view(".e+-").find(at(length)) != std::string::npos) {
                ++length;
            }
            return {Kind::number, length};
        }
        if (const std::size_t last = first == '"' ? rest_.find('"', 1) : std::string::npos;
            last != std::string::npos) {
            return {Kind::name, last + 1};
        }
        if (rest_.starts_with("->") || rest_.starts_with("+=")) {
            return {Kind::mark, 2};
        }
        return {rest_.empty() ? Kind::end : Kind::mark, rest_.starts_with("...") ? 3 : 1};
    }

    void advance() noexcept {
        skip_blanks();
        const auto [kind, length] = measure();
        kind_ = kind;
        token_ = rest_.substr(0, length);
        rest_.remove_prefix(token_.size());
        depth_ += token_ == "(" ? 1 : (token_ == ")" ? -1 : 0);
    }

    std::string_view rest_;
    Mistake& mistake_;
    std::string_view token_;
    Kind kind_ = Kind::end;
    int depth_ = 0;
};

}  // namespace onnxio::detail::signatures
