#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "onnxio/core/detail/fields.hpp"

namespace onnxio::detail {

/// The measures of a message that `Limits` speaks of.
struct Footprint {
    std::uint64_t memory = 0;  ///< Of a copy, which shares strings and bytes.
    std::uint64_t stored = 0;  ///< Roughly its size in a file.
    std::size_t depth = 0;     ///< Levels of messages below it.

    /// What one more copy costs, now and once it is saved.
    std::uint64_t cost() const noexcept { return memory + stored; }
};

template <Message T>
Footprint footprint_of(const T& message) {
    constexpr std::uint64_t framing = 2;
    Footprint total{.memory = sizeof(T), .stored = framing};
    for_each_field<T>([&]<class F>(F) {
        using Value = typename F::Value;
        if constexpr (F::is_message) {
            for (const Value& value : F::values(message)) {
                const Footprint inner = footprint_of(value);
                total.memory += inner.memory;
                total.stored += inner.stored;
                total.depth = (std::max)(total.depth, inner.depth + 1);
            }
        } else {
            const std::uint64_t count = F::values(message).size();
            total.memory += F::is_list ? count * sizeof(Value) : 0;
            total.stored += count * framing;
            if constexpr (!Scalar<Value>) {
                for (const Value& value : F::values(message)) {
                    total.stored += value.size();
                }
            }
        }
    });
    return total;
}

}  // namespace onnxio::detail
