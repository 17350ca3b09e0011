#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/bits.hpp"

// Long lists of varints, a word at a time. Their lengths are unpredictable, so the loops in `wire.hpp`
// lose their time to mispredicted branches; these have none per byte.
namespace onnxio::detail::wire {

inline constexpr std::uint64_t high_bits = 0x8080808080808080;

/// The bytes that end a varint, as a bit each.
inline std::uint64_t stops_in_64_bytes(const char* at) noexcept {
    constexpr std::uint64_t gather_high_bits = 0x0002040810204081;
    std::uint64_t stops = 0;
    for (std::size_t word = 0; word < 8; ++word) {
        const std::uint64_t flags = ~load_little<std::uint64_t>(at + 8 * word) & high_bits;
        stops = stops >> 8U | (flags * gather_high_bits & 0xFF00000000000000);
    }
    return stops;
}

/// The number of varints that end in the range.
inline std::size_t count_stops(const char* at, const char* end) noexcept {
    constexpr std::uint64_t sum_bytes = 0x0101010101010101;
    constexpr std::size_t words = 16;  // few enough that their sum fits a byte
    std::size_t count = 0;
    while (distance(at, end) >= 8 * words) {
        std::uint64_t sums = 0;
        for (std::size_t word = 0; word < words; ++word, at += 8) {
            sums += (~load_native<std::uint64_t>(at) & high_bits) >> 7U;
        }
        count += static_cast<std::size_t>(sums * sum_bytes >> 56U);
    }
    for (; at < end; ++at) {
        count += byte_at(at) < 0x80 ? 1U : 0U;
    }
    return count;
}

/// The value of a varint of up to four bytes that starts `word`.
constexpr std::uint32_t pack_varint(std::uint32_t word) noexcept {
    const std::uint32_t stops = ~word & 0x80808080U;
    word &= stops ^ (stops - 1);
    word = (word & 0x007F007FU) | (word & 0x7F007F00U) >> 1U;
    return (word & 0x3FFFU) | word >> 16U << 14U;
}

/// `varint_size`, without a scan for the highest bit, which is slow on many of AMD's processors.
inline std::size_t quick_varint_size(std::uint64_t value) noexcept {
    if (value >> 28U != 0) [[unlikely]] {
        return varint_size(value);
    }
    return std::size_t{4} - (value < 1U << 7U) - (value < 1U << 14U) - (value < 1U << 21U);
}

/// Writes a varint so that it ends at `at`, and returns its start. It may scribble on the four bytes before
/// `at` however short the value is.
inline char* prepend_varint_padded(char* at, std::uint64_t value) noexcept {
    if (value >> 28U != 0) [[unlikely]] {
        at -= varint_size(value);
        write_varint(at, value);
        return at;
    }
    auto word = static_cast<std::uint32_t>(value);
    word = (word & 0x3FFFU) | word >> 14U << 16U;
    word += word & 0x3F803F80U;
    const auto unused_bits = static_cast<unsigned>(8 * (4 - quick_varint_size(value)));
    store_little(at - 4, word << unused_bits | 0x808080U);
    return at - 4 + unused_bits / 8;
}

/// The same, for tags and lengths, which nearly always take one or two bytes.
inline char* prepend_varint(char* at, std::uint64_t value) noexcept {
    if (value < 0x80) [[likely]] {
        *--at = static_cast<char>(value);
        return at;
    }
    if (value < 0x4000) {
        store_little(at - 2, static_cast<std::uint16_t>((value + (value & 0x3F80U)) | 0x80U));
        return at - 2;
    }
    return prepend_varint_padded(at, value);
}

/// Reads varints into `[out, full)` while 64 bytes and a word of slack remain, and moves both cursors.
/// With a one-byte `tag`, each value must follow that tag. It stops early at whatever is unusual, and
/// leaves that to `read_varint`.
template <bool Tagged>
void read_varint_blocks(std::uint32_t tag, const char*& cursor, const char* end, std::uint64_t*& filled,
                        const std::uint64_t* full) {
    const char* at = cursor;
    std::uint64_t* out = filled;
    bool usual = true;
    while (usual && distance(at, end) >= 64 + sizeof(std::uint32_t) && full - out >= 64) {
        const char* block = at;
        std::uint64_t stops = stops_in_64_bytes(block);
        // A tag is a stop too, and goes with the value after it.
        while ((stops = Tagged ? stops & (stops - 1) : stops) != 0) {
            const char* value = Tagged ? at + 1 : at;
            const char* next = block + std::countr_zero(stops) + 1;
            if ((Tagged && byte_at(at) != tag) || distance(value, next) > longest_varint) [[unlikely]] {
                usual = false;
                break;
            }
            const bool is_short = distance(value, next) <= sizeof(std::uint32_t);
            *out++ = is_short ? pack_varint(load_little<std::uint32_t>(value))
                              : read_long_varint(value, end).value;
            at = next;
            stops &= stops - 1;
        }
        usual = usual && at != block;
    }
    cursor = at;
    filled = out;
}

}  // namespace onnxio::detail::wire
