#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/text.hpp"

// Numbers to and from text, exactly and in any locale. Floats go by reference and are tested by their
// bits, so that neither an x87 register nor `-ffast-math` changes a NaN. A program that is linked with that
// flag also has the processor take subnormal numbers for zero, so we do no arithmetic on those.
namespace onnxio::detail {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <Real T>
struct FloatBits {
    using Bits = BitsOf<T>;
    static constexpr Bits sign = Bits{1} << (8 * sizeof(T) - 1);
    static constexpr Bits fraction = (Bits{1} << (std::numeric_limits<T>::digits - 1)) - 1;
    static constexpr Bits infinity = (sign - 1) & ~fraction;
    static constexpr Bits nan = infinity | (fraction + 1) >> 1U;  ///< What `nan` reads as.
};

template <Real T>
BitsOf<T> magnitude_bits(const T& value) noexcept {
    return bits_of(value) & ~FloatBits<T>::sign;
}

template <Real T>
bool has_sign(const T& value) noexcept {
    return (bits_of(value) & FloatBits<T>::sign) != 0;
}

template <Real T>
bool is_finite(const T& value) noexcept {
    return magnitude_bits(value) < FloatBits<T>::infinity;
}

template <Real T>
bool is_nan(const T& value) noexcept {
    return magnitude_bits(value) > FloatBits<T>::infinity;
}

template <Real T>
bool is_subnormal(const T& value) noexcept {
    return magnitude_bits(value) != 0 && magnitude_bits(value) <= FloatBits<T>::fraction;
}

/// The same number as a double.
inline double widened(const float& value) noexcept {
    if (!is_subnormal(value)) {
        return static_cast<double>(value);
    }
    const double magnitude = static_cast<double>(magnitude_bits(value)) * 0x1p-149;
    return has_sign(value) ? -magnitude : magnitude;
}

inline double widened(const double& value) noexcept {
    return value;
}

/// The bits of the float nearest to a number that is not negative.
inline std::uint32_t narrowed_bits(const double& value) noexcept {
    if (bits_of(value) >= bits_of(0x1p-126)) {
        return bits_of(static_cast<float>(value));
    }
    // The number is `mantissa / 2^shift` of the smallest float.
    const std::uint64_t mantissa =
        (bits_of(value) & FloatBits<double>::fraction) + FloatBits<double>::fraction + 1;
    const std::uint64_t shift = (std::min)(926 - (bits_of(value) >> 52U), std::uint64_t{63});
    const std::uint64_t tie_to_even = (std::uint64_t{1} << (shift - 1)) - 1 + (mantissa >> shift & 1U);
    return static_cast<std::uint32_t>((mantissa + tie_to_even) >> shift);
}

constexpr bool is_digit(char letter) noexcept {
    return letter >= '0' && letter <= '9';
}

enum class Parsed { ok, malformed, out_of_range };

/// Reads all of `text`: digits, after a minus sign if `T` is signed.
template <std::integral T>
Parsed parse_integer(std::string_view text, T& value, int base = 10) noexcept {
    const char* const end = text.data() + text.size();
    const auto [stop, problem] = std::from_chars(text.data(), end, value, base);
    if (stop != end || problem == std::errc::invalid_argument) {
        return Parsed::malformed;
    }
    return problem == std::errc() ? Parsed::ok : Parsed::out_of_range;
}

/// An unsigned decimal number as whole digits times a power of ten.
struct ScaledDigits {
    std::string digits{};
    std::int64_t scale = 0;
};

/// Takes apart `12`, `1.`, `.5` or `1.5e-3`.
inline bool split_decimal(std::string_view text, ScaledDigits& number) {
    bool after_point = false;
    for (; !text.empty() && to_lower(text[0]) != 'e'; text.remove_prefix(1)) {
        if (is_digit(text[0])) {
            number.digits += text[0];
            number.scale -= after_point ? 1 : 0;
        } else if (text[0] == '.' && !after_point) {
            after_point = true;
        } else {
            return false;
        }
    }
    if (number.digits.empty() || text.empty()) {
        return !number.digits.empty();
    }
    const bool negative = text.substr(1).starts_with('-');
    text.remove_prefix(negative || text.substr(1).starts_with('+') ? 2 : 1);
    std::uint32_t exponent = max_of<std::int32_t>;  // Stands when the true one is out of range.
    if (parse_integer(text, exponent) == Parsed::malformed) {
        return false;
    }
    number.scale += negative ? -std::int64_t{exponent} : std::int64_t{exponent};
    return true;
}

/// The C library rounds correctly, and a number without a decimal point is the same in every locale.
template <Real T>
T nearest_float(const ScaledDigits& number) {
    const std::string text = concat(number.digits, 'e', number.scale);
    if constexpr (std::same_as<T, float>) {
        return std::strtof(text.c_str(), nullptr);
    } else {
        return std::strtod(text.c_str(), nullptr);
    }
}

/// `inf`, `infinity` or `nan`, in any letter case.
inline bool is_number_word(std::string_view word) {
    if (word.size() != 3 && word.size() != 8) {
        return false;
    }
    const std::string lower = to_lower(word);
    return lower == "inf" || lower == "infinity" || lower == "nan";
}

/// `parse_float` without `std::from_chars`.
template <Real T>
Parsed parse_float_portably(std::string_view text, T& value) {
    const BitsOf<T> sign = text.starts_with('-') ? FloatBits<T>::sign : 0;
    text.remove_prefix(sign != 0 ? 1 : 0);
    if (ScaledDigits number; split_decimal(text, number)) {
        set_bits(value, sign | bits_of(nearest_float<T>(number)));
        return is_finite(value) ? Parsed::ok : Parsed::out_of_range;
    }
    if (!is_number_word(text)) {
        return Parsed::malformed;
    }
    set_bits(value, sign | (to_lower(text[0]) == 'n' ? FloatBits<T>::nan : FloatBits<T>::infinity));
    return Parsed::ok;
}

/// Reads all of `text`, rounding once: an optional minus sign, then a decimal number, or `inf`,
/// `infinity` or `nan` in any case. Too small a number is zero; too large a one is `out_of_range`,
/// and leaves an infinity in `value`.
template <Real T>
Parsed parse_float(std::string_view text, T& value) {
#ifdef __cpp_lib_to_chars
    const char* const end = text.data() + text.size();
    const auto [stop, problem] = std::from_chars(text.data(), end, value);
    if (stop == end && problem == std::errc() && !is_nan(value)) {
        return Parsed::ok;
    }
#endif
    return parse_float_portably(text, value);
}

/// A finite magnitude as `d.ddd` times ten to the `exponent`, without trailing zeros.
struct Decimal {
    std::array<char, 20> buffer{};
    std::size_t count = 0;
    int exponent = 0;

    std::string_view digits() const noexcept { return {buffer.data(), count}; }
};

/// Reads what `%e` prints, whatever stands for the decimal point.
inline Decimal decimal_from_scientific(const char* text, const char* end) noexcept {
    Decimal decimal;
    std::size_t count = 0;
    for (; *text != 'e'; ++text) {
        if (is_digit(*text)) {
            decimal.buffer[count++] = *text;
        }
    }
    while (count > 1 && decimal.buffer[count - 1] == '0') {
        --count;
    }
    decimal.count = count;
    for (const char* digit = text + 2; digit != end; ++digit) {
        decimal.exponent = decimal.exponent * 10 + (*digit - '0');
    }
    decimal.exponent *= text[1] == '-' ? -1 : 1;
    return decimal;
}

/// A finite value's magnitude, rounded to at most 17 significant digits.
inline Decimal rounded_decimal(double value, int precision) noexcept {
    std::array<char, 48> text{};
    const int length = std::snprintf(text.data(), text.size(), "%.*e", precision - 1, value);
    return decimal_from_scientific(text.data(), text.data() + length);
}

template <Real T>
T nearest_float(const Decimal& decimal) {
    const std::int64_t scale = decimal.exponent + 1 - static_cast<std::int64_t>(decimal.count);
    return nearest_float<T>(ScaledDigits{std::string(decimal.digits()), scale});
}

/// `shortest_decimal` without `std::to_chars`.
template <Real T>
ONNXIO_NOINLINE Decimal shortest_decimal_portably(const T& value) {
    const auto reads_back = [&](const Decimal& decimal) {
        return bits_of(nearest_float<T>(decimal)) == magnitude_bits(value);
    };
    const bool is_power_of_two = (bits_of(value) & FloatBits<T>::fraction) == 0;
    constexpr int most = std::numeric_limits<T>::max_digits10;
    for (int precision = is_subnormal(value) ? 1 : std::numeric_limits<T>::digits10; precision < most;
         ++precision) {
        Decimal decimal = rounded_decimal(widened(value), precision);
        if (reads_back(decimal)) {
            return decimal;
        }
        // Floats lie twice as far apart above a power of two, so the next decimal up may still reach it.
        const auto padded = static_cast<std::size_t>(precision);
        std::fill(&decimal.buffer[decimal.count], &decimal.buffer[padded], '0');
        decimal.count = padded;
        if (is_power_of_two && decimal.buffer[padded - 1]++ != '9' && reads_back(decimal)) {
            return decimal;
        }
    }
    return rounded_decimal(widened(value), most);
}

/// The fewest digits that read back as a finite value's magnitude.
template <Real T>
Decimal shortest_decimal(const T& value) {
#if defined(__cpp_lib_to_chars) || \
    (defined(_LIBCPP_VERSION) && _LIBCPP_VERSION >= 14000 && !defined(__APPLE__))
    std::array<char, 32> text;
    const char* const end =
        std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific).ptr;
    const Decimal decimal = decimal_from_scientific(text.data(), end);
    if (decimal.buffer[0] != '0' || magnitude_bits(value) == 0) {  // else it took a subnormal for zero
        return decimal;
    }
#endif
    return shortest_decimal_portably(value);
}

/// The room that each `write_` function below needs. Each returns the end of what it wrote.
inline constexpr std::size_t longest_number = 32;

inline char* write_text(char* out, std::string_view text) noexcept {
    return out + text.copy(out, text.size());
}

template <std::integral T>
char* write_number(char* out, T value) noexcept {
    return std::to_chars(out, out + longest_number, +value).ptr;
}

/// Spells a number as Python does, never like an integer: `1.0`, `0.0001`, `1e-05`, `1.5e+16`.
inline char* write_decimal(char* out, bool negative, const Decimal& decimal) noexcept {
    const std::string_view digits = decimal.digits();
    const int exponent = decimal.exponent;
    if (negative) {
        *out++ = '-';
    }
    if (exponent < -4 || exponent >= 16) {
        *out++ = digits[0];
        if (digits.size() > 1) {
            *out++ = '.';
            out = write_text(out, digits.substr(1));
        }
        out = write_text(out, exponent < 0 ? "e-" : "e+");
        if (std::abs(exponent) < 10) {
            *out++ = '0';
        }
        return std::to_chars(out, out + 3, std::abs(exponent)).ptr;
    }
    if (exponent < 0) {
        out = std::fill_n(write_text(out, "0."), -exponent - 1, '0');
        return write_text(out, digits);
    }
    const std::size_t whole = static_cast<std::size_t>(exponent) + 1;
    out = write_text(out, digits.substr(0, whole));
    if (digits.size() <= whole) {
        return write_text(std::fill_n(out, whole - digits.size(), '0'), ".0");
    }
    *out++ = '.';
    return write_text(out, digits.substr(whole));
}

/// The shortest spelling that reads back, or `inf`, `-inf`, `nan` or `-nan`. A NaN's payload is lost.
template <Real T>
char* write_number(char* out, const T& value) {
    if (is_finite(value)) {
        return write_decimal(out, has_sign(value), shortest_decimal(value));
    }
    return write_text(write_text(out, has_sign(value) ? "-" : ""), is_nan(value) ? "nan" : "inf");
}

template <class T>
    requires std::integral<T> || Real<T>
std::string number_text(const T& value) {
    std::array<char, longest_number> text;
    return {text.data(), write_number(text.data(), value)};
}

}  // namespace onnxio::detail
