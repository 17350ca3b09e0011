#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

#include "onnxio/shapes/detail/algebra/bounds.hpp"

// Dividing known dims and rounding down.
namespace onnxio::detail::algebra {

inline Dim quotient_of(const Dim& a, const Dim& b) {
    const Range range = range_of(a).over(range_of(b));
    return range.low == range.high ? Dim(range.low) : atom_of(Form::quotient, a, b, range);
}

/// Divides terms whose coefficients are all smaller than the divisor, and whose constant is not negative.
inline Dim divide_remainder(Terms terms, std::int64_t divisor) {
    if (terms.empty() || terms[0].atoms.empty()) {
        return 0;
    }
    // (2*N+1)//4 is N//2.
    if (const std::int64_t common = common_divisor(terms, divisor); common > 1) {
        Dim reduced = 0;
        for (Term& term : terms) {
            term.coefficient /= common;
            reduced = term.coefficient != 0 ? reduced + sum_of({term}) : reduced;
        }
        return reduced / (divisor / common);
    }
    const Dim sum = sum_of(terms);
    if (terms[0].coefficient < 0) {
        return -((divisor - 1 - sum) / divisor);
    }
    for (const Term& term : terms) {
        if (term.coefficient != 1 || term.atoms.size() != 1) {
            continue;
        }
        const Dim& inner = term.atoms[0];
        const Dim rest = sum - inner;
        // (H//2+1)//2 is (H+2)//4.
        if (is_quotient_by_number(inner)) {
            return (left_of(inner) + rest * right_of(inner)) / (right_of(inner) * divisor);
        }
        // max(H//2,1)//2 is max(H//4,0).
        const bool is_extreme = form_of(inner) == Form::minimum || form_of(inner) == Form::maximum;
        if (is_extreme && right_of(inner).is_number() && rest.is_number()) {
            return extreme(form_of(inner), (left_of(inner) + rest) / divisor,
                           (right_of(inner) + rest) / divisor);
        }
    }
    return quotient_of(sum, divisor);
}

/// The divisor is above 1.
inline Dim divide_by_number(const Dim& a, std::int64_t divisor) {
    Terms whole;
    Terms remainder;
    for (const Term& term : terms_of(a)) {
        const std::int64_t times =
            term.atoms.empty() ? floor_divide(term.coefficient, divisor) : term.coefficient / divisor;
        if (times != 0) {
            whole.push_back({times, term.atoms});
        }
        if (term.coefficient != times * divisor) {
            remainder.push_back({term.coefficient - times * divisor, term.atoms});
        }
    }
    return sum_of(std::move(whole)) + divide_remainder(std::move(remainder), divisor);
}

/// Long division, which is unknown unless nothing remains.
inline Dim divide_exactly(Dim a, const Dim& b) {
    const Term leader = terms_of(b).front();
    Dim quotient = 0;
    while (a != 0 && a.is_known() && quotient.is_known()) {
        Term term = terms_of(a).front();
        for (const Dim& atom : leader.atoms) {
            if (!remove_atom(term, atom)) {
                return {};
            }
        }
        if (term.coefficient % leader.coefficient != 0) {
            return {};
        }
        term.coefficient /= leader.coefficient;
        const Dim part = sum_of({term});
        quotient = quotient + part;
        a = a - part * b;
    }
    return a == 0 ? quotient : Dim();
}

/// A divisor that is no number is taken not to be zero, since there is no result where it is.
inline Dim divide_by_expression(const Dim& a, const Dim& b) {
    const Terms terms = terms_of(b);
    const std::int64_t common = common_divisor(terms, constant_of(terms));
    const Dim exact = divide_exactly(a, b / common);
    return exact.is_known() ? exact / common : quotient_of(a, b);
}

/// Puts `(N+1)//2` for `N-N//2`, which is what halving leaves of a size that was padded to be even.
inline Dim with_halves_merged(const Dim& dim) {
    if (form_of(dim) != Form::sum) {
        return dim;
    }
    const Terms& terms = Parts::expression(dim)->terms;
    for (const Term& term : terms) {
        if (term.coefficient > 0 || term.atoms.size() != 1 || !is_quotient_by_number(term.atoms[0])) {
            continue;
        }
        const Dim& half = term.atoms[0];
        const Dim whole = left_of(half) * 2 / right_of(half);
        Dim merged = dim + (whole - half - (whole + 1) / 2) * term.coefficient;
        if (merged.is_known() && terms_of(merged).size() < terms.size()) {
            return merged;
        }
    }
    return dim;
}

}  // namespace onnxio::detail::algebra
