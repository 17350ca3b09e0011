#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/algebra/expression.hpp"

// Adding and multiplying known dims, and taking sums apart.
namespace onnxio::detail::algebra {

/// Puts a term in its place. It is false where a coefficient overflows.
inline bool add_term(Terms& terms, Term term) {
    auto place = terms.begin();
    while (place != terms.end() && compare_atoms(place->atoms, term.atoms) < 0) {
        ++place;
    }
    if (place == terms.end() || compare_atoms(place->atoms, term.atoms) != 0) {
        terms.insert(place, std::move(term));
        return true;
    }
    const std::optional<std::int64_t> total = checked_add(place->coefficient, term.coefficient);
    place->coefficient = total.value_or(0);
    if (place->coefficient == 0) {
        terms.erase(place);
    }
    return total.has_value();
}

inline Dim add(const Dim& a, const Dim& b) {
    Terms terms = terms_of(a);
    for (Term& term : terms_of(b)) {
        if (!add_term(terms, std::move(term))) {
            return {};
        }
    }
    return sum_of(std::move(terms));
}

inline std::vector<Dim> merged(std::vector<Dim> atoms, const std::vector<Dim>& more) {
    for (const Dim& atom : more) {
        auto place = atoms.begin();
        while (place != atoms.end() && compare(*place, atom) < 0) {
            ++place;
        }
        atoms.insert(place, atom);
    }
    return atoms;
}

inline Dim multiply(const Dim& a, const Dim& b) {
    const Terms left = terms_of(a);
    const Terms right = terms_of(b);
    if (left.size() * right.size() > heaviest / 2) {
        return {};
    }
    Terms terms;
    for (const Term& x : left) {
        for (const Term& y : right) {
            const std::optional<std::int64_t> coefficient = checked_multiply(x.coefficient, y.coefficient);
            if (!coefficient || !add_term(terms, {*coefficient, merged(x.atoms, y.atoms)})) {
                return {};
            }
        }
    }
    return sum_of(std::move(terms));
}

/// Takes one occurrence of an atom out of a term, if it is there.
inline bool remove_atom(Term& term, const Dim& atom) {
    for (auto place = term.atoms.begin(); place != term.atoms.end(); ++place) {
        if (*place == atom) {
            term.atoms.erase(place);
            return true;
        }
    }
    return false;
}

/// A sum as `factor * atom + rest`.
struct Factored {
    Dim factor;
    Dim rest;
};

inline Factored factor_out(const Dim& dim, const Dim& atom) {
    Terms factor;
    Terms rest;
    for (Term& term : terms_of(dim)) {
        Terms& part = remove_atom(term, atom) ? factor : rest;
        part.push_back(std::move(term));
    }
    return {sum_of(std::move(factor)), sum_of(std::move(rest))};
}

/// The greatest divisor of `start` that also divides the coefficient of every term with an atom.
inline std::int64_t common_divisor(const Terms& terms, std::int64_t start = 0) noexcept {
    for (const Term& term : terms) {
        start = term.atoms.empty() ? start : std::gcd(start, term.coefficient);
    }
    return start;
}

}  // namespace onnxio::detail::algebra
