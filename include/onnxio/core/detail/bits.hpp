#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace onnxio::detail {

inline constexpr bool is_little_endian = std::endian::native == std::endian::little;

/// `std::bit_cast`, which some supported libraries lack. It takes a reference, because passing a
/// float through an x87 register quiets a signalling NaN.
template <class To, class From>
To bit_cast(const From& from) noexcept {
    static_assert(sizeof(To) == sizeof(From));
    To to{};
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

/// The unsigned integer as wide as `T`.
template <class T>
using BitsOf =
    std::conditional_t<sizeof(T) == 1, std::uint8_t,
                       std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                          std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
BitsOf<T> bits_of(const T& value) noexcept {
    return detail::bit_cast<BitsOf<T>>(value);
}

template <class T>
void set_bits(T& value, BitsOf<T> bits) noexcept {
    std::memcpy(static_cast<void*>(&value), &bits, sizeof bits);
}

/// Copies `count` numbers of `width` bytes between little-endian and host order, at any alignment.
inline void copy_little(void* target, const void* source, std::size_t count, std::size_t width) noexcept {
    if constexpr (is_little_endian) {
        if (count != 0) {
            std::memcpy(target, source, count * width);
        }
    } else {
        auto* to = static_cast<unsigned char*>(target);
        const auto* from = static_cast<const unsigned char*>(source);
        for (std::size_t first = 0; first < count * width; first += width) {
            for (std::size_t byte = 0; byte < width; ++byte) {
                to[first + byte] = from[first + width - 1 - byte];
            }
        }
    }
}

template <class T>
T load_native(const void* source) noexcept {
    T value;
    std::memcpy(&value, source, sizeof value);
    return value;
}

template <class T>
T load_little(const void* source) noexcept {
    T value;
    copy_little(&value, source, 1, sizeof value);
    return value;
}

template <class T>
void store_little(void* target, const T& value) noexcept {
    copy_little(target, &value, 1, sizeof value);
}

/// Stores the low `width` bytes of `bits`, little-endian.
inline void store_low_bytes(char* target, std::uint64_t bits, std::size_t width) noexcept {
    for (std::size_t byte = 0; byte < width; ++byte) {
        target[byte] = static_cast<char>(bits >> (8 * byte));
    }
}

template <class T>
inline constexpr T max_of = (std::numeric_limits<T>::max)();

/// `a * b`, or the largest value where that would overflow.
constexpr std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) noexcept {
    return b != 0 && a > max_of<std::uint64_t> / b ? max_of<std::uint64_t> : a * b;
}

/// `a + b`, or the largest value where that would overflow.
constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) noexcept {
    return a > max_of<std::uint64_t> - b ? max_of<std::uint64_t> : a + b;
}

}  // namespace onnxio::detail
