#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/protobuf/input.hpp"
#include "onnxio/codec/detail/protobuf/numbers.hpp"
#include "onnxio/compat/detail/access.hpp"

// Protobuf bytes straight into the classes.
namespace onnxio::compat::detail {

namespace wire = onnxio::detail::wire;

constexpr wire::WireType wire_type_of(Kind kind) noexcept {
    if (kind == Kind::float32 || kind == Kind::float64) {
        return kind == Kind::float32 ? wire::WireType::fixed32 : wire::WireType::fixed64;
    }
    return is_number(kind) ? wire::WireType::varint : wire::WireType::delimited;
}

/// A `wire::Extend`. It takes up no estimate of the room to come, so there is never any to give back.
template <std::size_t Width>
wire::Added extend_numbers(void* erased, std::size_t count, std::size_t spare) {
    auto& list = *static_cast<NumberList*>(erased);
    const auto index = static_cast<std::size_t>(list.size);
    if (count != 0 && spare != 0) {
        list.reserve(index + count + spare, Width);
    }
    return {list.extend(count, Width), index};
}

inline wire::NumbersReader numbers_reader(Kind kind) noexcept {
    const std::size_t width = width_of(kind);
    return {wire_type_of(kind), width, width == 4 ? extend_numbers<4> : extend_numbers<8>,
            [](void* /*list*/) {}};
}

/// Merges fields that are whole and in memory.
class Reader {
public:
    explicit Reader(int recursion_limit)
        : input_{{}, nullptr, {.max_depth = static_cast<std::size_t>((std::max)(recursion_limit, 0))}, 1} {}

    /// `depth` is the number of messages around this one.
    bool read(Message& message, std::string_view bytes, std::size_t depth) {
        input_.bytes = bytes;
        input_.depth = depth;
        return read_fields(message, bytes.data(), bytes.data() + bytes.size());
    }

    /// The longest start of the bytes that is whole fields.
    std::string_view whole_fields(std::string_view bytes, std::size_t depth) {
        input_.bytes = bytes;
        input_.depth = depth + 1;
        const char* const end = bytes.data() + bytes.size();
        const char* whole = bytes.data();
        for (const char* next = whole; next != nullptr; next = input_.skip_field(whole, end)) {
            whole = next;
        }
        return {bytes.data(), wire::distance(bytes.data(), whole)};
    }

    bool allows(std::size_t depth) const noexcept { return depth <= input_.limits.max_depth; }

private:
    /// `FieldCursor::move_to`, with the tags of one byte inline.
    static wire::FieldCursor cursor_at(const char* at, const char* end) noexcept {
        const std::uint32_t tag = wire::byte_at(at);
        wire::FieldCursor cursor{at, at + 1, end, tag, wire::number_in(tag)};
        if (tag >= 0x80) {
            cursor.move_to(at);
        }
        return cursor;
    }

    bool read_fields(Message& message, const char* at, const char* end) {
        if (!allows(input_.depth++)) {
            return false;
        }
        const Layout& layout = Access::layout(message);
        const Field* previous = layout.begin();
        while (at != end) {
            const wire::FieldCursor cursor = cursor_at(at, end);
            if (const Field* field = find_field(layout, cursor.number, previous)) {
                at = read_field(message, layout, *field, cursor);
                previous = field;
            }
            if (at == cursor.start) [[unlikely]] {
                at = keep_unknown(message, at, end);
            }
            if (at == nullptr) [[unlikely]] {
                return false;
            }
        }
        --input_.depth;
        return true;
    }

    /// Returns the cursor after the field, null after a failure, or its start where it turns out to be
    /// unknown.
    ONNXIO_ALWAYS_INLINE const char* read_field(Message& message, const Layout& layout, const Field& field,
                                                const wire::FieldCursor& cursor) {
        if (is_number(field.kind) && is_list(field.label)) {
            return wire::read_numbers(input_, &edit_numbers(message, field), cursor,
                                      numbers_reader(field.kind));
        }
        if (wire::wire_type_in(cursor.tag) != wire_type_of(field.kind)) [[unlikely]] {
            return cursor.start;
        }
        if (is_number(field.kind)) {
            return width_of(field.kind) == 4 ? read_number<std::int32_t>(message, layout, field, cursor)
                                             : read_number<std::int64_t>(message, layout, field, cursor);
        }
        const wire::Span body = wire::read_delimited(cursor.at, cursor.end);
        if (body.end == nullptr) [[unlikely]] {
            return nullptr;
        }
        void* const value = add_value(message, layout, field);
        if (field.kind == Kind::string) {
            static_cast<std::string*>(value)->assign(body.begin, body.size());
            return body.end;
        }
        return read_fields(*static_cast<Message*>(value), body.begin, body.end) ? body.end : nullptr;
    }

    template <class Bits>
    const char* read_number(Message& message, const Layout& layout, const Field& field,
                            const wire::FieldCursor& cursor) {
        Bits bits = 0;
        const char* next =
            wire_type_of(field.kind) == wire::WireType::varint
                ? input_.read_number<wire::WireType::varint>(bits, cursor)
                : input_.read_number<wire::WireType::fixed32>(bits, cursor);  // or any fixed width
        if (field.kind == Kind::enumeration && !field.is_valid(static_cast<int>(bits))) {
            return cursor.start;
        }
        std::memcpy(add_value(message, layout, field), &bits, sizeof bits);
        return next;
    }

    const char* keep_unknown(Message& message, const char* at, const char* end) {
        const char* next = input_.skip_field(at, end);
        if (next != nullptr) {
            message.mutable_unknown_fields()->append(at, wire::distance(at, next));
        }
        return next;
    }

    wire::Input input_;
};

}  // namespace onnxio::compat::detail
