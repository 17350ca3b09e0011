#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/compat/detail/endpoints.hpp"
#include "onnxio/compat/detail/reader.hpp"
#include "onnxio/core/detail/system/memory.hpp"

namespace onnxio::compat::detail {

/// Looks at a stream through a window. The fields that fit in it go to a `Reader`, and a longer one is read
/// in pieces into its place, so that no weight is ever held twice.
class StreamReader {
public:
    StreamReader(Source& source, int recursion_limit) : source_(source), reader_(recursion_limit) {}

    bool read(Message& message) { return read_fields(message, unbounded, 0) && !has_failed_; }

private:
    static constexpr std::size_t piece_size = std::size_t{64} << 10U;
    static constexpr std::uint64_t unbounded = ~std::uint64_t{0};

    /// A length is trusted only so far beyond the bytes that have come.
    static std::size_t room_for(std::size_t length, std::size_t received) noexcept {
        const std::uint64_t trusted = (std::max)(std::uint64_t{64} << 20U, std::uint64_t{8} * received);
        return static_cast<std::size_t>((std::min<std::uint64_t>)(length, trusted));
    }

    /// `end` is a position in the stream.
    bool read_fields(Message& message, std::uint64_t end, std::size_t depth) {
        for (std::uint64_t wanted = piece_size; position_ != end;) {
            const std::string_view window = peek((std::min)(wanted, end - position_));
            if (const std::string_view whole = reader_.whole_fields(window, depth); !whole.empty()) {
                if (!reader_.read(message, whole, depth)) {
                    return false;
                }
                consume(whole.size());
                wanted = piece_size;
            } else if (window.size() < wanted) {
                return window.empty() && end == unbounded;
            } else if (const LongField found = long_field(message, window); found.field != nullptr) {
                consume(found.prefix_size);
                if (found.length > end - position_ || !read_long(message, found, depth)) {
                    return false;
                }
            } else if (found.may_be_long) {
                wanted *= 2;  // an unknown field is kept whole
            } else {
                return false;
            }
        }
        return true;
    }

    struct LongField {
        bool may_be_long = false;
        const Field* field = nullptr;  ///< Null if it is unknown.
        std::size_t prefix_size = 0;   ///< Of the tag and the length.
        std::size_t length = 0;
    };

    /// The field that starts a window and does not end in it.
    static LongField long_field(const Message& message, std::string_view window) noexcept {
        wire::FieldCursor cursor{.end = window.data() + window.size()};
        cursor.move_to(window.data());
        if (cursor.number == 0 || wire::wire_type_in(cursor.tag) != wire::WireType::delimited) {
            return {.may_be_long =
                        cursor.number != 0 && wire::wire_type_in(cursor.tag) == wire::WireType::group_start};
        }
        const wire::Varint length = wire::read_prefix(cursor.at, cursor.end);
        if (length.next == nullptr || length.value > INT_MAX) {
            return {};
        }
        const Layout& layout = Access::layout(message);
        const Field* field = find_field(layout, cursor.number, layout.begin());
        const bool has_length = field != nullptr && (!is_number(field->kind) || is_list(field->label));
        return {true, has_length ? field : nullptr, wire::distance(window.data(), length.next),
                static_cast<std::size_t>(length.value)};
    }

    bool read_long(Message& message, const LongField& found, std::size_t depth) {
        const Field& field = *found.field;
        if (is_number(field.kind)) {
            return read_packed(edit_numbers(message, field), numbers_reader(field.kind), found.length);
        }
        void* const value = add_value(message, Access::layout(message), field);
        if (field.kind == Kind::string) {
            return read_string(*static_cast<std::string*>(value), found.length);
        }
        return reader_.allows(depth + 1) &&
               read_fields(*static_cast<Message*>(value), position_ + found.length, depth + 1);
    }

    bool read_string(std::string& text, std::size_t length) {
        for (text.clear(); text.size() != length;) {
            const std::string_view piece = peek((std::min)(piece_size, length - text.size()));
            if (piece.empty()) {
                return false;
            }
            if (piece.size() > text.capacity() - text.size()) {
                text.reserve(room_for(length, text.size()));
                onnxio::detail::expect_writes(text.data(), text.capacity());
            }
            text += piece;
            consume(piece.size());
        }
        return true;
    }

    bool read_packed(NumberList& list, const wire::NumbersReader& numbers, std::size_t length) {
        const auto before = static_cast<std::size_t>(list.size);
        for (std::size_t done = 0, used = 0; done != length; done += used) {
            const std::string_view piece = peek((std::min)(piece_size, length - done));
            if (numbers.type == wire::WireType::varint) {
                const char* const end = piece.data() + piece.size();
                used = wire::distance(piece.data(),
                                      wire::read_varints(numbers, &list, wire::no_tag, piece.data(), end));
            } else {
                const std::size_t count = piece.size() / numbers.width;
                if (count > static_cast<std::size_t>(list.capacity - list.size)) {
                    list.reserve(before + room_for(length, done) / numbers.width, numbers.width);
                }
                wire::read_fixed(numbers, &list, piece.data(), count, numbers.width);
                used = count * numbers.width;
            }
            if (used == 0) {
                return false;
            }
            consume(used);
        }
        return true;
    }

    /// The next `count` bytes, or fewer if the stream ends first.
    std::string_view peek(std::uint64_t count) {
        const auto wanted = static_cast<std::size_t>((std::min<std::uint64_t>)(count, INT_MAX));
        if (filled_ - start_ < wanted && !has_ended_) {
            fill(wanted);
        }
        return {buffer_.data() + start_, (std::min)(filled_ - start_, wanted)};
    }

    void fill(std::size_t wanted) {
        std::memmove(buffer_.data(), buffer_.data() + start_, filled_ - start_);
        filled_ -= std::exchange(start_, 0);
        buffer_.resize((std::max)(buffer_.size(), wanted));
        while (filled_ < wanted && !has_ended_) {
            const int count =
                source_.read(buffer_.data() + filled_, static_cast<int>(buffer_.size() - filled_));
            filled_ += static_cast<std::size_t>((std::max)(count, 0));
            has_failed_ = count < 0 || position_ + filled_ > INT_MAX;
            has_ended_ = count == 0 || has_failed_;
        }
    }

    void consume(std::size_t count) noexcept {
        start_ += count;
        position_ += count;
    }

    Source& source_;
    Reader reader_;
    std::string buffer_;
    std::size_t start_ = 0;  ///< Of the unread bytes in the buffer.
    std::size_t filled_ = 0;
    std::uint64_t position_ = 0;  ///< Of `start_` in the stream.
    bool has_ended_ = false;
    bool has_failed_ = false;
};

}  // namespace onnxio::compat::detail
