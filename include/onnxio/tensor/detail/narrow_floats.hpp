#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "onnxio/core/detail/bits.hpp"

// The builtin stands in for <immintrin.h>, which is slow to compile.
#if defined(__GNUC__) && defined(__x86_64__)
#define ONNXIO_NARROWING_TARGET __attribute__((target("avx,f16c")))
#elif defined(__GNUC__) && defined(__AARCH64EL__) && defined(__ARM_NEON)
#define ONNXIO_NARROWING_TARGET
#include <arm_neon.h>
#endif

// Raw floats to raw float16, at the speed of memory. Both are little-endian, at any alignment.
namespace onnxio::detail {

/// What the floats were like, which tells whether float16 holds them.
struct Narrowing {
    std::uint32_t largest_bits = 0;  ///< Of the largest finite magnitude.
    std::uint64_t vanished = 0;      ///< How many were not zero and became it.

    float largest() const noexcept { return bit_cast<float>(largest_bits); }

    void add(const Narrowing& other) noexcept {
        largest_bits = (std::max)(largest_bits, other.largest_bits);
        vanished += other.vanished;
    }

    bool operator==(const Narrowing&) const = default;
};

// Magnitudes, as the bits of floats.
inline constexpr std::int32_t float_infinity_bits = 0x7F80'0000;
inline constexpr std::int32_t largest_vanishing_bits = 0x3300'0000;  // 2^-25

/// The float16 nearest to a magnitude, ties to even. A NaN becomes quiet and keeps its leading bits.
constexpr std::uint32_t narrow_magnitude(std::uint32_t magnitude) noexcept {
    constexpr std::uint32_t half_infinity = 0x7C00;
    constexpr std::uint32_t one = 1U << 23U;
    constexpr std::uint32_t smallest_normal_exponent = 113;
    if (magnitude > std::uint32_t{float_infinity_bits}) {
        return half_infinity | 0x200U | magnitude % one >> 13U;
    }
    if (magnitude <= std::uint32_t{largest_vanishing_bits}) {
        return 0;
    }
    const std::uint32_t exponent = magnitude / one;
    const bool is_normal = exponent >= smallest_normal_exponent;
    const std::uint32_t wide =
        is_normal ? magnitude - (smallest_normal_exponent - 1) * one : one + magnitude % one;
    const std::uint32_t shift = 13 + (is_normal ? 0 : smallest_normal_exponent - exponent);
    const std::uint32_t just_below_half = (1U << (shift - 1)) - 1;
    return (std::min)((wide + just_below_half + (wide >> shift & 1U)) >> shift, half_infinity);
}

inline Narrowing narrow_floats_portably(const char* floats, char* halves, std::size_t count) noexcept {
    Narrowing seen;
    for (std::size_t i = 0; i < count; ++i) {
        const auto bits = load_little<std::uint32_t>(floats + 4 * i);
        const std::uint32_t magnitude = bits & 0x7FFF'FFFFU;
        const std::uint32_t half = narrow_magnitude(magnitude);
        store_little(halves + 2 * i, static_cast<std::uint16_t>((bits ^ magnitude) >> 16U | half));
        const bool is_finite = magnitude < std::uint32_t{float_infinity_bits};
        seen.add({is_finite ? magnitude : 0, magnitude != 0 && half == 0 ? 1U : 0U});
    }
    return seen;
}

#ifdef ONNXIO_NARROWING_TARGET

inline bool has_narrowing_instructions() noexcept {
#ifdef __x86_64__
    constexpr unsigned f16c_bit = 1U << 29U;  // which `__builtin_cpu_supports` lacks before clang 19
    unsigned registers[4] = {1, 0, 0, 0};
    __asm__("cpuid" : "+a"(registers[0]), "=b"(registers[1]), "+c"(registers[2]), "=d"(registers[3]));
    return __builtin_cpu_supports("avx") && (registers[2] & f16c_bit) != 0;
#else
    return true;
#endif
}

/// `count` is a multiple of four, and below 2^32.
ONNXIO_NARROWING_TARGET inline Narrowing narrow_float_vectors(const char* floats, char* halves,
                                                              std::size_t count) noexcept {
    using Floats = float __attribute__((vector_size(16)));
    using Words = std::int32_t __attribute__((vector_size(16)));
    Words largest{};
    Words vanished{};
    for (std::size_t i = 0; i < count; i += 4) {
        Floats values;
        std::memcpy(&values, floats + 4 * i, sizeof values);
#ifdef __x86_64__
        const auto narrowed = __builtin_ia32_vcvtps2ph(values, 0);
#else
        const auto narrowed = vcvt_f16_f32(values);
#endif
        std::memcpy(halves + 2 * i, &narrowed, 8);
        const Words magnitudes = reinterpret_cast<Words>(values) & 0x7FFF'FFFF;
        const Words finite = magnitudes & (magnitudes < float_infinity_bits);
        largest = finite > largest ? finite : largest;
        vanished -= (magnitudes > 0) & (magnitudes <= largest_vanishing_bits);  // true is -1
    }
    Narrowing seen;
    for (int lane = 0; lane < 4; ++lane) {
        seen.add({static_cast<std::uint32_t>(largest[lane]), static_cast<std::uint64_t>(vanished[lane])});
    }
    return seen;
}

#endif

/// Rounds to nearest even, and overflows to infinity. It uses F16C or NEON where the processor has them.
inline Narrowing narrow_floats(const char* floats, char* halves, std::size_t count) noexcept {
    Narrowing seen;
    std::size_t done = 0;
#ifdef ONNXIO_NARROWING_TARGET
    static const bool has_instructions = has_narrowing_instructions();
    while (has_instructions && count - done >= 4) {
        const std::size_t step = (std::min)((count - done) / 4 * 4, std::size_t{1} << 30U);
        seen.add(narrow_float_vectors(floats + 4 * done, halves + 2 * done, step));
        done += step;
    }
#endif
    seen.add(narrow_floats_portably(floats + 4 * done, halves + 2 * done, count - done));
    return seen;
}

}  // namespace onnxio::detail

#undef ONNXIO_NARROWING_TARGET
