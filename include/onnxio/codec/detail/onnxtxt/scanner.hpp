#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/onnxtxt/words.hpp"
#include "onnxio/codec/detail/text/plain_floats.hpp"
#include "onnxio/codec/detail/text/source.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/numbers.hpp"

namespace onnxio::detail::onnxtxt {

/// The tokens of onnxtxt. The cursor always rests on the next one; a `#@` note is a token too.
/// The first failure is kept and moves the cursor to the end, so a parser runs out without checking.
class Scanner {
public:
    explicit Scanner(std::string_view text)
        : text_(text), at_(text.data()), end_(text.data() + text.size()), comment_end_(comment_end_in(text)) {
        pass(0);
    }

    using Position = const char*;
    Position position() const noexcept { return at_; }
    void rewind(Position position) noexcept { at_ = failed() ? end_ : position; }

    bool at_end() const noexcept { return at_ == end_; }
    std::string_view rest() const noexcept { return {at_, static_cast<std::size_t>(end_ - at_)}; }

    /// The first character of the next token, or NUL at the end.
    char peek() const noexcept { return at_end() ? '\0' : *at_; }
    bool at_any(std::string_view marks) const noexcept {
        return marks.find(peek()) != std::string_view::npos;
    }
    bool at_identifier() const noexcept { return is_word_letter(peek()) && !is_digit(peek()); }
    bool at_name() const noexcept { return at_identifier() || peek() == '"'; }
    std::string_view peek_identifier() const noexcept { return leading_identifier(rest()); }

    bool accept(char mark) {
        if (peek() != mark) {
            return false;
        }
        pass(1);
        return true;
    }

    ONNXIO_NOINLINE void expect(char mark) {
        if (!accept(mark)) {
            fail_expecting(concat('\'', mark, '\''));
        }
    }

    /// Ends a list that commas separate.
    ONNXIO_NOINLINE void close(char mark) {
        if (!accept(mark)) {
            fail_expecting(concat("',' or '", mark, '\''));
        }
    }

    void expect_arrow() {
        if (!rest().starts_with("=>")) {
            return fail_expecting("'=>' and the outputs");
        }
        pass(2);
    }

    ONNXIO_NOINLINE std::string_view identifier(std::string_view what) {
        const std::string_view word = peek_identifier();
        if (word.empty()) {
            fail_expecting(what);
        }
        pass(word.size());
        return word;
    }

    /// A backslash takes the next byte as it is. The view lasts until the next string.
    std::string_view string(std::string_view what = "a quoted string") {
        if (peek() != '"') {
            fail_expecting(what);
            return {};
        }
        const std::string_view text = rest().substr(1);
        std::size_t length = 0;
        bool has_escapes = false;
        for (; length < text.size() && text[length] != '"'; ++length) {
            if (text[length] == '\\') {
                has_escapes = true;
                ++length;
            }
        }
        if (length >= text.size()) {
            fail("this string has no closing quote");
            return {};
        }
        if (!is_utf8(text.substr(0, length))) {
            fail("this string is not UTF-8; save the text as UTF-8, or put the bytes in a note");
            return {};
        }
        pass(length + 2);
        return has_escapes ? unescape(text.substr(0, length)) : text.substr(0, length);
    }

    ONNXIO_NOINLINE std::string_view name(std::string_view what = "a name") {
        return peek() == '"' ? string() : identifier(what);
    }

    /// The next token, taken as a number: with whatever letters and points cling to it.
    std::string_view peek_number() const noexcept {
        const char* stop = at_ + (peek() == '-' ? 1 : 0);
        while (stop != end_ && (is_word_letter(*stop) || *stop == '.' || is_exponent_sign(stop))) {
            ++stop;
        }
        return {at_, static_cast<std::size_t>(stop - at_)};
    }

    void skip_number() { pass(peek_number().size()); }

    bool at_integer() const noexcept {
        const std::string_view digits = peek_number().substr(peek() == '-' ? 1 : 0);
        return !digits.empty() && std::all_of(digits.begin(), digits.end(), is_digit);
    }

    template <std::integral T>
    ONNXIO_NOINLINE void number(T& value) {
        const std::string_view token = peek_number();
        if (parse_integer(token, value) == Parsed::ok) {
            pass(token.size());
        } else if (at_integer()) {
            fail_range(element_type_of<T>);
        } else {
            fail_expecting("an integer");
        }
    }

    template <Real T>
    void number(T& value) {
        if constexpr (std::same_as<T, float>) {
            const char* const stop = read_plain_float(at_, end_, value);
            if (stop != nullptr && stop != end_ && *stop == ',') {
                at_ = stop;
                return;
            }
        }
        const std::string_view token = peek_number();
        const Parsed parsed = parse_float(token, value);
        if (parsed == Parsed::ok) {
            pass(token.size());
        } else if (parsed == Parsed::out_of_range) {
            fail_range(element_type_of<T>);
        } else {
            fail_expecting("a number");
        }
    }

    bool at_note(std::string_view label) const noexcept { return peek() == '#' && note_label() == label; }

    /// What follows the label, if a note with that label is next.
    ONNXIO_NOINLINE std::optional<std::string_view> note(std::string_view label) {
        if (!at_note(label)) {
            return std::nullopt;
        }
        const std::string_view body = note_body();
        pass(line().size());
        return body;
    }

    bool failed() const noexcept { return error_.has_value(); }
    const Error& error() const noexcept { return *error_; }

    ONNXIO_COLD ONNXIO_NOINLINE void fail_at(Position position, std::string_view cause) {
        if (!failed()) {
            error_ = parse_error(text_, static_cast<std::size_t>(position - text_.data()), cause);
        }
        at_ = end_;
    }

    ONNXIO_COLD ONNXIO_NOINLINE void fail(std::string_view cause) { fail_at(at_, cause); }

    ONNXIO_COLD ONNXIO_NOINLINE void fail_expecting(std::string_view what) {
        if (rest().starts_with("\xC2\xA0") || rest().starts_with("#@\xC2\xA0")) {
            fail("there is a no-break space here; replace it with a plain one");
        } else if (!is_ascii(peek())) {
            fail(concat("expected ", what, "; only ASCII may stand outside double quotes"));
        } else if (peek() != '#') {
            fail(concat("expected ", what, at_end() ? ", but the text ends" : ""));
        } else if (is_in(note_labels, note_label())) {
            fail(concat("this note is out of place: it must stand right before its ", note_label()));
        } else {
            fail(concat("'#@' starts a note, but ", quote(note_label()), " is no kind of note",
                        suggestion_in(note_labels, note_label())));
        }
    }

private:
    ONNXIO_COLD ONNXIO_NOINLINE void fail_range(TensorProto::DataType type) {
        fail(concat("this number does not fit in ", type_name(type)));
    }

    static constexpr bool is_ascii(char letter) noexcept { return static_cast<unsigned char>(letter) < 0x80; }

    static constexpr std::string_view trim(std::string_view text) noexcept {
        while (!text.empty() && is_white_space(text.front())) {
            text.remove_prefix(1);
        }
        while (!text.empty() && is_white_space(text.back())) {
            text.remove_suffix(1);
        }
        return text;
    }

    bool is_exponent_sign(const char* letter) const noexcept {
        return (*letter == '-' || *letter == '+') && letter != at_ && to_lower(letter[-1]) == 'e';
    }

    std::string_view unescape(std::string_view text) {
        unescaped_.clear();
        for (std::size_t i = 0; i < text.size(); ++i) {
            i += text[i] == '\\' ? 1U : 0U;
            unescaped_ += text[i];
        }
        return unescaped_;
    }

    std::string_view line() const noexcept { return rest().substr(0, rest().find(comment_end_)); }

    // These two expect the cursor on `#@`.
    ONNXIO_NOINLINE std::string_view note_label() const noexcept {
        return leading_identifier(trim(line().substr(2)));
    }
    std::string_view note_body() const noexcept {
        return trim(trim(line().substr(2)).substr(note_label().size()));
    }

    /// A label, or any kind of space, tells a note from a comment such as `#@author`.
    bool starts_note() const noexcept {
        if (!rest().starts_with("#@") || rest().size() == 2) {
            return false;
        }
        return at_[2] == ' ' || at_[2] == '\t' || !is_ascii(at_[2]) || is_in(note_labels, note_label());
    }

    bool starts_line() const noexcept {
        const std::string_view before = text_.substr(0, text_.size() - rest().size());
        const std::size_t last = before.find_last_not_of(" \t");
        return last == std::string_view::npos || before[last] == '\n' || before[last] == '\r';
    }

    /// Moves over `length` bytes, and on to the next token.
    ONNXIO_NOINLINE void pass(std::size_t length) {
        const char* next = at_ + length;
        while (next != end_ && is_white_space(*next)) {
            ++next;
        }
        at_ = next;
        if (peek() == '#') {
            pass_comments();
        }
    }

    ONNXIO_NOINLINE void pass_comments() {
        while (peek() == '#') {
            if (starts_note()) {
                if (!starts_line()) {
                    // It would read as a remark on its own line, and yet change the next element.
                    return fail("a note needs a line of its own, above its element");
                }
                if (note_label() != "version") {
                    return;
                }
                if (note_body() != notes_version) {
                    return fail(concat("the notes in this text are of version ", quote(note_body()),
                                       ", but this release of onnxio reads only version ", notes_version));
                }
            }
            at_ = std::find_if_not(at_ + line().size(), end_, is_white_space);
        }
    }

    std::string_view text_;
    const char* at_;
    const char* end_;
    char comment_end_;
    std::string unescaped_;
    std::optional<Error> error_;
};

}  // namespace onnxio::detail::onnxtxt
