#pragma once

#include <string_view>

#include "onnxio/shapes/dim.hpp"

// The operators on single integers that may be symbolic. Truth is 0 or 1, and what cannot be told is unknown.
namespace onnxio::detail::inference {

using shapes::Dim;

/// A unary operator ignores `b`.
using Combine = Dim (*)(const Dim& a, const Dim& b);

/// Rounds towards zero.
inline Dim truncated_quotient(const Dim& a, const Dim& b) {
    Dim down = a / b;
    if (down.is_nonnegative() || down * b == a) {
        return down;
    }
    const Dim up = divide_up(a, b);
    return down.is_negative() || (-up).is_nonnegative() ? up : Dim();
}

/// With the sign of the dividend.
inline Dim truncated_remainder(const Dim& a, const Dim& b) {
    return a - truncated_quotient(a, b) * b;
}

inline Dim less(const Dim& a, const Dim& b) {
    const Dim gap = a - b;
    if (gap.is_nonnegative()) {
        return 0;
    }
    return gap.is_negative() ? 1 : Dim();
}

inline Dim either(const Dim& a, const Dim& b) {
    return 1 - (1 - a) * (1 - b);
}

inline Dim unequal(const Dim& a, const Dim& b) {
    return either(less(a, b), less(b, a));
}

/// Null for an operator that takes only numbers.
inline Combine find_combine(std::string_view op_type) noexcept {
    using D = const Dim&;
    struct Row {
        std::string_view op_type;
        Combine combine;
    };
    static constexpr Row rows[] = {
        {"Add", [](D a, D b) { return a + b; }},
        {"Sum", [](D a, D b) { return a + b; }},
        {"Sub", [](D a, D b) { return a - b; }},
        {"Mul", [](D a, D b) { return a * b; }},
        {"Div", truncated_quotient},
        {"Mod", [](D a, D b) { return a % b; }},
        {"Min", shapes::minimum},
        {"Max", shapes::maximum},
        {"Neg", [](D a, D) { return -a; }},
        {"Abs", [](D a, D) { return maximum(a, -a); }},
        {"Relu", [](D a, D) { return maximum(a, 0); }},
        {"Not", [](D a, D) { return 1 - a; }},
        {"And", [](D a, D b) { return a * b; }},
        {"Or", either},
        {"Xor", unequal},
        {"Equal", [](D a, D b) { return 1 - unequal(a, b); }},
        {"Less", less},
        {"LessOrEqual", [](D a, D b) { return 1 - less(b, a); }},
        {"Greater", [](D a, D b) { return less(b, a); }},
        {"GreaterOrEqual", [](D a, D b) { return 1 - less(a, b); }},
    };
    for (const Row& row : rows) {
        if (row.op_type == op_type) {
            return row.combine;
        }
    }
    return nullptr;
}

}  // namespace onnxio::detail::inference
