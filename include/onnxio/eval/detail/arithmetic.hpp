#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/eval/detail/array.hpp"

// The operators on single numbers. Whatever a runtime might compute otherwise has no result: an integer
// that overflows, a division of integers by zero, and NaN.
namespace onnxio::detail::eval {

using Integer = std::optional<std::int64_t>;

/// Without the lowest value, so that negation and division are always defined.
inline Integer symmetric(const Number& number) noexcept {
    const Integer value = to_int64(number);
    return value && *value >= -max_of<std::int64_t> ? value : std::nullopt;
}

/// The remainder that has the sign of the divisor.
inline Integer floored_remainder(std::int64_t a, std::int64_t b) noexcept {
    if (b == 0) {
        return std::nullopt;
    }
    const std::int64_t remainder = a % b;
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

/// Runtimes go through `double`, so only powers that it holds exactly are sure.
inline Integer exact_power(std::int64_t base, std::int64_t exponent) noexcept {
    constexpr std::int64_t exact = std::int64_t{1} << 53U;
    Integer power = exponent >= 0 && exponent <= 53 ? Integer(1) : std::nullopt;
    for (; power && exponent > 0; --exponent) {
        power = checked_multiply(*power, base);
    }
    return power && *power >= -exact && *power <= exact ? power : std::nullopt;
}

/// Halves go to the even neighbour, whatever the rounding mode.
inline double round_to_even(double x) noexcept {
    return std::fabs(x - std::trunc(x)) == 0.5 ? 2 * std::round(x / 2) : std::round(x);
}

inline std::optional<Number> unless_nan(double result) noexcept {
    return is_nan(result) ? std::nullopt : std::optional(to_number(result));
}

/// How an operator acts on integers and on reals; null where it does not. A unary one ignores `b`.
struct Operation {
    enum Form { unary, binary, variadic, predicate };

    std::string_view name;
    Form form;
    Integer (*on_integers)(std::int64_t a, std::int64_t b);
    double (*on_reals)(double a, double b);
    bool is_exact = true;  ///< Runtimes agree on every bit of a real result.

    std::optional<Number> operator()(const Number& a, const Number& b) const {
        if (a.is_integer) {
            const Integer left = symmetric(a);
            const Integer right = symmetric(b);
            const Integer result = on_integers && left && right ? on_integers(*left, *right) : std::nullopt;
            return result ? std::optional(to_number(*result)) : std::nullopt;
        }
        if (on_reals == nullptr || is_nan(a.real) || is_nan(b.real)) {
            return std::nullopt;
        }
        return unless_nan(on_reals(a.real, b.real));
    }
};

/// An operation that is written the same way for integers and reals, and cannot fail.
template <class Function>
constexpr Operation on_both(std::string_view name, Operation::Form form, Function /*stateless*/) {
    return {name, form, [](std::int64_t a, std::int64_t b) -> Integer { return Function()(a, b); },
            [](double a, double b) -> double { return Function()(a, b); }};
}

inline double quotient(double a, double b) noexcept {
    return b != 0 ? a / b : std::numeric_limits<double>::quiet_NaN();
}

inline const Operation* find_operation(std::string_view name) noexcept {
    using I = std::int64_t;
    using O = Operation;
    static constexpr Operation operations[] = {
        {"Add", O::binary, checked_add, [](double a, double b) { return a + b; }},
        {"Sub", O::binary, [](I a, I b) { return checked_add(a, -b); },
         [](double a, double b) { return a - b; }},
        {"Mul", O::binary, checked_multiply, [](double a, double b) { return a * b; }},
        {"Div", O::binary, [](I a, I b) { return b != 0 ? Integer(a / b) : std::nullopt; }, quotient},
        {"Mod", O::binary, floored_remainder, nullptr},
        {"Pow", O::binary, exact_power, [](double a, double b) { return std::pow(a, b); }},
        {"Sum", O::variadic, checked_add, [](double a, double b) { return a + b; }},
        on_both("Min", O::variadic, [](auto a, auto b) { return b < a ? b : a; }),
        on_both("Max", O::variadic, [](auto a, auto b) { return b > a ? b : a; }),
        on_both("Equal", O::predicate, [](auto a, auto b) { return a == b; }),
        on_both("Less", O::predicate, [](auto a, auto b) { return a < b; }),
        on_both("LessOrEqual", O::predicate, [](auto a, auto b) { return a <= b; }),
        on_both("Greater", O::predicate, [](auto a, auto b) { return a > b; }),
        on_both("GreaterOrEqual", O::predicate, [](auto a, auto b) { return a >= b; }),
        on_both("And", O::predicate, [](auto a, auto b) { return a != 0 && b != 0; }),
        on_both("Or", O::predicate, [](auto a, auto b) { return a != 0 || b != 0; }),
        on_both("Xor", O::predicate, [](auto a, auto b) { return (a != 0) != (b != 0); }),
        on_both("Not", O::unary, [](auto a, auto) { return a == 0; }),
        on_both("Neg", O::unary, [](auto a, auto) { return -a; }),
        on_both("Abs", O::unary, [](auto a, auto) { return a <= 0 ? 0 - a : a; }),
        on_both("Relu", O::unary, [](auto a, auto) { return a < 0 ? 0 : a; }),
        on_both("Sign", O::unary, [](auto a, auto) { return (a > 0 ? 1 : 0) - (a < 0 ? 1 : 0); }),
        {"Floor", O::unary, nullptr, [](double a, double) { return std::floor(a); }},
        {"Ceil", O::unary, nullptr, [](double a, double) { return std::ceil(a); }},
        {"Round", O::unary, nullptr, [](double a, double) { return round_to_even(a); }},
        {"Reciprocal", O::unary, nullptr, [](double a, double) { return quotient(1, a); }},
        {"Sqrt", O::unary, nullptr, [](double a, double) { return std::sqrt(a); }},
        {"Exp", O::unary, nullptr, [](double a, double) { return std::exp(a); }, false},
        {"Log", O::unary, nullptr, [](double a, double) { return std::log(a); }, false},
        {"Sin", O::unary, nullptr, [](double a, double) { return std::sin(a); }, false},
        {"Cos", O::unary, nullptr, [](double a, double) { return std::cos(a); }, false},
        {"Tanh", O::unary, nullptr, [](double a, double) { return std::tanh(a); }, false},
    };
    for (const Operation& operation : operations) {
        if (operation.name == name) {
            return &operation;
        }
    }
    return nullptr;
}

/// What `Cast` writes to a tensor of this type.
inline Number converted(Number number, TensorProto::DataType type) noexcept {
    const ElementKind kind = element_type(type).kind;
    if (kind == ElementKind::signed_integer || kind == ElementKind::unsigned_integer) {
        number.real = std::trunc(number.real);
    } else if (number.is_integer && type == TensorProto::FLOAT) {
        // By way of a double, a long integer would be rounded twice.
        const auto negative = static_cast<float>(static_cast<std::int64_t>(number.integer));
        return to_number(number.is_negative ? negative : static_cast<float>(number.integer));
    }
    return number;
}

}  // namespace onnxio::detail::eval
