#pragma once

#include <cstdint>
#include <utility>

#include "onnxio/shapes/detail/algebra/sums.hpp"

// Proving that one dim is at least another, and what follows from that: minima, maxima and broadcasts.
namespace onnxio::detail::algebra {

/// Proves that a dim is not negative, by replacing one atom after another with what bounds it.
class Prover {
public:
    bool proves(const Dim& dim) {
        const Range range = range_of(dim);
        if (range.low >= 0 || range.high < 0 || Parts::expression(dim) == nullptr || --steps_ < 0) {
            return range.low >= 0;
        }
        const Dim atom = next_atom(dim);
        if (!atom.is_known()) {
            return false;
        }
        const auto [factor, rest] = factor_out(dim, atom);
        const bool rises = range_of(factor).low >= 0;
        const bool falls = range_of(factor).high <= 0;
        const Dim& left = left_of(atom);
        const Dim& right = right_of(atom);
        if (form_of(atom) == Form::quotient) {
            // An integer that is above -1 is not negative, so `right - 1` is to spare.
            const Dim multiple = rises ? left - right + 1 : left;
            return (rises || falls) && proves(factor * multiple + rest * right + right - 1);
        }
        if (form_of(atom) == (rises ? Form::maximum : Form::minimum) && (rises || falls)) {
            return proves(factor * left + rest) || proves(factor * right + rest);
        }
        return proves(factor * left + rest) && proves(factor * right + rest);
    }

private:
    /// Atoms that need both operands to hold go first, so that each case can pick its own operand of the
    /// others. Then the heaviest, which may have the lighter ones inside.
    static Dim next_atom(const Dim& dim) {
        Dim best;
        std::size_t best_rank = 0;
        for (const Term& term : terms_of(dim)) {
            for (const Dim& atom : term.atoms) {
                const Form form = form_of(atom);
                const bool is_choice =
                    form == Form::minimum || form == Form::maximum || form == Form::broadcast;
                const bool needs_both =
                    is_choice && form != (term.coefficient > 0 ? Form::maximum : Form::minimum);
                const std::size_t rank = weight_of(atom) + (needs_both ? heaviest : 0);
                if ((is_choice || is_quotient_by_number(atom)) && rank > best_rank) {
                    best = atom;
                    best_rank = rank;
                }
            }
        }
        return best;
    }

    int steps_ = 16;
};

inline bool is_at_least(const Dim& a, const Dim& b) {
    return a.is_number() && b.is_number() ? a.number() >= b.number() : (a - b).is_nonnegative();
}

/// Whether a minimum or a maximum of the two is sure to be `a`.
inline bool wins(Form form, const Dim& a, const Dim& b) {
    return form == Form::maximum ? is_at_least(a, b) : is_at_least(b, a);
}

/// `a` without the operand that `b` beats, where `a` adds to an atom of this form: under a maximum with 0,
/// `max(N-1,0)-1` is as good as `N-2`.
inline Dim contender(Form form, const Dim& a, const Dim& b) {
    for (const Term& term : terms_of(a)) {
        if (term.coefficient == 1 && term.atoms.size() == 1 && form_of(term.atoms[0]) == form) {
            const Dim rest = a - term.atoms[0];
            Dim left = left_of(term.atoms[0]) + rest;
            Dim right = right_of(term.atoms[0]) + rest;
            if (wins(form, b, right) && left.is_known()) {
                return left;
            }
            if (wins(form, b, left) && right.is_known()) {
                return right;
            }
        }
    }
    return a;
}

/// An atom whose operands may change places.
inline Dim choice_of(Form form, const Dim& a, const Dim& b, const Range& range) {
    return compare(a, b) < 0 ? atom_of(form, a, b, range) : atom_of(form, b, a, range);
}

inline Dim extreme(Form form, const Dim& a, const Dim& b) {
    if (!a.is_known() || !b.is_known()) {
        return {};
    }
    if (wins(form, a, b)) {
        return a;
    }
    if (wins(form, b, a)) {
        return b;
    }
    const Dim left = contender(form, a, b);
    const Dim right = contender(form, b, left);
    const Range x = range_of(left);
    const Range y = range_of(right);
    return choice_of(form, left, right,
                     form == Form::maximum ? Range{(std::max)(x.low, y.low), (std::max)(x.high, y.high)}
                                           : Range{(std::min)(x.low, y.low), (std::min)(x.high, y.high)});
}

inline bool is_never_one(const Dim& size) {
    const Terms terms = terms_of(size);
    const std::int64_t step = common_divisor(terms);
    return is_at_least(size, 2) || (step > 1 && (constant_of(terms) - 1) % step != 0);
}

/// Whether `a` is never stretched to `b`, because it is never 1, or `b` is 1 whenever it is.
inline bool never_stretches(const Dim& a, const Dim& b) {
    if (form_of(a) == Form::broadcast && (left_of(a) == b || right_of(a) == b)) {
        return true;
    }
    return is_never_one(a) || (is_at_least(a, b) && is_at_least(b, shapes::minimum(a, 1)));
}

inline Dim broadcast_symbols(const Dim& a, const Dim& b) {
    if (never_stretches(a, b)) {
        return weight_of(b) < weight_of(a) && never_stretches(b, a) ? b : a;
    }
    if (never_stretches(b, a)) {
        return b;
    }
    const Range x = range_of(a);
    const Range y = range_of(b);
    const std::int64_t low = x.low > 0 && y.low > 0 ? 1 : 0;
    return choice_of(Form::broadcast, a, b, {low, (std::max)(x.high, y.high)});
}

}  // namespace onnxio::detail::algebra
