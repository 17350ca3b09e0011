#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/text.hpp"
#include "onnxio/core/string.hpp"
#include "onnxio/graph/detail/integers.hpp"

namespace onnxio::detail::inference {
struct Nameless;
}  // namespace onnxio::detail::inference

namespace onnxio::shapes {

/// A size or another integer: a number, a term such as `2*N+1` in one symbol, or unknown.
/// Arithmetic never fails: what overflows, divides by zero or is no such term is unknown.
class Dim {
public:
    Dim() = default;

    template <std::integral T>
    Dim(T number) noexcept {
        if (std::cmp_less_equal(+number, detail::max_of<std::int64_t>)) {
            offset_ = static_cast<std::int64_t>(number);
            factor_ = 0;
        }
    }

    /// Symbols stand for sizes, so they are never negative.
    explicit Dim(String symbol) noexcept : symbol_(std::move(symbol)) {}

    bool is_known() const noexcept { return is_number() || serial_ != 0 || !symbol_.empty(); }
    bool is_number() const noexcept { return factor_ == 0; }
    /// Whether this is a named symbol, with no factor or offset.
    bool is_symbol() const noexcept { return factor_ == 1 && offset_ == 0 && !symbol_.empty(); }
    bool is_nonnegative() const noexcept { return is_known() && factor_ >= 0 && offset_ >= 0; }
    bool is_negative() const noexcept { return factor_ <= 0 && offset_ < 0; }

    std::optional<std::int64_t> number() const noexcept {
        return is_number() ? std::optional(offset_) : std::nullopt;
    }
    const String& symbol() const noexcept { return symbol_; }

    /// "3", "N", "2*N+1" or "?".
    std::string str() const {
        if (symbol_.empty()) {
            return is_number() ? std::to_string(offset_) : "?";
        }
        constexpr std::size_t longest = 64;
        return detail::concat(factor_ == 1 ? "" : detail::concat(factor_, '*'),
                              detail::printable(symbol_.view().substr(0, longest)), offset_ > 0 ? "+" : "",
                              offset_ == 0 ? "" : std::to_string(offset_));
    }

    /// Compares what is known, so two unknowns are equal. `a - b == 0` proves that two sizes are.
    friend bool operator==(const Dim& a, const Dim& b) noexcept {
        return a.factor_ == b.factor_ && a.offset_ == b.offset_ && a.has_symbol_of(b);
    }

    friend Dim operator+(const Dim& a, const Dim& b) {
        if (!a.is_known() || !b.is_known() || !(a.is_number() || b.is_number() || a.has_symbol_of(b))) {
            return {};
        }
        const Dim& other = a.is_number() ? b : a;
        return other.term(detail::checked_add(a.factor_, b.factor_),
                          detail::checked_add(a.offset_, b.offset_));
    }

    friend Dim operator*(const Dim& a, const Dim& b) {
        if (a == 0 || b == 0) {
            return 0;
        }
        if (!a.is_number() && !b.is_number()) {
            return {};
        }
        const Dim& other = a.is_number() ? b : a;
        const std::int64_t scale = a.is_number() ? a.offset_ : b.offset_;
        return other.term(detail::checked_multiply(other.factor_, scale),
                          detail::checked_multiply(other.offset_, scale));
    }

    friend Dim operator-(const Dim& a) { return a * -1; }
    friend Dim operator-(const Dim& a, const Dim& b) { return a + -b; }

    /// Rounds down.
    friend Dim operator/(const Dim& a, const Dim& b) {
        if (!b.is_number()) {
            const bool cancels = b.is_known() && a.has_symbol_of(b);
            const Dim ratio = cancels ? Dim(std::int64_t{a.factor_} / b.factor_) : Dim();
            return ratio * b == a ? ratio : Dim();
        }
        if (b.offset_ == -1) {
            return -a;
        }
        if (b.offset_ == 0 || a.factor_ % b.offset_ != 0) {
            return {};
        }
        const bool rounded_up = a.offset_ % b.offset_ != 0 && (a.offset_ < 0) != (b.offset_ < 0);
        return a.term(a.factor_ / b.offset_, a.offset_ / b.offset_ - (rounded_up ? 1 : 0));
    }

private:
    friend struct detail::inference::Nameless;

    bool has_symbol_of(const Dim& other) const noexcept {
        return serial_ == other.serial_ && symbol_ == other.symbol_;
    }

    /// Another term in the same symbol.
    Dim term(std::optional<std::int64_t> factor, std::optional<std::int64_t> offset) const {
        if (!is_known() || !factor || !offset || *factor != static_cast<std::int32_t>(*factor)) {
            return {};
        }
        Dim result = *factor == 0 ? Dim() : *this;
        result.factor_ = static_cast<std::int32_t>(*factor);
        result.offset_ = *offset;
        return result;
    }

    String symbol_;
    std::int64_t offset_ = 0;
    std::int32_t factor_ = 1;
    std::uint32_t serial_ = 0;
};

/// Divides and rounds up.
inline Dim divide_up(const Dim& a, const Dim& b) {
    return -(-a / b);
}

}  // namespace onnxio::shapes
