#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/detail/pool.hpp"
#include "onnxio/core/error.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/string.hpp"

namespace onnxio::detail::wire {

struct Input;

/// The field that the reader of a message has come to.
struct FieldCursor {
    const char* start = nullptr;  ///< At the tag; null after a failure.
    const char* at = nullptr;     ///< Just past it.
    const char* end = nullptr;    ///< Of the message.
    std::uint32_t tag = no_tag;
    std::uint32_t number = 0;   ///< The tag's; zero at the end, and after a failure.
    String* unknown = nullptr;  ///< Where the message keeps unknown fields, if it does; set by `ReadFields`.

    /// A failure keeps the tag, to name its field.
    ONNXIO_ALWAYS_INLINE void move_to(const char* next) noexcept {
        start = next;
        number = 0;
        if (next == nullptr || next == end) {
            return;
        }
        if (byte_at(next) >= 0x80) [[unlikely]] {
            return read_long_tag();
        }
        at = next + 1;
        tag = byte_at(next);
        number = number_in(tag);
    }

    ONNXIO_NOINLINE void read_long_tag() noexcept {
        const Varint prefix = read_long_prefix(start, end);
        at = prefix.next;
        tag = static_cast<std::uint32_t>(prefix.value >> 32U == 0 ? prefix.value : no_tag);
        number = number_in(tag);
    }
};

/// Reads known fields into a message for as long as their numbers rise. It stops at one that is unknown:
/// by its number, its wire type, or a value that a closed enum does not list.
using ReadFields = void (*)(Input& input, void* message, FieldCursor& cursor);

/// A message type, erased, so that all of them share one loop.
struct MessageReader {
    std::size_t size;
    ReadFields read_fields;
    const char* field_names;  ///< Each field's number, as a varint, and its name with a terminator.
};

/// What one thread needs while it decodes: the bytes, their limits, the pool, and the reason for a
/// failure. Every function that fails records why and returns null.
struct Input {
    std::string_view bytes;
    const Bytes* shared;  ///< The same bytes, where `Bytes` fields may point into them.
    Limits limits;
    unsigned threads;
    Budget budget{limits, bytes.size()};
    std::size_t depth = 0;  ///< The messages and groups that are open.
    Pool pool{bytes.size()};
    std::string unknown{};  ///< The unknown fields of the messages being read, outermost first.
    bool failed_on_threads = false;
    std::string cause{};
    Location location{};
    bool may_be_external = false;

    ONNXIO_COLD ONNXIO_NOINLINE std::nullptr_t fail(const char* at, std::string_view why) {
        cause = why;
        location.offset = distance(bytes.data(), at);
        return nullptr;
    }

    // A failure's path is built on the way out, from its end.
    ONNXIO_COLD ONNXIO_NOINLINE std::nullptr_t fail_at_index(std::size_t index) {
        return fail_in(concat('[', index, ']'));
    }

    /// `names` are those of a `MessageReader`, and have the number.
    ONNXIO_COLD ONNXIO_NOINLINE std::nullptr_t fail_in(const char* names, std::uint32_t number) {
        while (true) {
            const Varint found = read_varint(names, names + std::strlen(names));
            if (found.value == number) {
                return fail_in(found.next);
            }
            names += std::strlen(names) + 1;
        }
    }

    ONNXIO_COLD ONNXIO_NOINLINE std::nullptr_t fail_in(std::string_view step) {
        const bool needs_dot = !location.path.empty() && location.path[0] != '[';
        location.path = concat(step, needs_dot ? "." : "", location.path);
        return nullptr;
    }

    /// Explains why no value of `type` stands at the cursor.
    ONNXIO_COLD ONNXIO_NOINLINE std::nullptr_t fail_value(WireType type, const char* at, const char* end) {
        const bool at_root = depth == 1;
        const std::string_view holder = at_root ? "the input is truncated: it ends" : "its message ends";
        if (type == WireType::fixed32 || type == WireType::fixed64) {
            return fail(at, concat(holder, " inside a number"));
        }
        const Varint length = type == WireType::delimited ? read_prefix(at, end) : Varint();
        if (length.next != nullptr) {
            return fail(at, concat(holder, ' ', counted(distance(length.next, end), "byte"),
                                   " into a field of ", length.value));
        }
        const bool is_cut = read_varint(at, end).next == nullptr && distance(at, end) < longest_varint;
        return fail(at, is_cut ? concat(holder, " inside a number") : "a varint is too long");
    }

    ONNXIO_COLD ONNXIO_NOINLINE std::nullptr_t fail_depth(const char* at) {
        return fail(at, too_deep(limits));
    }
    ONNXIO_COLD ONNXIO_NOINLINE std::nullptr_t fail_budget(const char* at) {
        return fail(at, budget.exceeded());
    }

    template <WireType Type, class Number>
    const char* read_number(Number& value, const FieldCursor& cursor) {
        if constexpr (Type == WireType::varint) {
            const Varint number = read_varint(cursor.at, cursor.end);
            value = from_varint<Number>(number.value);
            return number.next != nullptr ? number.next : fail_value(Type, cursor.at, cursor.end);
        } else {
            if (distance(cursor.at, cursor.end) < sizeof value) {
                return fail_value(Type, cursor.at, cursor.end);
            }
            copy_little(&value, cursor.at, 1, sizeof value);
            return cursor.at + sizeof value;
        }
    }

    /// Merges the fields in the range into a message. One without `unknown_fields` drops those.
    ONNXIO_ALWAYS_INLINE const char* read_message(const MessageReader& reader, void* message, const char* at,
                                                  const char* end) {
        const std::size_t mark = unknown.size();
        if (depth++ > limits.max_depth) [[unlikely]] {
            return fail_depth(at);
        }
        FieldCursor cursor{.end = end};
        cursor.move_to(at);
        while (cursor.start != end) {
            at = cursor.start;
            reader.read_fields(*this, message, cursor);
            if (cursor.start == nullptr) [[unlikely]] {
                return fail_in(reader.field_names, number_in(cursor.tag));
            }
            if (cursor.start == at) [[unlikely]] {
                cursor.move_to(cursor.unknown != nullptr ? gather_unknown(at, end) : skip_field(at, end));
                if (cursor.start == nullptr) {
                    return nullptr;
                }
            }
        }
        --depth;
        return unknown.size() == mark ? end : keep_unknown(*cursor.unknown, mark, end);
    }

    /// Merges all the bytes into a message.
    ONNXIO_COLD bool read_whole(const MessageReader& reader, void* message) {
        return bytes.empty() ||
               read_message(reader, message, bytes.data(), bytes.data() + bytes.size()) != nullptr;
    }

    ONNXIO_NOINLINE const char* read_nested(const MessageReader& reader, void* message,
                                            const FieldCursor& cursor) {
        const Span body = read_delimited(cursor.at, cursor.end);
        if (body.end == nullptr) {
            return fail_value(WireType::delimited, cursor.at, cursor.end);
        }
        return budget.take(reader.size) ? read_message(reader, message, body.begin, body.end)
                                        : fail_budget(cursor.at);
    }

    ONNXIO_ALWAYS_INLINE const char* read_string(String& value, const char* begin, const char* end) {
        if (distance(begin, end) > String::max_size()) [[unlikely]] {
            return fail(begin, "a string cannot hold 4 GiB");
        }
        value = pool.string({begin, distance(begin, end)});
        return end;
    }

    ONNXIO_NOINLINE const char* read(String& value, const FieldCursor& cursor) {
        const Span text = read_delimited(cursor.at, cursor.end);
        return text.end != nullptr ? read_string(value, text.begin, text.end)
                                   : fail_value(WireType::delimited, cursor.at, cursor.end);
    }

    const char* read(Bytes& value, const FieldCursor& cursor) {
        const Span data = read_delimited(cursor.at, cursor.end);
        if (data.end == nullptr) {
            return fail_value(WireType::delimited, cursor.at, cursor.end);
        }
        value = shared != nullptr ? shared->slice(distance(bytes.data(), data.begin), data.size())
                                  : pool.bytes(data.view());
        return data.end;
    }

    /// Passes the whole field at the cursor, of any number and wire type.
    ONNXIO_COLD ONNXIO_NOINLINE const char* skip_field(const char* at, const char* end) {
        const Varint prefix = read_prefix(at, end);
        if (prefix.next == nullptr) {
            return fail_value(WireType::varint, at, end);
        }
        const auto tag = static_cast<std::uint32_t>(prefix.value);
        if (tag != prefix.value || number_in(tag) == 0) {
            return fail(at, concat(prefix.value >> 3U, " is not a field number"));
        }
        const WireType type = wire_type_in(tag);
        if (type == WireType::group_start) {
            return skip_group(number_in(tag), prefix.next, end);
        }
        if (type == WireType::group_end) {
            return fail(at, concat("group ", number_in(tag), " ends where it has not begun"));
        }
        if (type > WireType::fixed32) {
            return fail(
                at, concat("field ", number_in(tag), " has wire type ", tag & 7U, ", which does not exist"));
        }
        const char* next = skip_value(type, prefix.next, end);
        return next != nullptr ? next : fail_value(type, prefix.next, end);
    }

private:
    ONNXIO_COLD ONNXIO_NOINLINE const char* gather_unknown(const char* at, const char* end) {
        const char* next = skip_field(at, end);
        if (next != nullptr) {
            unknown.append(at, distance(at, next));
        }
        return next;
    }

    /// Moves the unknown fields gathered since `mark` into their message.
    ONNXIO_COLD ONNXIO_NOINLINE const char* keep_unknown(String& kept, std::size_t mark, const char* end) {
        // A message that is merged again and again would be copied each time.
        if (!budget.take(kept.size()) || unknown.size() - mark > String::max_size() - kept.size()) {
            return fail_budget(end);
        }
        kept = concat(kept, std::string_view(unknown).substr(mark));
        unknown.resize(mark);
        return end;
    }

    static const char* skip_value(WireType type, const char* at, const char* end) noexcept {
        if (type == WireType::varint) {
            return read_varint(at, end).next;
        }
        if (type == WireType::delimited) {
            return read_delimited(at, end).end;
        }
        const std::size_t width = type == WireType::fixed64 ? 8 : 4;
        return distance(at, end) >= width ? at + width : nullptr;
    }

    const char* skip_group(std::uint32_t number, const char* at, const char* end) {
        if (depth++ > limits.max_depth) {
            return fail_depth(at);
        }
        while (at != nullptr && at < end) {
            if (const char* next = skip_tag(make_tag(number, WireType::group_end), at, end)) {
                --depth;
                return next;
            }
            at = skip_field(at, end);
        }
        return at != nullptr ? fail(at, concat("group ", number, " never ends")) : nullptr;
    }
};

}  // namespace onnxio::detail::wire
