#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/bytes.hpp"
#include "onnxio/core/error.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/pool.hpp"
#include "onnxio/core/string.hpp"

namespace onnxio::detail::wire {

struct Input;

/// Reads the contents of a delimited field into the value at `erased`, and returns `end`.
using ReadBody = const char* (*)(Input& input, void* erased, const char* begin, const char* end);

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
    bool met_watched = false;

    [[gnu::cold, gnu::noinline]] std::nullptr_t fail(const char* at, std::string_view why) {
        cause = why;
        location.offset = distance(bytes.data(), at);
        return nullptr;
    }

    // A failure's path is built on the way out, from its end.
    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_at_index(std::size_t index) {
        return fail_in(concat('[', index, ']'));
    }

    /// `names` comes from `list_fields`, and has the number.
    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_in(const char* names, std::uint32_t number) {
        while (true) {
            const Varint found = read_varint(names, names + std::strlen(names));
            if (found.value == number) {
                return fail_in(found.next);
            }
            names += std::strlen(names) + 1;
        }
    }

    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_in(std::string_view step) {
        const bool needs_dot = !location.path.empty() && location.path[0] != '[';
        location.path = concat(step, needs_dot ? "." : "", location.path);
        return nullptr;
    }

    /// Explains why no value of `type` stands at the cursor.
    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_value(WireType type, const char* at, const char* end) {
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

    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_depth(const char* at) {
        return fail(at, too_deep(limits));
    }
    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_budget(const char* at) {
        return fail(at, budget.exceeded());
    }

    template <WireType Type, class Number>
    [[gnu::noinline]] const char* read_number(Number& value, const char* at, const char* end) {
        if constexpr (Type == WireType::varint) {
            const Varint number = read_varint(at, end);
            value = from_varint<Number>(number.value);
            return number.next != nullptr ? number.next : fail_value(Type, at, end);
        } else {
            if (distance(at, end) < sizeof value) {
                return fail_value(Type, at, end);
            }
            copy_little(&value, at, 1, sizeof value);
            return at + sizeof value;
        }
    }

    /// Reads a message that takes `size` bytes of memory.
    [[gnu::noinline]] const char* read_nested(ReadBody read_body, void* message, std::size_t size,
                                              const char* at, const char* end) {
        const Span body = read_delimited(at, end);
        if (body.end == nullptr) {
            return fail_value(WireType::delimited, at, end);
        }
        return budget.take(size) ? read_body(*this, message, body.begin, body.end) : fail_budget(at);
    }

    [[gnu::noinline]] static const char* read_string(Input& input, void* string, const char* begin,
                                                     const char* end) {
        if (distance(begin, end) > String::max_size()) {
            return input.fail(begin, "a string cannot hold 4 GiB");
        }
        *static_cast<String*>(string) = input.pool.string({begin, distance(begin, end)});
        return end;
    }

    [[gnu::noinline]] const char* read(String& value, const char* at, const char* end) {
        const Span text = read_delimited(at, end);
        return text.end != nullptr ? read_string(*this, &value, text.begin, text.end)
                                   : fail_value(WireType::delimited, at, end);
    }

    [[gnu::noinline]] const char* read(Bytes& value, const char* at, const char* end) {
        const Span data = read_delimited(at, end);
        if (data.end == nullptr) {
            return fail_value(WireType::delimited, at, end);
        }
        value = shared != nullptr ? shared->slice(distance(bytes.data(), data.begin), data.size())
                                  : Bytes::copy(data.view());
        return data.end;
    }

    /// Passes the whole field at the cursor, of any number and wire type.
    [[gnu::noinline]] const char* skip_field(const char* at, const char* end) {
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

    [[gnu::noinline]] const char* gather_unknown(const char* at, const char* end) {
        const char* next = skip_field(at, end);
        if (next != nullptr) {
            unknown.append(at, distance(at, next));
        }
        return next;
    }

    /// Moves the unknown fields gathered since `mark` into their message.
    [[gnu::noinline]] const char* keep_unknown(String& kept, std::size_t mark, const char* end) {
        // A message that is merged again and again would be copied each time.
        if (!budget.take(kept.size()) || unknown.size() - mark > String::max_size() - kept.size()) {
            return fail_budget(end);
        }
        unknown.insert(mark, kept.view());
        kept = std::string_view(unknown).substr(mark);
        unknown.resize(mark);
        return end;
    }

private:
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
