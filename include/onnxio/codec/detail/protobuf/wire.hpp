#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/message.hpp"

// The pieces of the protobuf wire format. Readers take a cursor and an end, and return the new cursor,
// or null where the bytes are malformed.
namespace onnxio::detail::wire {

enum class WireType : std::uint32_t { varint, fixed64, delimited, group_start, group_end, fixed32 };

inline constexpr std::size_t longest_varint = 10;
inline constexpr std::size_t longest_tag = 5;
inline constexpr std::size_t longest_number = longest_tag + longest_varint;  ///< With its tag.
inline constexpr std::uint32_t no_tag = 0;

/// Most lists of numbers, such as shapes, are no longer than this, and too short for the code for long ones.
inline constexpr std::size_t few_numbers = 8;

/// A message that files have very many of. Its code is written for speed, and that of the others for size.
template <class T>
concept NumerousMessage = requires { Table<T>::is_numerous; };

constexpr WireType wire_type_of(FieldType type) noexcept {
    switch (type) {
        case FieldType::float64:
        case FieldType::fixed64:
            return WireType::fixed64;
        case FieldType::float32:
        case FieldType::fixed32:
            return WireType::fixed32;
        case FieldType::string:
        case FieldType::bytes:
        case FieldType::message:
            return WireType::delimited;
        default:
            return WireType::varint;
    }
}

constexpr std::uint32_t make_tag(std::uint32_t number, WireType type) noexcept {
    return number << 3U | static_cast<std::uint32_t>(type);
}
constexpr std::uint32_t number_in(std::uint32_t tag) noexcept {
    return tag >> 3U;
}
constexpr WireType wire_type_in(std::uint32_t tag) noexcept {
    return static_cast<WireType>(tag & 7U);
}

constexpr std::uint32_t byte_at(const char* at) noexcept {
    return static_cast<unsigned char>(*at);
}
constexpr std::size_t distance(const char* from, const char* to) noexcept {
    return static_cast<std::size_t>(to - from);
}

struct Varint {
    const char* next = nullptr;
    std::uint64_t value = 0;
};

ONNXIO_NOINLINE inline Varint read_long_varint(const char* at, const char* end) noexcept {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && at < end; shift += 7) {
        const std::uint64_t byte = byte_at(at++);
        value |= (byte & 0x7FU) << shift;
        if (byte < 0x80) {
            return {at, value};
        }
    }
    return {};
}

// In this and `read_prefix` the rare case comes first, since g++ ignores `[[likely]]` on a conjunction.
inline Varint read_varint(const char* at, const char* end) noexcept {
    if (at >= end || byte_at(at) >= 0x80) [[unlikely]] {
        return read_long_varint(at, end);
    }
    return {at + 1, byte_at(at)};
}

/// A tag or a length, which may be padded to five bytes only. Lengths from 32 GiB need more.
ONNXIO_NOINLINE inline Varint read_long_prefix(const char* at, const char* end) noexcept {
    if (end - at >= 2 && byte_at(at + 1) < 0x80) {
        return {at + 2, (byte_at(at) & 0x7FU) | byte_at(at + 1) << 7U};
    }
    const Varint prefix = read_long_varint(at, end);
    const bool padded = prefix.next != nullptr && distance(at, prefix.next) > longest_tag &&
                        prefix.value >> (7 * longest_tag) == 0;
    return padded ? Varint() : prefix;
}

ONNXIO_ALWAYS_INLINE inline Varint read_prefix(const char* at, const char* end) noexcept {
    if (at >= end || byte_at(at) >= 0x80) [[unlikely]] {
        return read_long_prefix(at, end);
    }
    return {at + 1, byte_at(at)};
}

/// The contents of a length-delimited field; both are null where it is malformed.
struct Span {
    const char* begin = nullptr;
    const char* end = nullptr;

    std::size_t size() const noexcept { return distance(begin, end); }
    std::string_view view() const noexcept { return {begin, size()}; }
};

ONNXIO_ALWAYS_INLINE inline Span read_delimited(const char* at, const char* end) noexcept {
    const Varint length = read_prefix(at, end);
    if (length.next == nullptr || length.value > distance(length.next, end)) [[unlikely]] {
        return {};
    }
    return {length.next, length.next + length.value};
}

/// Past `tag` if that stands at the cursor, else null.
inline const char* skip_tag(std::uint32_t tag, const char* at, const char* end) noexcept {
    const Varint found = read_prefix(at, end);
    return found.value == tag ? found.next : nullptr;
}

/// A varint as a field's value: 32-bit types keep the low bits.
template <class T>
constexpr T from_varint(std::uint64_t value) noexcept {
    if constexpr (sizeof(T) == 1) {
        return value != 0;
    } else {
        return static_cast<T>(static_cast<BitsOf<T>>(value));
    }
}

/// Negative 32-bit values are sign-extended, and so take ten bytes.
template <class T>
constexpr std::uint64_t to_varint(T value) noexcept {
    if constexpr (sizeof(T) == 1) {
        return value ? 1 : 0;
    } else {
        return static_cast<std::uint64_t>(+value);
    }
}

constexpr std::size_t varint_size(std::uint64_t value) noexcept {
    // Rounds the bit length up to sevens without a division.
    return (static_cast<std::size_t>(63 - std::countl_zero(value | 1U)) * 9 + 73) / 64;
}

constexpr char* write_varint(char* at, std::uint64_t value) noexcept {
    for (; value >= 0x80; value >>= 7U) {
        *at++ = static_cast<char>(value | 0x80U);
    }
    *at++ = static_cast<char>(value);
    return at;
}

}  // namespace onnxio::detail::wire
