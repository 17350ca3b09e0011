#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <random>
#include <string>

#include "onnxio/core/detail/numbers.hpp"

using namespace onnxio::detail;

namespace {

// MinGW's `strtod` can round wrongly just below a power of two. The library has `std::to_chars` there.
#ifdef __MINGW32__
constexpr bool is_strtod_exact = false;
#else
constexpr bool is_strtod_exact = true;
#endif

template <class T>
void check_both_paths(const T& value) {
    if (is_strtod_exact || (bits_of(value) & FloatBits<T>::fraction) != 0) {
        const Decimal fast = shortest_decimal(value);
        const Decimal portable = shortest_decimal_portably(value);
        CHECK(fast.digits() == portable.digits());
        CHECK(fast.exponent == portable.exponent);
    }

    T read{};
    T read_portably{};
    CHECK(parse_float(number_text(value), read) == Parsed::ok);
    CHECK(parse_float_portably(number_text(value), read_portably) == Parsed::ok);
    CHECK(bits_of(read) == bits_of(value));
    CHECK(bits_of(read_portably) == bits_of(value));
}

}  // namespace

TEST_CASE_TEMPLATE("floats read back, and the portable path agrees with the fast one", T, float, double) {
    using Limits = std::numeric_limits<T>;
    for (int exponent = Limits::min_exponent - Limits::digits; exponent < Limits::max_exponent; ++exponent) {
        check_both_paths<T>(std::ldexp(T{1}, exponent));
    }
    for (const T value : {T{0}, -T{0}, T{100}, (Limits::max)(), Limits::lowest()}) {
        check_both_paths(value);
    }
    std::mt19937_64 random(1);
    for (int round = 0; round < 5000; ++round) {
        T value{};
        set_bits(value, static_cast<BitsOf<T>>(random()));
        if (is_finite(value)) {
            check_both_paths(value);
        }
    }
}

TEST_CASE("numbers are spelled as in Python") {
    CHECK(number_text(1.0F) == "1.0");
    CHECK(number_text(-0.0) == "-0.0");
    CHECK(number_text(0.0001) == "0.0001");
    CHECK(number_text(0.00001) == "1e-05");
    CHECK(number_text(12.5F) == "12.5");
    CHECK(number_text(123456789.0F) == "123456790.0");
    CHECK(number_text(1e15) == "1000000000000000.0");
    CHECK(number_text(1.5e16) == "1.5e+16");
    CHECK(number_text(-2.2250738585072014e-308) == "-2.2250738585072014e-308");
    CHECK(number_text(-std::numeric_limits<float>::infinity()) == "-inf");
    CHECK(number_text(std::int8_t{-128}) == "-128");
    CHECK(number_text(max_of<std::uint64_t>) == "18446744073709551615");
}

TEST_CASE("a double rounds to the nearest subnormal float, and a tie to the even one") {
    for (const std::uint32_t below : {0U, 1U, 2U, 12345U, 0x7FFFFEU, 0x7FFFFFU}) {
        const double tie = std::ldexp(below + 0.5, -149);
        CHECK(narrowed_bits(std::ldexp(below, -149)) == below);
        CHECK(narrowed_bits(std::nextafter(tie, 0.0)) == below);
        CHECK(narrowed_bits(tie) == below + below % 2);
        CHECK(narrowed_bits(std::nextafter(tie, 1.0)) == below + 1);
    }
    CHECK(narrowed_bits(1e-300) == 0);
}

TEST_CASE("both float parsers have one grammar") {
    for (const auto parse : {parse_float<float>, parse_float_portably<float>}) {
        const auto bits = [&](const char* text, Parsed expected = Parsed::ok) {
            float value = 1;
            CHECK_MESSAGE(parse(text, value) == expected, std::string(text));
            return bits_of(value);
        };
        CHECK(bits(".5") == bits_of(0.5F));
        CHECK(bits("5.") == bits_of(5.0F));
        CHECK(bits("0012.5E+1") == bits_of(125.0F));
        CHECK(bits("7.038531e-26") == 0x15AE43FD);  // Through a double it would round twice.
        CHECK(bits("-1e-99999999999999999999") == 0x80000000);
        CHECK(bits("-Infinity") == 0xFF800000);
        CHECK(bits("NaN") == 0x7FC00000);
        CHECK(bits("-nan") == 0xFFC00000);
        CHECK(bits("1e39", Parsed::out_of_range) == 0x7F800000);
        for (const char* text :
             {"", "-", ".", "+1", "1e", "1e+", "e1", "1,5", "1.2.3", "0x1", " 1", "nan(1)"}) {
            bits(text, Parsed::malformed);
        }
    }
}

TEST_CASE("integers are read whole and within their range") {
    std::int8_t value = 0;
    CHECK(parse_integer("-128", value) == Parsed::ok);
    CHECK(value == -128);
    CHECK(parse_integer("7f", value, 16) == Parsed::ok);
    CHECK(value == 127);
    CHECK(parse_integer("128", value) == Parsed::out_of_range);
    CHECK(parse_integer("1.0", value) == Parsed::malformed);
    CHECK(parse_integer("", value) == Parsed::malformed);
}
