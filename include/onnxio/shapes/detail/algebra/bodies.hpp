#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "onnxio/shapes/detail/algebra/bounds.hpp"
#include "onnxio/shapes/detail/algebra/division.hpp"
#include "onnxio/shapes/detail/algebra/text.hpp"

// The bodies of what `dim.hpp` and `algebra.hpp` declare.
namespace onnxio::detail::algebra {

/// Works a dim out again, with each symbol replaced.
inline Dim rewritten(const Dim& dim, const std::function<Dim(const Dim&)>& replace) {
    const Expression* expression = Parts::expression(dim);
    if (expression == nullptr) {
        return form_of(dim) == Form::symbol ? replace(dim) : dim;
    }
    const Dim left = rewritten(expression->left, replace);
    const Dim right = rewritten(expression->right, replace);
    if (expression->form == Form::quotient) {
        return left / right;
    }
    if (expression->form != Form::sum) {
        return expression->form == Form::broadcast ? broadcast(left, right)
                                                   : extreme(expression->form, left, right);
    }
    Dim sum = 0;
    for (const Term& term : expression->terms) {
        Dim product = term.coefficient;
        for (const Dim& atom : term.atoms) {
            product = product * rewritten(atom, replace);
        }
        sum = sum + product;
    }
    return sum;
}

/// Only a sum of one rising term and a number tells anything of its atoms.
inline Dim sum_given_at_least(const Dim& sum, const Dim& least) {
    const Terms terms = terms_of(sum);
    const Term& term = terms[0];
    const Dim bound = divide_up(least - constant_of(terms), term.coefficient);
    if (term.coefficient < 0 || (terms.size() > 1 && !terms[1].atoms.empty())) {
        return sum;
    }
    Dim product = term.coefficient;
    for (const Dim& atom : term.atoms) {
        const bool is_positive = bound.number() > 0 && atom.is_nonnegative();
        product = product * given_at_least(atom, term.atoms.size() == 1 ? bound : is_positive ? 1 : Dim());
    }
    return product + constant_of(terms);
}

inline Dim atom_given_at_least(const Dim& atom, const Dim& least) {
    const Dim& left = left_of(atom);
    const Dim& right = right_of(atom);
    if (is_quotient_by_number(atom)) {
        return given_at_least(left, least * right) / right;
    }
    if (form_of(atom) == Form::minimum) {
        return shapes::minimum(given_at_least(left, least), given_at_least(right, least));
    }
    const bool is_left = form_of(atom) == Form::maximum && (right - least).is_negative();
    return is_left ? given_at_least(left, least) : atom;
}

ONNXIO_API Dim given_at_least(const Dim& size, const Dim& least) {
    const std::int64_t bound = least.number().value_or(-Range::endless);
    const Range range = range_of(size);
    if (!size.is_known() || bound <= range.low || bound > range.high || bound > largest_number) {
        return size;
    }
    if (form_of(size) == Form::symbol) {
        return Parts::with_least(size, bound);
    }
    if (size.is_number()) {
        return size;
    }
    const Dim bounded =
        form_of(size) == Form::sum ? sum_given_at_least(size, least) : atom_given_at_least(size, least);
    return bounded.is_known() ? bounded : size;
}

ONNXIO_API Dim without_givens(const Dim& size) {
    return rewritten(size, [](const Dim& symbol) { return Parts::with_least(symbol, 0); });
}

ONNXIO_API bool is_positive_with_symbols(const Dim& size) {
    return range_of(size).low > 0 ||
           is_at_least(rewritten(size, [](const Dim& symbol) { return given_at_least(symbol, 1); }), 1);
}

ONNXIO_API Dim broadcast(const Dim& a, const Dim& b) {
    if (a == 1 || b == 1 || a == b) {
        return a == 1 ? b : a;
    }
    if (a.is_number() || b.is_number()) {
        return a.is_number() ? a : b;
    }
    return a.is_known() && b.is_known() ? broadcast_symbols(a, b) : Dim();
}

ONNXIO_API Dim nameless(std::uint32_t serial) noexcept {
    return Parts::nameless(serial);
}

ONNXIO_API bool holds_nameless(const Dim& dim) noexcept {
    const Expression* expression = Parts::expression(dim);
    return expression != nullptr ? expression->has_nameless : Parts::serial(dim) != 0;
}

ONNXIO_API std::size_t weight_of(const Dim& dim) noexcept {
    const Expression* expression = Parts::expression(dim);
    return expression != nullptr ? expression->weight : 1;
}

ONNXIO_API std::int64_t largest_number_in(const Dim& dim) noexcept {
    const Expression* expression = Parts::expression(dim);
    const std::int64_t number = Range::clamped(dim.number().value_or(0));
    return expression != nullptr ? expression->largest : (std::max)(number, -number);
}

inline void add_symbols(const Dim& dim, std::vector<String>& names) {
    if (dim.is_symbol()) {
        names.push_back(dim.symbol());
    } else if (const Expression* expression = Parts::expression(dim)) {
        add_symbols(expression->left, names);
        add_symbols(expression->right, names);
        for (const Term& term : expression->terms) {
            for (const Dim& atom : term.atoms) {
                add_symbols(atom, names);
            }
        }
    }
}

ONNXIO_API std::vector<String> symbols_in(const Dim& dim) {
    std::vector<String> names;
    add_symbols(dim, names);
    return names;
}

ONNXIO_API std::string formula_of(const Dim& dim) {
    return Printer(false).text(dim);
}

}  // namespace onnxio::detail::algebra

namespace onnxio::shapes {

ONNXIO_API Dim Dim::evaluate(const std::vector<Binding>& symbols) const {
    return detail::algebra::rewritten(*this, [&](const Dim& symbol) {
        for (const Binding& binding : symbols) {
            if (symbol.is_symbol() && binding.symbol == symbol.symbol()) {
                return binding.value;
            }
        }
        return symbol;
    });
}

ONNXIO_API std::string Dim::str() const {
    return is_known() && !detail::algebra::holds_nameless(*this) ? detail::algebra::Printer(true).text(*this)
                                                                 : "?";
}

ONNXIO_API bool Dim::proves(bool negative) const noexcept {
    if (expression_->range.low >= 0) {
        return !negative;
    }
    return detail::algebra::Prover().proves(negative ? -1 - *this : *this);
}

ONNXIO_API bool Dim::has_form_of(const Dim& other) const noexcept {
    return detail::algebra::compare(*this, other) == 0;
}

ONNXIO_API Dim Dim::plus(const Dim& other) const {
    if (is_number() && other.is_number()) {
        const std::optional<std::int64_t> sum = detail::checked_add(number_, other.number_);
        return sum ? Dim(*sum) : Dim();
    }
    if (*this == 0 || other == 0) {
        return is_number() ? other : *this;
    }
    return is_known() && other.is_known() ? detail::algebra::add(*this, other) : Dim();
}

ONNXIO_API Dim Dim::times(const Dim& other) const {
    if (is_number() && other.is_number()) {
        const std::optional<std::int64_t> product = detail::checked_multiply(number_, other.number_);
        return product ? Dim(*product) : Dim();
    }
    if (*this == 0 || other == 0) {
        return 0;
    }
    if (*this == 1 || other == 1) {
        return is_number() ? other : *this;
    }
    return is_known() && other.is_known() ? detail::algebra::multiply(*this, other) : Dim();
}

ONNXIO_API Dim Dim::over(const Dim& divisor) const {
    using detail::algebra::largest_number;
    using detail::algebra::largest_number_in;
    if (!is_known() || !divisor.is_known() || divisor == 0) {
        return {};
    }
    if (divisor == 1 || divisor == -1) {
        return *this * divisor;
    }
    if (is_number() && divisor.is_number()) {
        return detail::algebra::floor_divide(number_, divisor.number_);
    }
    if (largest_number_in(*this) > largest_number || largest_number_in(divisor) > largest_number) {
        return {};
    }
    if (!divisor.is_number()) {
        return detail::algebra::divide_by_expression(*this, divisor);
    }
    return divisor.is_negative() ? -*this / -divisor
                                 : detail::algebra::divide_by_number(*this, divisor.number_);
}

ONNXIO_API Dim minimum(const Dim& a, const Dim& b) {
    return detail::algebra::extreme(detail::algebra::Form::minimum, a, b);
}

ONNXIO_API Dim maximum(const Dim& a, const Dim& b) {
    return detail::algebra::extreme(detail::algebra::Form::maximum, a, b);
}

}  // namespace onnxio::shapes
