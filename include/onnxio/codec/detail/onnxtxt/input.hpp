#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/note.hpp"
#include "onnxio/codec/detail/onnxtxt/scanner.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/detail/pool.hpp"
#include "onnxio/core/limits.hpp"

namespace onnxio::detail::onnxtxt {

/// The text after a note's label, if there is a note.
using Note = std::optional<std::string_view>;

/// A scanner that also makes the pieces of a message, within the limits.
/// A `depth` is a message's number of levels below the root, as it would be in protobuf.
class Input : public Scanner {
public:
    Input(std::string_view text, const Limits& limits)
        : Scanner(text), limits_(limits), budget_(limits, text.size()), pool_(text.size()) {}

    ONNXIO_NOINLINE String keep(std::string_view text) {
        if (text.size() > String::max_size()) {
            fail("a string cannot hold 4 GiB");
            return {};
        }
        return pool_.string(text);
    }

    void charge(std::uint64_t bytes) {
        if (!budget_.take(bytes)) {
            fail_budget();
        }
    }

    void require_depth(std::size_t depth) {
        if (depth > limits_.max_depth) {
            fail_depth();
        }
    }

    template <class T>
    T& add(std::vector<T>& list) {
        charge(sizeof(T));
        return append(list);
    }

    template <class T>
    T& add(Box<T>& box) {
        charge(sizeof(T));
        return box.edit();
    }

    /// The place for the value of a singular field.
    void* add(const FieldInfo& field, void* message) { return field.add(message, pool_); }

    /// Reads `item, item, ...` and the closing mark.
    template <class ReadItem>
    void items_until(char mark, ReadItem read_item) {
        if (!accept(mark)) {
            do {
                read_item();
            } while (accept(','));
            close(mark);
        }
    }

    /// Reads numbers and the closing mark, into a list that is allocated once.
    template <class Number>
    void numbers_until(char mark, std::vector<Number>& list) {
        if (peek() != mark) {
            const std::size_t count = items_before(mark);
            charge(std::uint64_t{count} * sizeof(Number));
            list.reserve(failed() ? 0 : count);
        }
        items_until(mark, [&] { number(append(list)); });
    }

    void strings_until(char mark, std::vector<String>& list) {
        items_until(mark, [&] { add(list) = keep(string()); });
    }

    /// Reads names, of which any but the last may be left out: `, x, , z,` is "", x, "", z.
    void names(std::vector<String>& list) {
        while (at_name() || peek() == ',') {
            add(names_) = keep(at_name() ? name() : "");
            if (!accept(',')) {
                break;
            }
        }
        list.assign(std::make_move_iterator(names_.begin()), std::make_move_iterator(names_.end()));
        names_.clear();
    }

    /// Reads `["key": "value", ...]`.
    void entries(std::vector<StringStringEntryProto>& list, std::size_t depth) {
        expect('[');
        items_until(']', [&] {
            require_depth(depth);
            StringStringEntryProto& entry = add(list);
            entry.key = keep(string());
            expect(':');
            entry.value = keep(string());
        });
    }

    template <class T>
    Note note_for() {
        return note(label_of<T>);
    }

    /// Lays a note over the element that it stood before.
    template <class T>
    void apply(const Note& note, T& element, std::size_t depth) {
        if (note && !failed()) {
            apply_body(*note, element, depth);
        }
    }

private:
    ONNXIO_NOINLINE std::size_t items_before(char mark) const noexcept {
        const std::string_view run = rest().substr(0, rest().find(mark));
        return static_cast<std::size_t>(std::count(run.begin(), run.end(), ',')) + 1;
    }

    // Out of line, to keep the rest off the stack of a recursion.
    template <class T>
    ONNXIO_NOINLINE void apply_body(std::string_view body, T& element, std::size_t depth) {
        T rest;
        lay_over(note_type<T>, &element, &rest, body, depth);
    }

    ONNXIO_NOINLINE void lay_over(const NoteType& type, void* element, void* rest, std::string_view body,
                                  std::size_t depth) {
        Limits limits = limits_;
        limits.max_depth -= depth;
        limits.base_bytes = budget_.left();
        limits.max_expansion = 0;
        if (const Result<void> status = read_note(type, rest, body, limits); !status) {
            const auto offset = static_cast<std::size_t>(status.error().location().offset.value_or(0));
            return fail_at(body.data() + offset, concat("in this note, ", status.error().cause()));
        }
        Survey found;
        survey(type.message, rest, found);
        charge(found.bytes);
        std::string_view stray;
        overlay(type.message, element, rest, pool_, stray);
        if (!stray.empty()) {
            fail_at(body.data(), concat("this note describes a ", quote(stray), " that its ", type.label,
                                        " does not have; edit the note to match"));
        }
    }

    ONNXIO_COLD ONNXIO_NOINLINE void fail_budget() { fail(budget_.exceeded()); }
    ONNXIO_COLD ONNXIO_NOINLINE void fail_depth() { fail(too_deep(limits_)); }

    Limits limits_;
    Budget budget_;
    Pool pool_;
    std::vector<String> names_;
};

}  // namespace onnxio::detail::onnxtxt
