#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "onnxio/codec/detail/protobuf/input.hpp"
#include "onnxio/codec/detail/protobuf/lists.hpp"
#include "onnxio/codec/detail/protobuf/varint_words.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"

// Reading the numbers of a list that stand in a row. They are counted before room is set aside,
// so that a long list does not move as it grows, and no length is trusted.
namespace onnxio::detail::wire {

struct NumbersReader {
    WireType type;
    std::size_t width;  ///< Of an element in memory.
    Extend extend;
    void (*trim)(void* list);  ///< For varints.
};

template <class Bits>
void store_varints(void* elements, const std::uint64_t* values, std::size_t count) noexcept {
    for (std::size_t i = 0; i < count; ++i) {
        const auto bits = from_varint<Bits>(values[i]);
        std::memcpy(static_cast<std::byte*>(elements) + i * sizeof bits, &bits, sizeof bits);
    }
}

/// Reads as many varints as fit in `[out, full)`, moves the cursor, and returns the end of the values.
inline std::uint64_t* read_each_varint(std::uint32_t tag, const char*& at, const char* end,
                                       std::uint64_t* out, const std::uint64_t* full) {
    while (out != full) {
        const char* value = tag == no_tag ? at : skip_tag(tag, at, end);
        const Varint read = value != nullptr ? read_varint(value, end) : Varint();
        if (read.next == nullptr) {
            break;
        }
        *out++ = read.value;
        at = read.next;
    }
    return out;
}

/// The same, with a long list read in blocks. There must be room for `few_numbers`.
inline std::uint64_t* read_varint_batch(std::uint32_t tag, const char*& at, const char* end,
                                        std::uint64_t* first, const std::uint64_t* full) {
    std::uint64_t* out = first;
    if (tag == no_tag) {
        read_varint_blocks<false>(tag, at, end, out, full);
    } else {
        // Only reading tells how long a tagged list is.
        out = read_each_varint(tag, at, end, first, first + few_numbers);
        if (out != first + few_numbers) {
            return out;
        }
        if (tag < 0x80) {
            read_varint_blocks<true>(tag, at, end, out, full);
        }
    }
    return read_each_varint(tag, at, end, out, full);
}

struct AppendedBatch {
    std::size_t index;  ///< Of its first value in the list.
    bool is_full;
};

ONNXIO_NOINLINE inline AppendedBatch append_varint_batch(const NumbersReader& reader, void* list,
                                                         std::uint32_t tag, const char*& at,
                                                         const char* end) {
    std::array<std::uint64_t, 1024> batch;
    std::uint64_t* const values = batch.data();
    const char* cursor = at;  // stays in a register
    const std::uint64_t* filled = read_varint_batch(tag, cursor, end, values, values + batch.size());
    at = cursor;
    const auto count = static_cast<std::size_t>(filled - values);
    const Added added = reader.extend(list, count, 0);
    if (reader.width == sizeof(std::uint64_t)) {
        std::copy_n(values, count, static_cast<std::uint64_t*>(added.data));
    } else if (reader.width == sizeof(std::uint32_t)) {
        store_varints<std::uint32_t>(added.data, values, count);
    } else {
        store_varints<std::uint8_t>(added.data, values, count);
    }
    return {added.index, count == batch.size()};
}

/// Reads a run of varints: packed ones up to `end`, or, from the first tag on, those that follow `tag`.
/// Returns where it stopped, which is at anything malformed.
ONNXIO_NOINLINE inline const char* read_varints(const NumbersReader& reader, void* list, std::uint32_t tag,
                                                const char* at, const char* end) {
    AppendedBatch batch = append_varint_batch(reader, list, tag, at, end);
    if (!batch.is_full) {
        return at;
    }
    if (batch.index == 0) {  // once a list, or many runs would each count the rest of their message
        // Tagged values are counted in pairs with their tags; any other fields make that an overestimate.
        reader.extend(list, 0, count_stops(at, end) / (tag == no_tag ? 1 : 2));
    }
    while (batch.is_full) {
        batch = append_varint_batch(reader, list, tag, at, end);
    }
    reader.trim(list);  // or each level of nesting could keep room for all the bytes below it
    return at;
}

/// Appends `count` little-endian values that lie `stride` bytes apart.
ONNXIO_NOINLINE inline void read_fixed(const NumbersReader& reader, void* list, const char* at,
                                       std::size_t count, std::size_t stride) {
    constexpr std::size_t cached = 4096;  // so that what `extend` clears is still in the cache
    while (count != 0) {
        const std::size_t step = (std::min)(cached, count);
        count -= step;
        auto* out = static_cast<std::byte*>(reader.extend(list, step, count).data);
        if (stride == reader.width) {
            copy_little(out, at, step, stride);
        }
        for (std::size_t i = 0; stride != reader.width && i < step; ++i) {
            if (reader.width == sizeof(float)) {
                copy_little(out + i * sizeof(float), at + i * stride, 1, sizeof(float));
            } else {
                copy_little(out + i * sizeof(double), at + i * stride, 1, sizeof(double));
            }
        }
        at += count != 0 ? step * stride : 0;
    }
}

/// Reads the fixed-width values that follow the tag that was met, or returns null.
ONNXIO_NOINLINE inline const char* read_tagged_fixed(const NumbersReader& reader, void* list,
                                                     const FieldCursor& cursor) {
    if (distance(cursor.at, cursor.end) < reader.width) {
        return nullptr;
    }
    const std::size_t tag_size = varint_size(cursor.tag);
    const std::size_t stride = tag_size + reader.width;
    const char* next = cursor.at + reader.width;
    while (distance(next, cursor.end) >= stride &&
           skip_tag(cursor.tag, next, cursor.end) == next + tag_size) {
        next += stride;
    }
    read_fixed(reader, list, cursor.at, distance(cursor.at, next) / stride + 1, stride);
    return next;
}

ONNXIO_NOINLINE inline const char* read_packed(Input& input, const NumbersReader& reader, void* list,
                                               const FieldCursor& cursor) {
    const Span run = read_delimited(cursor.at, cursor.end);
    if (run.end == nullptr) {
        return input.fail_value(WireType::delimited, cursor.at, cursor.end);
    }
    const char* at = nullptr;
    if (reader.type == WireType::varint) {
        at = read_varints(reader, list, no_tag, run.begin, run.end);
    } else {
        read_fixed(reader, list, run.begin, run.size() / reader.width, reader.width);
        at = run.end - run.size() % reader.width;
    }
    return at == run.end ? at : input.fail(at, "a packed list holds an incomplete number");
}

/// Takes either encoding, whichever the schema asks for.
inline const char* read_numbers(Input& input, void* list, const FieldCursor& cursor,
                                const NumbersReader& reader) {
    if (wire_type_in(cursor.tag) == WireType::delimited) {
        return read_packed(input, reader, list, cursor);
    }
    if (wire_type_in(cursor.tag) != reader.type) {
        return cursor.start;
    }
    const char* next = reader.type == WireType::varint
                           ? read_varints(reader, list, cursor.tag, cursor.start, cursor.end)
                           : read_tagged_fixed(reader, list, cursor);
    return next != nullptr && next != cursor.start ? next
                                                   : input.fail_value(reader.type, cursor.at, cursor.end);
}

}  // namespace onnxio::detail::wire
