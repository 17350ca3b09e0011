#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "onnxio/core/detail/text.hpp"
#include "onnxio/shapes/detail/algebra/sums.hpp"

namespace onnxio::detail::algebra {

/// Writes a dim whose symbols all have names, in Python's syntax.
class Printer {
public:
    /// A message has its names shortened and made printable.
    explicit Printer(bool is_message) noexcept : is_message_(is_message) {}

    std::string text(const Dim& dim) const {
        switch (form_of(dim)) {
            case Form::number:
                return std::to_string(*dim.number());
            case Form::symbol:
                return is_message_ ? printable(dim.symbol().view().substr(0, longest_name))
                                   : dim.symbol().str();
            case Form::sum:
                return sum(terms_of(with_remainder(dim)));
            case Form::quotient:
                return concat(operand(left_of(dim)), "//", operand(right_of(dim)));
            case Form::remainder:
                return concat(operand(left_of(dim)), '%', operand(right_of(dim)));
            default:
                return choice(dim);
        }
    }

private:
    static constexpr std::size_t longest_name = 64;

    /// Puts `N%4` for `N-4*(N//4)`.
    static Dim with_remainder(const Dim& sum) {
        for (const Term& term : terms_of(sum)) {
            if (term.atoms.size() != 1 || !is_quotient_by_number(term.atoms[0])) {
                continue;
            }
            const Dim& left = left_of(term.atoms[0]);
            const Dim& right = right_of(term.atoms[0]);
            const Dim difference = atom_of(Form::remainder, left, right, {}) - left + right * term.atoms[0];
            Dim shorter = sum + difference * (-term.coefficient / right);
            if (shorter.is_known() && terms_of(shorter).size() < terms_of(sum).size()) {
                return shorter;
            }
        }
        return sum;
    }

    std::string operand(const Dim& dim) const {
        const Form form = form_of(dim);
        const bool is_bare = form == Form::symbol || form == Form::minimum || form == Form::maximum ||
                             (form == Form::number && !dim.is_negative());
        return is_bare ? text(dim) : concat('(', text(dim), ')');
    }

    /// A broadcast is the larger size, unless one is 0.
    std::string choice(const Dim& atom) const {
        const std::string both = concat(text(left_of(atom)), ',', text(right_of(atom)));
        const bool may_be_zero = form_of(atom) == Form::broadcast && range_of(atom).low == 0;
        return concat(form_of(atom) == Form::minimum ? "min(" : "max(", both, ')',
                      may_be_zero ? concat("*min(", both, ",1)") : "");
    }

    std::string sum(const Terms& terms) const {
        std::string added;
        std::string taken;
        for (const Term& term : terms) {
            const std::int64_t magnitude = term.coefficient < 0 ? -term.coefficient : term.coefficient;
            std::string product = magnitude != 1 || term.atoms.empty() ? std::to_string(magnitude) : "";
            for (const Dim& atom : term.atoms) {
                const bool is_alone = term.coefficient == 1 && term.atoms.size() == 1;
                product += concat(product.empty() ? "" : "*", is_alone ? text(atom) : operand(atom));
            }
            if (term.coefficient < 0) {
                taken += '-' + product;
            } else {
                added += added.empty() ? product : '+' + product;
            }
        }
        return added + taken;
    }

    bool is_message_;
};

}  // namespace onnxio::detail::algebra
