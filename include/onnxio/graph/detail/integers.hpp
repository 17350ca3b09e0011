#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/core/detail/bits.hpp"

// The arithmetic on sizes and indices that shape inference and constant folding must agree on.
namespace onnxio::detail {

/// Nothing where the sum overflows.
inline std::optional<std::int64_t> checked_add(std::int64_t a, std::int64_t b) noexcept {
    constexpr std::int64_t most = max_of<std::int64_t>;
    const bool fits = b >= 0 ? a <= most - b : a >= -most - 1 - b;
    return fits ? std::optional(a + b) : std::nullopt;
}

/// Nothing where the product's magnitude overflows, unless a factor is 1.
inline std::optional<std::int64_t> checked_multiply(std::int64_t a, std::int64_t b) noexcept {
    const auto magnitude = [](std::int64_t number) {
        const auto bits = static_cast<std::uint64_t>(number);
        return number < 0 ? ~bits + 1 : bits;
    };
    const std::uint64_t product = saturating_multiply(magnitude(a), magnitude(b));
    const bool fits = a == 1 || b == 1 || std::cmp_less_equal(product, max_of<std::int64_t>);
    return fits ? std::optional(a * b) : std::nullopt;
}

/// What `Transpose` does without `perm`.
inline std::vector<std::int64_t> reversed_axes(std::size_t rank) {
    std::vector<std::int64_t> order;
    while (rank > 0) {
        order.push_back(static_cast<std::int64_t>(--rank));
    }
    return order;
}

/// Exporters spell "to the end" with the largest integer of either width. Going backwards, ONNX Runtime
/// takes that for the front, and the specification for an empty slice.
inline constexpr std::int64_t endless_slice = max_of<std::int32_t>;

/// The elements that a slice takes along one axis.
struct SliceRun {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::int64_t step = 1;
};

/// Negative bounds count from the end, and all are clamped. A step of zero takes nothing.
inline SliceRun slice_run(std::int64_t start, std::int64_t end, std::int64_t step,
                          std::int64_t size) noexcept {
    if (size <= 0 || step == 0) {
        return {};
    }
    const bool forward = step > 0;
    const std::int64_t highest = forward ? size : size - 1;
    start = std::clamp<std::int64_t>(start < 0 ? start + size : start, 0, highest);
    end = std::clamp<std::int64_t>(end < 0 ? end + size : end, forward ? 0 : -1, highest);
    step = std::clamp(step, -size, size);
    const std::int64_t distance = forward ? end - start : start - end;
    return distance <= 0 ? SliceRun() : SliceRun{start, (distance - 1) / (forward ? step : -step) + 1, step};
}

}  // namespace onnxio::detail
