#pragma once

#include <algorithm>
#include <cstdint>

#include "onnxio/graph/detail/integers.hpp"

namespace onnxio::detail::algebra {

/// Rounds down. The divisor is not 0, and the result fits.
constexpr std::int64_t floor_divide(std::int64_t a, std::int64_t b) noexcept {
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

/// Bounds on an integer.
struct Range {
    /// As a high bound, and negated as a low one, it stands for no bound at all.
    static constexpr std::int64_t endless = std::int64_t{1} << 61U;

    std::int64_t low = -endless;
    std::int64_t high = endless;

    static constexpr std::int64_t clamped(std::int64_t bound) noexcept {
        return std::clamp(bound, -endless, endless);
    }

    static constexpr Range of(std::int64_t number) noexcept { return {clamped(number), clamped(number)}; }

    Range plus(const Range& other) const noexcept {
        return {low == -endless || other.low == -endless ? -endless : clamped(low + other.low),
                high == endless || other.high == endless ? endless : clamped(high + other.high)};
    }

    Range times(const Range& other) const noexcept {
        Range product{endless, -endless};
        for (const std::int64_t a : {low, high}) {
            for (const std::int64_t b : {other.low, other.high}) {
                const std::int64_t beyond = (a < 0) == (b < 0) ? endless : -endless;
                const std::int64_t corner = clamped(checked_multiply(a, b).value_or(beyond));
                product = {(std::min)(product.low, corner), (std::max)(product.high, corner)};
            }
        }
        return product;
    }

    /// Rounded down.
    Range over(const Range& divisor) const noexcept {
        if (divisor.low == divisor.high && divisor.low > 0) {
            return {low == -endless ? low : floor_divide(low, divisor.low),
                    high == endless ? high : floor_divide(high, divisor.low)};
        }
        return low >= 0 && divisor.low >= 0 ? Range{0, high} : Range();
    }
};

}  // namespace onnxio::detail::algebra
