#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/text/assembler.hpp"
#include "onnxio/codec/detail/text/source.hpp"
#include "onnxio/codec/detail/textproto/strings.hpp"
#include "onnxio/core/detail/attributes.hpp"

namespace onnxio::detail {

/// The characters of names and numbers, apart from signs.
inline constexpr auto word_bytes = [] {
    std::array<bool, 256> word{};
    for (std::size_t byte = 0; byte < 0x80; ++byte) {
        const char letter = to_lower(static_cast<char>(byte));
        word[byte] = (letter >= 'a' && letter <= 'z') || is_digit(letter) || letter == '_' || letter == '.';
    }
    return word;
}();

/// Recursive descent over the text format. Between steps, `rest_` starts at a token or is empty; after
/// a failure, it starts at the fault.
class TextprotoReader {
public:
    TextprotoReader(std::string_view text, Assembler& assembler)
        : text_(text), rest_(text), comment_end_(comment_end_in(text)), build_(assembler) {}

    /// Adds the text's fields to a message.
    ONNXIO_NOINLINE Result<void> read(const MessageInfo& type, void* message) {
        advance(0);
        if (fields(type, message, 0) && (rest_.empty() || build_.fail("expected a field name"))) {
            return {};
        }
        return parse_error(text_, text_.size() - rest_.size(), build_.cause());
    }

private:
    /// Reads up to the first token that is not a name.
    bool fields(const MessageInfo& type, void* message, std::size_t depth) {
        FieldSet seen = 0;
        const FieldInfo* field = nullptr;
        for (std::string_view name = word(); !name.empty(); name = word()) {
            field = find_field(type, name, field);
            if (field == nullptr) {
                return is_digit(name[0]) ? fail_number() : build_.fail_name(type, name);
            }
            if (!field->is_repeated && !build_.claim(type, *field, seen)) {
                return false;
            }
            advance(name.size());
            if (!take(':') && field->type != FieldType::message) {
                return build_.fail("expected ':' after ", *field);
            }
            if (!(next() == '[' ? list(*field, message, depth) : value(*field, message, depth))) {
                return false;
            }
            if (!take(',')) {
                take(';');
            }
        }
        return true;
    }

    bool list(const FieldInfo& field, void* message, std::size_t depth) {
        if (!field.is_repeated) {
            return build_.fail("expected one value and not a list for ", field);
        }
        advance(1);
        if (take(']')) {
            return true;
        }
        do {
            if (!value(field, message, depth)) {
                return false;
            }
        } while (take(','));
        return take(']') || build_.fail("expected ',' or ']' in the list of ", field);
    }

    bool value(const FieldInfo& field, void* message, std::size_t depth) {
        if (field.map != nullptr) {
            bool complete = false;
            field.map->insert(message, [&](void* entry) {
                complete = build_.charge(field) && nested(field, entry, depth + 1);
            });
            return complete;
        }
        void* const slot = build_.add(field, message);
        if (slot == nullptr) {
            return false;
        }
        if (field.type == FieldType::message) {
            return nested(field, slot, depth + 1);
        }
        return is_text(field.type) ? string(field, slot) : scalar(field, slot);
    }

    bool nested(const FieldInfo& field, void* message, std::size_t depth) {
        const std::string_view opening = rest_;
        if (next() != '{' && next() != '<') {
            return build_.fail_value(field);
        }
        if (!build_.allows_depth(depth)) {
            return false;
        }
        advance(1);
        if (!fields(field.message(), message, depth)) {
            return false;
        }
        if (rest_.empty()) {
            rest_ = opening;
            return build_.fail("the text ends before it closes this ", field);
        }
        if (opening[0] == '{') {
            return take('}') || build_.fail("expected a field name or '}' in ", field);
        }
        return take('>') || build_.fail("expected a field name or '>' in ", field);
    }

    /// Reads adjacent literals as one.
    bool string(const FieldInfo& field, void* slot) {
        if (!at_quote()) {
            return build_.fail_value(field);
        }
        bytes_.clear();
        while (at_quote()) {
            if (const std::string_view fault = take_literal(rest_, bytes_); !fault.empty()) {
                return build_.fail(fault);
            }
            advance(0);
        }
        return build_.set_text(field, slot, bytes_);
    }

    bool scalar(const FieldInfo& field, void* slot) {
        const std::string_view start = rest_;
        const bool negative = take('-');
        const bool has_sign = negative || take('+');
        const std::string_view token = number_word();
        bool stored = false;
        if (is_real(field.type)) {
            stored = real(field, slot, negative, token);
        } else if (token.empty() || has_sign || is_digit(token[0])) {
            stored = integer(field, slot, negative, token);
        } else {
            stored = named(field, slot, token);
        }
        if (stored) {
            advance(token.size());
        } else {
            rest_ = start;
        }
        return stored;
    }

    /// Too large a number is an infinity, as the specification says.
    bool real(const FieldInfo& field, void* slot, bool negative, std::string_view token) {
        const bool is_octal = token.size() > 1 && token[0] == '0' && is_digit(token[1]);
        if (token.size() > 1 && to_lower(token.back()) == 'f' && to_lower(token) != "inf") {
            token.remove_suffix(1);
        }
        return (!is_octal && Assembler::set_real(field, slot, negative, token) != Parsed::malformed) ||
               build_.fail_value(field);
    }

    bool integer(const FieldInfo& field, void* slot, bool negative, std::string_view token) {
        int base = 10;
        if (token.size() > 1 && token[0] == '0') {
            base = to_lower(token[1]) == 'x' ? 16 : 8;
            token.remove_prefix(base == 16 ? 2 : 1);
        }
        std::uint64_t magnitude = 0;
        switch (parse_integer(token, magnitude, base)) {
            case Parsed::ok:
                return build_.set_integer(field, slot, negative, magnitude);
            case Parsed::out_of_range:
                return build_.fail_range(field);
            default:
                return build_.fail_value(field);
        }
    }

    bool named(const FieldInfo& field, void* slot, std::string_view name) {
        if (!field.enum_values.empty()) {
            return build_.set_enum(field, slot, name);
        }
        const bool is_true = name == "true" || name == "True" || name == "t";
        const bool is_false = name == "false" || name == "False" || name == "f";
        if (field.type != FieldType::boolean || is_true == is_false) {
            return build_.fail_value(field);
        }
        return build_.set_integer(field, slot, false, is_true ? 1 : 0);
    }

    /// What `f: 0,5` and `dims: 1, 2` come to.
    bool fail_number() {
        return build_.fail(
            "expected a field name, not a number; a fraction is written 0.5, and a list [1, 2]");
    }

    char next() const noexcept { return rest_.empty() ? '\0' : rest_[0]; }
    bool at_quote() const noexcept { return next() == '"' || next() == '\''; }

    /// The name or number that comes next, taking its first `length` characters as they are.
    std::string_view word(std::size_t length = 0) const noexcept {
        while (length < rest_.size() && word_bytes[static_cast<unsigned char>(rest_[length])]) {
            ++length;
        }
        return {rest_.data(), length};
    }

    /// A word that goes on past the sign of an exponent.
    std::string_view number_word() const noexcept {
        const std::string_view start = word();
        const std::string_view after = rest_.substr(start.size());
        const bool has_exponent = start.ends_with('e') || start.ends_with('E');
        return has_exponent && (after.starts_with('-') || after.starts_with('+')) ? word(start.size() + 1)
                                                                                  : start;
    }

    bool take(char symbol) noexcept {
        const bool found = next() == symbol;
        if (found) {
            advance(1);
        }
        return found;
    }

    /// Passes `length` characters, and then white space and comments.
    void advance(std::size_t length) noexcept {
        const std::string_view rest = rest_;
        while (length < rest.size()) {
            const char letter = rest[length];
            if (is_white_space(letter)) {
                ++length;
            } else if (letter == '#') {
                length = (std::min)(rest.find(comment_end_, length), rest.size());
            } else {
                break;
            }
        }
        rest_.remove_prefix(length);
    }

    std::string_view text_;
    std::string_view rest_;
    char comment_end_;
    Assembler& build_;
    std::string bytes_;
};

template <Message T>
Result<T> read_textproto(std::string_view text, const CodecOptions& options = {}) {
    T message;
    Assembler assembler(options.limits, text.size());
    if (const Result<void> status = TextprotoReader(text, assembler).read(describe<T>(), &message); !status) {
        return status.error();
    }
    return message;
}

}  // namespace onnxio::detail
