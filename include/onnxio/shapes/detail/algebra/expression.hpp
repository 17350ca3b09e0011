#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/algebra.hpp"
#include "onnxio/shapes/detail/algebra/range.hpp"

// The normal form of a `Dim`: a sum of terms, each a number times some atoms. An atom is a symbol, or
// an operation on two dims that does not multiply out. Terms and atoms are sorted, and like terms merged.
namespace onnxio::detail::algebra {

/// What is heavier, or holds a larger number, is unknown. This bounds the work of every operation.
inline constexpr std::size_t heaviest = 96;
inline constexpr std::int64_t largest_number = std::int64_t{1} << 40U;

/// A remainder is made only to be printed. Elsewhere it is `a - b*(a//b)`, whose terms can cancel.
enum class Form : std::uint8_t {
    unknown,
    number,
    symbol,
    sum,
    quotient,
    remainder,
    minimum,
    maximum,
    broadcast
};

struct Term {
    std::int64_t coefficient = 0;
    std::vector<Dim> atoms{};
};

using Terms = std::vector<Term>;

struct Expression {
    Form form{};
    Terms terms{};  ///< Of a sum. The others have `left` and `right`.
    Dim left{};
    Dim right{};
    Range range{};
    std::size_t weight = 0;
    std::int64_t largest = 0;
    bool has_nameless = false;

    void count(const Dim& part) noexcept {
        weight += weight_of(part);
        largest = (std::max)(largest, largest_number_in(part));
        has_nameless = has_nameless || holds_nameless(part);
    }
};

/// The private side of a `Dim`.
struct Parts {
    static const Expression* expression(const Dim& dim) noexcept { return dim.expression_.get(); }
    static std::uint32_t serial(const Dim& dim) noexcept { return dim.serial_; }
    static std::int64_t least(const Dim& symbol) noexcept { return symbol.number_; }

    static Dim with_least(Dim symbol, std::int64_t least) noexcept {
        symbol.number_ = least;
        return symbol;
    }

    static Dim nameless(std::uint32_t serial) noexcept {
        Dim dim;
        dim.kind_ = Dim::Kind::nameless;
        dim.serial_ = serial;
        return dim;
    }

    static Dim hold(Expression expression, String symbol = {}) {
        Dim dim;
        if (expression.weight <= heaviest && expression.largest <= largest_number) {
            dim.kind_ = Dim::Kind::expression;
            dim.symbol_ = std::move(symbol);
            dim.expression_ = std::make_shared<const Expression>(std::move(expression));
        }
        return dim;
    }
};

inline Form form_of(const Dim& dim) noexcept {
    if (const Expression* expression = Parts::expression(dim)) {
        return expression->form;
    }
    if (dim.is_number()) {
        return Form::number;
    }
    return dim.is_known() ? Form::symbol : Form::unknown;
}

/// The operands of an atom that is no symbol.
inline const Dim& left_of(const Dim& atom) noexcept {
    return Parts::expression(atom)->left;
}
inline const Dim& right_of(const Dim& atom) noexcept {
    return Parts::expression(atom)->right;
}

inline bool is_quotient_by_number(const Dim& dim) noexcept {
    return form_of(dim) == Form::quotient && right_of(dim).is_number();
}

inline Range range_of(const Dim& dim) noexcept {
    switch (form_of(dim)) {
        case Form::unknown:
            return {};
        case Form::number:
            return Range::of(*dim.number());
        case Form::symbol:
            return {Parts::least(dim)};
        default:
            return Parts::expression(dim)->range;
    }
}

inline int compare_numbers(std::int64_t a, std::int64_t b) noexcept {
    return (a > b ? 1 : 0) - (a < b ? 1 : 0);
}

inline int compare(const Dim& a, const Dim& b) noexcept;

/// Longer products come first. Multiplying two by the same atom keeps their order, as long division needs.
inline int compare_atoms(const std::vector<Dim>& a, const std::vector<Dim>& b) noexcept {
    if (a.size() != b.size()) {
        return a.size() > b.size() ? -1 : 1;
    }
    int order = 0;
    for (std::size_t i = 0; i < a.size() && order == 0; ++i) {
        order = compare(a[i], b[i]);
    }
    return order;
}

inline int compare_expressions(const Expression& a, const Expression& b) noexcept {
    if (a.terms.size() != b.terms.size()) {
        return a.terms.size() < b.terms.size() ? -1 : 1;
    }
    int order = compare(a.left, b.left);
    for (std::size_t i = 0; i < a.terms.size() && order == 0; ++i) {
        order = compare_atoms(a.terms[i].atoms, b.terms[i].atoms);
        order = order != 0 ? order : compare_numbers(a.terms[i].coefficient, b.terms[i].coefficient);
    }
    return order != 0 ? order : compare(a.right, b.right);
}

/// A total order, with numbers last. It is 0 for equal forms.
inline int compare(const Dim& a, const Dim& b) noexcept {
    if (a.is_number() || b.is_number()) {
        return a.is_number() == b.is_number() ? compare_numbers(*a.number(), *b.number())
                                              : (a.is_number() ? 1 : -1);
    }
    if (form_of(a) != form_of(b)) {
        return form_of(a) < form_of(b) ? -1 : 1;
    }
    const Expression* left = Parts::expression(a);
    const Expression* right = Parts::expression(b);
    if (left != right) {
        return compare_expressions(*left, *right);
    }
    const int order = compare_numbers(Parts::serial(a), Parts::serial(b));
    return order != 0 ? order : a.symbol().compare(b.symbol());
}

/// The terms of a known dim. Zero has none.
inline Terms terms_of(const Dim& dim) {
    if (form_of(dim) == Form::sum) {
        return Parts::expression(dim)->terms;
    }
    Terms terms;
    if (dim != 0) {
        terms.push_back(dim.is_number() ? Term{*dim.number()} : Term{1, {dim}});
    }
    return terms;
}

/// The number that a sum adds to its other terms.
inline std::int64_t constant_of(const Terms& terms) noexcept {
    return !terms.empty() && terms.back().atoms.empty() ? terms.back().coefficient : 0;
}

/// The sum of terms that are sorted and merged, and none of which is zero.
inline Dim sum_of(Terms terms) {
    if (terms.empty() || terms[0].atoms.empty()) {
        return constant_of(terms);
    }
    if (terms.size() == 1 && terms[0].coefficient == 1 && terms[0].atoms.size() == 1) {
        return terms[0].atoms[0];
    }
    Expression sum{.form = Form::sum, .range = Range::of(0)};
    for (const Term& term : terms) {
        Range range = Range::of(term.coefficient);
        sum.count(term.coefficient);
        for (const Dim& atom : term.atoms) {
            range = range.times(range_of(atom));
            sum.count(atom);
        }
        sum.range = sum.range.plus(range);
    }
    const bool is_linear = terms[0].atoms.size() == 1 && (terms.size() == 1 || terms[1].atoms.empty());
    String symbol = is_linear ? terms[0].atoms[0].symbol() : String();
    sum.terms = std::move(terms);
    return Parts::hold(std::move(sum), std::move(symbol));
}

/// An operation that cannot be simplified.
inline Dim atom_of(Form form, const Dim& left, const Dim& right, const Range& range) {
    Expression atom{.form = form, .left = left, .right = right, .range = range, .weight = 1};
    atom.count(left);
    atom.count(right);
    atom.weight *= form == Form::broadcast ? 2 : 1;  // Its formula names each operand twice.
    return left.is_known() && right.is_known() ? Parts::hold(std::move(atom)) : Dim();
}

}  // namespace onnxio::detail::algebra
