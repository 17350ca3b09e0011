#pragma once

#include <algorithm>
#include <cstdint>

#include "onnxio/core/detail/bits.hpp"

// Floats of 16 bits and fewer, all through one description of their layout.
namespace onnxio::detail {

struct FloatLayout {
    enum Specials : std::uint8_t {
        ieee,           ///< The top exponent holds infinity and NaN.
        nan_at_top,     ///< No infinity; all ones is NaN.
        nan_at_minus0,  ///< No infinity; the place of -0 is NaN.
        none,
        powers_only,  ///< No sign, zero or mantissa; all ones is NaN.
    };

    unsigned exponent_bits = 0;
    unsigned mantissa_bits = 0;
    int bias = 0;
    Specials specials = ieee;

    constexpr std::uint32_t sign_bit() const noexcept { return 1U << (exponent_bits + mantissa_bits); }
    constexpr std::uint32_t top_exponent() const noexcept { return sign_bit() - (1U << mantissa_bits); }
    constexpr std::uint32_t largest() const noexcept {
        if (specials == ieee) {
            return top_exponent() - 1;
        }
        return sign_bit() - (specials == nan_at_top || specials == powers_only ? 2 : 1);
    }
};

inline constexpr FloatLayout float16_layout{5, 10, 15};
inline constexpr FloatLayout bfloat16_layout{8, 7, 127};

// The fields of a double, which holds every small float exactly.
inline constexpr unsigned double_mantissa_bits = 52;
inline constexpr int double_bias = 1023;
inline constexpr std::uint64_t double_one = std::uint64_t{1} << double_mantissa_bits;
inline constexpr std::uint64_t double_infinity = 0x7FF * double_one;
inline constexpr std::uint64_t double_sign = std::uint64_t{1} << 63U;

inline double power_of_two(int exponent) noexcept {
    return bit_cast<double>(static_cast<std::uint64_t>(exponent + double_bias) * double_one);
}

inline double decode_float(const FloatLayout& layout, std::uint32_t bits) noexcept {
    const std::uint32_t magnitude = bits & (layout.sign_bit() - 1);
    const std::uint64_t sign = (bits & layout.sign_bit()) != 0 ? double_sign : 0;
    if (layout.specials == FloatLayout::ieee && magnitude == layout.top_exponent()) {
        return bit_cast<double>(sign | double_infinity);
    }
    if (magnitude > layout.largest() ||
        (layout.specials == FloatLayout::nan_at_minus0 && bits == layout.sign_bit())) {
        return bit_cast<double>(sign | double_infinity | double_one / 2);
    }
    const std::uint32_t one = 1U << layout.mantissa_bits;
    const auto exponent = static_cast<int>(magnitude >> layout.mantissa_bits);
    const int scale = -layout.bias - static_cast<int>(layout.mantissa_bits);
    const bool subnormal = exponent == 0 && layout.specials != FloatLayout::powers_only;
    const double value = subnormal ? magnitude * power_of_two(1 + scale)
                                   : (one + magnitude % one) * power_of_two(exponent + scale);
    return sign != 0 ? -value : value;
}

/// The code of the nearest magnitude, ties to even, as if the exponent had no upper end.
inline std::uint64_t round_magnitude(const FloatLayout& layout, std::uint64_t magnitude) noexcept {
    const int exponent = static_cast<int>(magnitude / double_one) - double_bias + layout.bias;
    const auto extra_shift = static_cast<unsigned>(exponent < 1 ? 1 - exponent : 0);
    const unsigned shift = double_mantissa_bits - layout.mantissa_bits + extra_shift;
    if (shift > double_mantissa_bits + 1) {
        return 0;
    }
    const auto scale = static_cast<std::uint64_t>((std::max)(exponent, 1));
    const std::uint64_t wide = scale * double_one + magnitude % double_one;
    const std::uint64_t just_below_half = (std::uint64_t{1} << (shift - 1)) - 1;
    return (wide + just_below_half + (wide >> shift & 1U)) >> shift;
}

/// Follows the defaults of ONNX's `Cast`: round to nearest even, overflow to infinity in 16 bits and
/// saturate in fewer, and round up to a power of two where there is no mantissa.
inline std::uint32_t encode_float(const FloatLayout& layout, double value) noexcept {
    const std::uint64_t magnitude = bits_of(value) & ~double_sign;
    const std::uint32_t sign = (bits_of(value) & double_sign) != 0 ? layout.sign_bit() : 0;
    const bool is_nan = magnitude > double_infinity;
    if (layout.specials == FloatLayout::powers_only) {
        const int power = static_cast<int>((magnitude + double_one - 1) / double_one) - double_bias;
        const auto code = static_cast<std::uint32_t>((std::max)(power + layout.bias, 0));
        return is_nan ? layout.largest() + 1 : (std::min)(code, layout.largest());
    }
    if (is_nan && layout.specials == FloatLayout::ieee) {
        return sign | layout.top_exponent() | 1U << (layout.mantissa_bits - 1);
    }
    if (is_nan) {
        return layout.specials == FloatLayout::nan_at_top ? sign | (layout.largest() + 1) : layout.sign_bit();
    }
    const std::uint64_t ceiling = layout.largest() + (layout.sign_bit() > 0xFF ? 1 : 0);
    const auto code = static_cast<std::uint32_t>((std::min)(round_magnitude(layout, magnitude), ceiling));
    return code == 0 && layout.specials == FloatLayout::nan_at_minus0 ? 0 : sign | code;
}

/// A 16-bit float as it is stored. It converts to `float`, and is made by rounding to nearest even.
template <const FloatLayout& Layout>
struct HalfFloat {
    std::uint16_t bits = 0;

    HalfFloat() = default;
    explicit HalfFloat(double value) noexcept
        : bits(static_cast<std::uint16_t>(encode_float(Layout, value))) {}

    operator float() const noexcept { return static_cast<float>(decode_float(Layout, bits)); }
};

}  // namespace onnxio::detail
