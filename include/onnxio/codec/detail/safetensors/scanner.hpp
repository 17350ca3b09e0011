#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/text/source.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/result.hpp"

namespace onnxio::detail::safetensors {

/// The little JSON that a header and an index need, so that they are read without a JSON library.
/// After the first failure it stands at the end of the text, and `finish` returns that failure.
class Scanner {
public:
    /// Reads `text` from `start` on.
    Scanner(std::string_view text, std::size_t start, const Limits& limits)
        : text_(text), at_(start), limits_(limits), budget_(limits, text.size()) {}

    void fail(std::string_view cause) {
        if (status_) {
            status_ = Error(ErrorKind::decode, cause, {.offset = at_});
        }
        at_ = text_.size();
    }

    Result<void> finish() {
        if (!rest().empty()) {
            fail("text follows the JSON object");
        }
        return status_;
    }

    /// Pays for memory that the caller is about to use.
    void charge(std::uint64_t bytes) {
        if (!budget_.take(bytes)) {
            fail(budget_.exceeded());
        }
    }

    bool accept(std::string_view token) {
        const bool is_next = rest().starts_with(token);
        at_ += is_next ? token.size() : 0;
        return is_next;
    }

    /// Calls `read_value(key)` in front of each value of an object.
    template <class Read>
    void members(Read read_value) {
        list("{", "}", [&] {
            const std::string key = string();
            expect(":");
            read_value(key);
        });
    }

    template <class Read>
    void items(Read read_item) {
        list("[", "]", read_item);
    }

    std::int64_t count() {
        const std::string_view digits = word();
        std::int64_t value = 0;
        if (digits.starts_with('-') || parse_integer(digits, value) != Parsed::ok) {
            fail("expected a whole number from 0 up");
            return 0;
        }
        at_ += digits.size();
        return value;
    }

    std::string string() {
        std::string value;
        expect("\"");
        while (at_ < text_.size() && text_[at_] != '"') {
            const CodePoint next = first_code_point(text_.substr(at_));
            if (next.length == 0 || next.value < ' ') {
                fail("a string holds a control character, or is not UTF-8");
            } else {
                at_ += next.length;
                append_utf8(value, next.value == '\\' ? escape() : next.value);
            }
        }
        expect("\"");
        charge(value.size());
        return value;
    }

    void skip_value(std::size_t depth = 0) {
        if (depth > limits_.max_depth) {
            fail(too_deep(limits_));
        } else if (rest().starts_with('{')) {
            members([&](const std::string& /*key*/) { skip_value(depth + 1); });
        } else if (rest().starts_with('[')) {
            items([&] { skip_value(depth + 1); });
        } else if (rest().starts_with('"')) {
            string();
        } else if (word().empty() || !accept(word())) {
            fail("expected a value");
        }
    }

private:
    /// The text from the next token on.
    std::string_view rest() {
        while (at_ < text_.size() && is_white_space(text_[at_])) {
            ++at_;
        }
        return text_.substr(at_);
    }

    /// The number or keyword that comes next.
    std::string_view word() {
        const std::string_view ahead = rest();
        return ahead.substr(0, ahead.find_first_not_of("0123456789+-.Eaeflnrstu"));
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            fail(concat("expected ", quote(token), rest().empty() ? ", but the JSON text ends" : ""));
        }
    }

    template <class Read>
    void list(std::string_view opener, std::string_view closer, Read read_item) {
        expect(opener);
        if (accept(closer)) {
            return;
        }
        do {
            read_item();
        } while (accept(","));
        expect(closer);
    }

    /// The UTF-16 unit of a `u` and four digits.
    std::uint32_t unit() {
        const std::string_view text = text_.substr(at_, 5);
        std::uint32_t value = 0;
        if (text.size() < 5 || text[0] != 'u' || parse_integer(text.substr(1), value, 16) != Parsed::ok) {
            fail("a string holds an escape that JSON does not have");
            return 0;
        }
        at_ += text.size();
        return value;
    }

    /// The character that the text after a backslash stands for.
    std::uint32_t escape() {
        constexpr std::string_view letters = "\"\\/bfnrt";
        constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
        if (const std::size_t index = at_ < text_.size() ? letters.find(text_[at_]) : letters.size();
            index < letters.size()) {
            ++at_;
            return static_cast<unsigned char>(meanings[index]);
        }
        const std::uint32_t first = unit();
        if (is_high_surrogate(first) && text_.substr(at_).starts_with('\\')) {
            ++at_;
            if (const std::uint32_t second = unit(); is_low_surrogate(second)) {
                return join_surrogates(first, second);
            }
        }
        if (is_high_surrogate(first) || is_low_surrogate(first)) {
            fail("a string holds half of a surrogate pair");
        }
        return first;
    }

    std::string_view text_;
    std::size_t at_;
    Limits limits_;
    Budget budget_;
    Result<void> status_;
};

}  // namespace onnxio::detail::safetensors
