#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/string.hpp"

namespace onnxio::detail::algebra {
struct Expression;
struct Parts;
}  // namespace onnxio::detail::algebra

namespace onnxio::shapes {

struct Binding;

/// A size or another integer: a number, a symbol, an expression such as `N*((H+1)//2)`, or unknown.
/// Arithmetic never fails: what overflows, divides by zero or grows too long is unknown.
class Dim {
public:
    Dim() = default;

    template <std::integral T>
    Dim(T number) noexcept {
        if (std::cmp_less_equal(+number, detail::max_of<std::int64_t>)) {
            number_ = static_cast<std::int64_t>(number);
            kind_ = Kind::number;
        }
    }

    /// Symbols stand for sizes, so they are never negative.
    explicit Dim(String symbol) noexcept
        : symbol_(std::move(symbol)), kind_(symbol_.empty() ? Kind::unknown : Kind::symbol) {}

    bool is_known() const noexcept { return kind_ != Kind::unknown; }
    bool is_number() const noexcept { return kind_ == Kind::number; }
    /// Whether this is a named symbol and nothing more.
    bool is_symbol() const noexcept { return kind_ == Kind::symbol; }
    /// Whether it is proved to be zero or more, whatever its symbols stand for.
    bool is_nonnegative() const noexcept { return expression_ ? proves(false) : is_known() && number_ >= 0; }
    /// Whether it is proved to be below zero.
    bool is_negative() const noexcept { return expression_ ? proves(true) : number_ < 0; }

    std::optional<std::int64_t> number() const noexcept {
        return is_number() ? std::optional(number_) : std::nullopt;
    }
    /// The name of a symbol, or of the one symbol in a term such as `2*N+1`. Otherwise it is empty.
    const String& symbol() const noexcept { return symbol_; }

    /// The same with the given symbols replaced, which is a number once they are all numbers.
    [[nodiscard]] ONNXIO_API Dim evaluate(const std::vector<Binding>& symbols) const;

    /// "3", "N", "(H+1)//2" or "?".
    ONNXIO_API std::string str() const;

    /// Compares what is known, so two unknowns are equal. `a - b == 0` proves that two sizes are.
    friend bool operator==(const Dim& a, const Dim& b) noexcept {
        if (a.kind_ != b.kind_ || a.is_number()) {
            return a.kind_ == b.kind_ && a.number_ == b.number_;
        }
        return a.expression_ ? a.has_form_of(b) : a.serial_ == b.serial_ && a.symbol_ == b.symbol_;
    }

    friend Dim operator+(const Dim& a, const Dim& b) { return a.plus(b); }
    friend Dim operator*(const Dim& a, const Dim& b) { return a.times(b); }
    friend Dim operator-(const Dim& a) { return a * -1; }
    friend Dim operator-(const Dim& a, const Dim& b) { return a + -b; }
    /// Rounds down.
    friend Dim operator/(const Dim& a, const Dim& b) { return a.over(b); }
    /// What `/` leaves, which has the sign of `b`.
    friend Dim operator%(const Dim& a, const Dim& b) { return a - a / b * b; }

private:
    friend struct detail::algebra::Parts;

    enum class Kind : std::uint8_t { unknown, number, symbol, nameless, expression };

    ONNXIO_API bool proves(bool negative) const noexcept;
    ONNXIO_API bool has_form_of(const Dim& other) const noexcept;
    ONNXIO_API Dim plus(const Dim& other) const;
    ONNXIO_API Dim times(const Dim& other) const;
    ONNXIO_API Dim over(const Dim& divisor) const;

    String symbol_;
    std::shared_ptr<const detail::algebra::Expression> expression_;
    std::int64_t number_ = 0;  ///< Of a symbol, the least that it is known to be.
    std::uint32_t serial_ = 0;
    Kind kind_ = Kind::unknown;
};

/// What a symbol stands for.
struct Binding {
    String symbol{};
    Dim value{};
};

/// Divides and rounds up.
inline Dim divide_up(const Dim& a, const Dim& b) {
    return -(-a / b);
}

ONNXIO_API Dim minimum(const Dim& a, const Dim& b);
ONNXIO_API Dim maximum(const Dim& a, const Dim& b);

}  // namespace onnxio::shapes
