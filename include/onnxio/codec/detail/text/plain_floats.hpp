#pragma once

#include <array>
#include <cfloat>
#include <charconv>
#include <cstddef>
#include <cstdint>

#include "onnxio/core/detail/numbers.hpp"

// Short cuts for floats such as `-0.302052`, of which a model's text mostly consists. Each gives what
// `parse_float` or `write_number` would, or returns null to leave the number to them.
namespace onnxio::detail {

inline constexpr std::array<std::uint64_t, 16> powers_of_ten = [] {
    std::array<std::uint64_t, 16> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) {
        powers[i] = powers[i - 1] * 10;
    }
    return powers;
}();

/// Reads a minus sign and up to 15 digits around a point, and returns their end.
inline const char* read_plain_float(const char* at, const char* end, float& value) noexcept {
    const bool is_negative = at != end && *at == '-';
    at += is_negative ? 1 : 0;
    std::uint64_t digits = 0;
    const auto read_digits = [&] {
        const char* const first = at;
        for (; at != end && is_digit(*at); ++at) {
            digits = digits * 10 + static_cast<unsigned>(*at - '0');
        }
        return static_cast<std::size_t>(at - first);
    };
    const std::size_t whole = read_digits();
    std::size_t decimals = 0;
    if (at != end && *at == '.') {
        ++at;
        decimals = read_digits();
    }
    if (whole == 0 || whole + decimals >= powers_of_ten.size() || FLT_EVAL_METHOD != 0) {
        return nullptr;
    }
    // Both operands are exact, so this is the nearest double. Rounding that again can only go wrong
    // where it lies halfway between two floats.
    const double quotient = static_cast<double>(static_cast<std::int64_t>(digits)) /
                            static_cast<double>(static_cast<std::int64_t>(powers_of_ten[decimals]));
    constexpr std::uint64_t half = std::uint64_t{1} << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
    if (bits_of(quotient) % (2 * half) == half) {
        return nullptr;
    }
    set_bits(value, bits_of(static_cast<float>(quotient)) | (is_negative ? FloatBits<float>::sign : 0));
    return at;
}

/// Writes magnitudes between 2^-13 and 2^23, where 64-bit integers are exact, and returns the end.
/// Powers of two are left out, because their neighbours are not equally far away.
inline char* write_plain_float(char* out, const float& value) noexcept {
    const std::uint32_t fraction = bits_of(value) & FloatBits<float>::fraction;
    const std::uint32_t shift = 150 - (magnitude_bits(value) >> 23U);
    if (shift < 1 || shift > 36 || fraction == 0) {
        return nullptr;
    }
    // The magnitude is `mantissa / 2^shift`. With this many decimals, floats lie 1 to 10 units apart
    // (77/256 is about log10 of 2), so the nearest unit reads back, and at most one multiple of ten does.
    const std::uint64_t mantissa = fraction + FloatBits<float>::fraction + 1;
    const std::uint64_t scale = powers_of_ten[shift * 77 / 256 + 1];
    const std::uint64_t scaled = mantissa * scale;
    const std::uint64_t too_low = (scaled - scale / 2) >> shift;
    const std::uint64_t tens = ((scaled + scale / 2) >> shift) / 10 * 10;
    const std::uint64_t tie_to_even = (std::uint64_t{1} << (shift - 1)) - 1 + (scaled >> shift & 1U);
    const std::uint64_t units = tens > too_low ? tens : (scaled + tie_to_even) >> shift;

    const std::uint64_t whole = mantissa >> shift;
    *out = '-';
    out += has_sign(value) ? 1 : 0;
    char* const point = std::to_chars(out, out + 8, static_cast<std::uint32_t>(whole)).ptr;
    // A leading 1 keeps the zeros after it, and gives its place to the point.
    char* end = std::to_chars(point, point + 12, scale + units - whole * scale).ptr;
    *point = '.';
    while (end[-1] == '0' && end[-2] != '.') {
        --end;
    }
    return end;
}

}  // namespace onnxio::detail
