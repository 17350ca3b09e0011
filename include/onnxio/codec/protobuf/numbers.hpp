#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "onnxio/codec/protobuf/input.hpp"
#include "onnxio/codec/protobuf/varint_words.hpp"
#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/system/memory.hpp"

// Reading the numbers of a list that stand in a row. They are counted before anything is
// allocated, so that a list is allocated once and no length is trusted.
namespace onnxio::detail::wire {

/// Exact for a list that arrives in one run, and geometric for one that arrives in many.
template <class T>
[[gnu::noinline]] void reserve_more(std::vector<T>& list, std::size_t count) {
    if (count > list.capacity() - list.size()) {
        list.reserve(list.size() + (std::max)(count, list.size()));
        expect_writes(list.data(), list.capacity() * sizeof(T));
    }
}

/// Reads a run of varints: packed ones up to `end`, or, from the first tag on, those that follow `tag`.
/// Returns where it stopped, which is at anything malformed.
template <class T>
[[gnu::noinline]] const char* read_varints(std::vector<T>& list, std::uint32_t tag, const char* at,
                                           const char* end) {
    // Values pass through a buffer, because resizing the list first would write all of it twice.
    std::array<T, 1024> buffer;
    T* const full = buffer.data() + buffer.size();
    const bool was_empty = list.empty();
    for (T* out = full; out == full;) {
        out = buffer.data();
        if (tag == no_tag) {
            read_varint_blocks<false>(tag, at, end, out, full);
        } else if (tag < 0x80) {
            read_varint_blocks<true>(tag, at, end, out, full);
        }
        while (out != full) {
            const char* value = tag == no_tag ? at : skip_tag(tag, at, end);
            const Varint read = value != nullptr ? read_varint(value, end) : Varint();
            if (read.next == nullptr) {
                break;
            }
            *out++ = from_varint<T>(read.value);
            at = read.next;
        }
        // Tagged values are counted in pairs with their tags; any other fields make that an overestimate.
        const bool is_long = out == full && list.empty();
        const std::size_t more = is_long ? count_stops(at, end) / (tag == no_tag ? 1 : 2) : 0;
        reserve_more(list, static_cast<std::size_t>(out - buffer.data()) + more);
        list.insert(list.end(), buffer.data(), out);
    }
    if (was_empty && list.capacity() / 4 > list.size()) [[unlikely]] {
        list = std::vector<T>(list);  // or each level of nesting could keep room for all the bytes below it
    }
    return at;
}

/// Appends `count` little-endian values that lie `stride` bytes apart.
template <class T>
[[gnu::noinline]] void read_fixed(std::vector<T>& list, const char* at, std::size_t count,
                                  std::size_t stride) {
    constexpr std::size_t cached = 4096;  // so that what `resize` clears is still in the cache
    reserve_more(list, count);
    for (std::size_t done = 0; done < count; done += cached) {
        const std::size_t step = (std::min)(cached, count - done);
        list.resize(list.size() + step);
        T* out = &list[list.size() - step];
        if (stride == sizeof(T)) {
            copy_little(out, at + done * stride, step, sizeof(T));
            continue;
        }
        for (std::size_t i = 0; i < step; ++i) {
            copy_little(out + i, at + (done + i) * stride, 1, sizeof(T));
        }
    }
}

/// Reads the fixed-width values of one tag from `at`, which is just past the first tag.
template <class T>
[[gnu::noinline]] const char* read_tagged_fixed(std::vector<T>& list, std::uint32_t tag, const char* at,
                                                const char* end) {
    if (distance(at, end) < sizeof(T)) {
        return nullptr;
    }
    const std::size_t stride = varint_size(tag) + sizeof(T);
    const char* next = at + sizeof(T);
    while (distance(next, end) >= stride && skip_tag(tag, next, end) == next + stride - sizeof(T)) {
        next += stride;
    }
    read_fixed(list, at, distance(at, next) / stride + 1, stride);
    return next;
}

template <WireType Type, class Value>
const char* read_packed(Input& input, std::vector<Value>& list, const char* at, const char* end) {
    const Span run = read_delimited(at, end);
    if (run.end == nullptr) {
        return input.fail_value(WireType::delimited, at, end);
    }
    if constexpr (Type == WireType::varint) {
        at = read_varints(list, no_tag, run.begin, run.end);
    } else {
        read_fixed(list, run.begin, run.size() / sizeof(Value), sizeof(Value));
        at = run.end - run.size() % sizeof(Value);
    }
    return at == run.end ? at : input.fail(at, "a packed list holds an incomplete number");
}

/// Takes either encoding, whichever the schema asks for. `start` is at the tag, and `at` just past it.
template <WireType Type, class Value>
[[gnu::noinline]] const char* read_numbers(Input& input, std::vector<Value>& list, std::uint32_t tag,
                                           const char* start, const char* at, const char* end) {
    if (wire_type_in(tag) == WireType::delimited) {
        return read_packed<Type>(input, list, at, end);
    }
    const char* next = nullptr;
    if constexpr (Type == WireType::varint) {
        next = read_varints(list, tag, start, end);
    } else {
        next = read_tagged_fixed(list, tag, at, end);
    }
    return next != nullptr && next != start ? next : input.fail_value(Type, at, end);
}

}  // namespace onnxio::detail::wire
