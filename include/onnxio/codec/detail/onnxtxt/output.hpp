#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/beyond_grammar.hpp"
#include "onnxio/codec/detail/onnxtxt/note.hpp"
#include "onnxio/codec/detail/text/plain_floats.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/sink.hpp"

namespace onnxio::detail::onnxtxt {

/// Writes the tokens, lines and notes of onnxtxt. Where the grammar has no room for a string, it writes
/// a stand-in that any parser accepts; `rest_of` has put the true one in the element's note.
/// The functions that have many callers are kept out of line.
class Output {
public:
    Output(Sink& sink, const Limits& limits) : sink_(sink), limits_(limits) {}

    void put(char mark) { sink_.put(mark); }
    ONNXIO_NOINLINE void write(std::string_view text) { sink_.write(text); }

    template <class Number>
    void number(const Number& value) {
        sink_.commit(write_number(sink_.reserve(longest_number), value));
    }

    void number(const float& value) {
        char* const room = sink_.reserve(longest_number);
        char* const end = write_plain_float(room, value);
        sink_.commit(end != nullptr ? end : write_number(room, value));
    }

    template <class Number>
    ONNXIO_NOINLINE void numbers(const std::vector<Number>& list, std::string_view separator) {
        std::string_view before;
        for (const Number& value : list) {
            sink_.write(before);
            number(value);
            before = separator;
        }
    }

    ONNXIO_NOINLINE void string(std::string_view text) {
        if (is_sayable(text)) {
            quoted(text);
        } else {
            quoted(printable(text));
        }
    }

    ONNXIO_NOINLINE void name(std::string_view text) {
        if (is_identifier(text)) {
            write(text);
        } else {
            string(text);
        }
    }

    /// A name where a type could stand too.
    void untyped_name(std::string_view text) {
        if (is_type_word(text)) {
            quoted(text);
        } else {
            name(text);
        }
    }

    /// A string where only an identifier will do.
    ONNXIO_NOINLINE void word(std::string_view text, bool is_said) {
        if (is_said) {
            return write(text);
        }
        put('_');
        for (const char letter : text) {
            put(is_word_letter(letter) ? letter : '_');
        }
    }

    /// Writes `item, item, ...`. Each item is given the space to write before it, unless a note takes its
    /// place.
    template <class List, class WriteItem>
    void items(const List& list, WriteItem write_item, std::string_view gap = "") {
        bool is_first = true;
        for (const auto& item : list) {
            if (!is_first) {
                put(',');
            }
            write_item(item, is_first ? gap : " ");
            is_first = false;
        }
    }

    template <class List, class WriteItem>
    void joined(const List& list, std::string_view separator, WriteItem write_item) {
        std::string_view before;
        for (const auto& item : list) {
            write(before);
            write_item(item);
            before = separator;
        }
    }

    void indent() noexcept { ++level_; }
    void outdent() noexcept { --level_; }

    ONNXIO_NOINLINE void new_line() {
        put('\n');
        for (std::size_t level = 0; level < level_; ++level) {
            write("   ");
        }
    }

    /// Starts a note, on a line that is still empty.
    ONNXIO_NOINLINE void start_note(std::string_view label) {
        if (!has_notes_) {
            has_notes_ = true;
            write(concat("#@ version ", notes_version));
            new_line();
        }
        write("#@ ");
        write(label);
    }

    /// Starts an element that begins a line: with its note, unless that would be blank.
    template <class T>
    void begin_line(const T& rest) {
        if (!is_blank(rest)) {
            note(note_type<T>, &rest);
        }
    }

    /// Starts an element within a line: after `gap`, or else on a new line below its note.
    template <class T>
    void begin_inline(const T& rest, std::string_view gap) {
        if (is_blank(rest)) {
            return write(gap);
        }
        indent();
        new_line();
        note(note_type<T>, &rest);
        outdent();
    }

private:
    ONNXIO_NOINLINE void note(const NoteType& type, const void* rest) {
        start_note(type.label);
        put(' ');
        write_note(type, rest, sink_, limits_);
        new_line();
    }

    void quoted(std::string_view text) {
        put('"');
        std::size_t start = 0;
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == '"' || text[at] == '\\') {
                write(text.substr(start, at - start));
                put('\\');
                start = at;
            }
        }
        write(text.substr(start));
        put('"');
    }

    Sink& sink_;
    Limits limits_;
    std::size_t level_ = 0;
    bool has_notes_ = false;
};

}  // namespace onnxio::detail::onnxtxt
