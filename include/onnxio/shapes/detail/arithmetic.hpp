#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <variant>

#include "onnxio/shapes/detail/elements.hpp"

// Arithmetic and logic on single elements. Truth is a `Dim` of 0 or 1, and what cannot be told is unknown.
namespace onnxio::detail::inference {

using Combine = Element (*)(const Element&, const Element&);

/// Arithmetic is on two reals or on two integers.
template <class OnReals, class OnDims>
Element calculate(const Element& a, const Element& b, OnReals on_reals, OnDims on_dims) {
    const double* left = std::get_if<double>(&a);
    const double* right = std::get_if<double>(&b);
    if (left != nullptr && right != nullptr) {
        return on_reals(*left, *right);
    }
    return on_dims(as_dim(a), as_dim(b));
}

inline Element add(const Element& a, const Element& b) {
    return calculate(a, b, std::plus(), std::plus());
}

inline Element subtract(const Element& a, const Element& b) {
    return calculate(a, b, std::minus(), std::minus());
}

inline Element multiply(const Element& a, const Element& b) {
    return calculate(a, b, std::multiplies(), std::multiplies());
}

/// Integers round towards zero.
inline Element divide(const Element& a, const Element& b) {
    const auto on_reals = [](double x, double y) { return y != 0 ? Element(x / y) : Element(); };
    return calculate(a, b, on_reals, [](const Dim& x, const Dim& y) {
        Dim down = x / y;
        if (down * y == x || down.is_nonnegative()) {
            return down;
        }
        return down.is_negative() ? divide_up(x, y) : Dim();
    });
}

/// With the sign of the divisor.
inline Element modulo(const Element& a, const Element& b) {
    return as_dim(a) - as_dim(a) / as_dim(b) * as_dim(b);
}

/// With the sign of the dividend.
inline Element remainder(const Element& a, const Element& b) {
    return as_dim(a) - as_dim(divide(as_dim(a), b)) * as_dim(b);
}

inline Element less(const Element& a, const Element& b) {
    const auto on_reals = [](double x, double y) { return Dim(x < y); };
    return calculate(a, b, on_reals, [](const Dim& x, const Dim& y) {
        const Dim gap = x - y;
        return gap.is_negative() || gap.is_nonnegative() ? Dim(gap.is_negative()) : Dim();
    });
}

inline Element negation(const Element& a) {
    return 1 - as_dim(a);
}

inline Element both(const Element& a, const Element& b) {
    return as_dim(a) * as_dim(b);
}

inline Element either(const Element& a, const Element& b) {
    return negation(both(negation(a), negation(b)));
}

inline Element greater(const Element& a, const Element& b) {
    return less(b, a);
}

inline Element unequal(const Element& a, const Element& b) {
    return either(less(a, b), less(b, a));
}

template <Combine compare>
Element negated(const Element& a, const Element& b) {
    return negation(compare(a, b));
}

inline Element choose(const Element& condition, const Element& a, const Element& b) {
    if (!as_dim(condition).is_number()) {
        return a == b ? a : Element();
    }
    return as_dim(condition) != 0 ? a : b;
}

inline Element minimum(const Element& a, const Element& b) {
    return as_dim(less(a, b)).is_number() ? choose(less(a, b), a, b) : choose(less(b, a), b, a);
}

inline Element maximum(const Element& a, const Element& b) {
    return as_dim(less(a, b)).is_number() ? choose(less(a, b), b, a) : choose(less(b, a), a, b);
}

inline Element opposite(const Element& a) {
    return std::holds_alternative<double>(a) ? multiply(a, -1.0) : Element(-as_dim(a));
}

inline Element absolute(const Element& a) {
    return maximum(a, opposite(a));
}

inline Element round_down(const Element& a) {
    return as_real(a) ? Element(std::floor(*as_real(a))) : Element();
}

inline Element round_up(const Element& a) {
    return opposite(round_down(opposite(a)));
}

inline Element square_root(const Element& a) {
    return as_real(a).value_or(-1) >= 0 ? Element(std::sqrt(*as_real(a))) : Element();
}

inline Element converted(const Element& element, TensorProto::DataType type) {
    const std::optional<double> real = as_real(element);
    if (type == TensorProto::BOOL) {
        return real ? Dim(*real != 0) : Dim();
    }
    if (is_real(type)) {
        return real ? Element(*real) : Element();
    }
    return std::holds_alternative<double>(element) ? truncated(*real) : element;
}

}  // namespace onnxio::detail::inference
