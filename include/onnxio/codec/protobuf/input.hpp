#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/bytes.hpp"
#include "onnxio/core/error.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/pool.hpp"
#include "onnxio/core/string.hpp"

namespace onnxio::detail::wire {

/// What one thread needs while it decodes: the bytes, their limits, the pool, and the reason for a
/// failure. Every function that fails records why and returns null.
struct Input {
    std::string_view bytes;
    const Bytes* shared;  ///< The same bytes, where `Bytes` fields may point into them.
    Limits limits;
    unsigned threads;
    Budget budget{limits, bytes.size()};
    std::size_t levels_left = limits.max_depth;
    Pool pool{bytes.size()};
    std::string unknown{};  ///< The unknown fields of the messages being read, outermost first.
    bool failed_on_threads = false;
    std::string cause{};
    Location location{};
    bool met_watched = false;

    [[gnu::cold]] std::nullptr_t fail(const char* at, std::string why) {
        cause = std::move(why);
        location.offset = distance(bytes.data(), at);
        return nullptr;
    }

    /// Adds a step to the failure's path, on the way out.
    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_in(std::string_view field, const std::size_t* index) {
        std::string step = index != nullptr ? concat(field, '[', *index, ']') : std::string(field);
        location.path = location.path.empty() ? std::move(step) : concat(step, '.', location.path);
        return nullptr;
    }

    /// Explains why no value of `type` stands at the cursor.
    [[gnu::cold, gnu::noinline]] std::nullptr_t fail_value(WireType type, const char* at, const char* end) {
        const bool at_root = levels_left == limits.max_depth;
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

    [[gnu::noinline]] const char* read(String& value, const char* at, const char* end) {
        const Span text = read_delimited(at, end);
        if (text.end == nullptr) {
            return fail_value(WireType::delimited, at, end);
        }
        if (text.size() > String::max_size()) {
            return fail(at, "a string cannot hold 4 GiB");
        }
        value = pool.string(text.view());
        return text.end;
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
        if (levels_left == 0) {
            return fail_depth(at);
        }
        --levels_left;
        while (at != nullptr && at < end) {
            if (const char* next = skip_tag(make_tag(number, WireType::group_end), at, end)) {
                ++levels_left;
                return next;
            }
            at = skip_field(at, end);
        }
        return at != nullptr ? fail(at, concat("group ", number, " never ends")) : nullptr;
    }
};

}  // namespace onnxio::detail::wire
