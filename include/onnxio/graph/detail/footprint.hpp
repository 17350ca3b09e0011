#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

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

inline constexpr std::uint64_t field_framing = 2;

template <Message T>
Footprint footprint_of(const T& message);

template <class Value>
void add_value(Footprint& total, const Value& value) {
    if constexpr (Message<Value>) {
        const Footprint inner = footprint_of(value);
        total.memory += inner.memory;
        total.stored += inner.stored;
        total.depth = (std::max)(total.depth, inner.depth + 1);
    } else if constexpr (Scalar<Value>) {
        total.stored += field_framing;
    } else {
        total.stored += field_framing + value.size();
    }
}

template <class Kind>
void add_member(Footprint& total, const typename Kind::Member& held) {
    if constexpr (Kind::is_list) {
        total.memory += Kind::is_message ? 0 : held.size() * sizeof(typename Kind::Value);
        for (const typename Kind::Value& value : held) {
            add_value(total, value);
        }
    } else if (Kind::is_set(held)) {
        add_value(total, Kind::set_value_in(held));
    }
}

template <class T, std::size_t... Indices>
void add_members(Footprint& total, const T& message, std::index_sequence<Indices...> /*all*/) {
    (add_member<KindOf<T, Indices>>(total, message.*row_of<T, Indices>.member), ...);
}

template <Message T>
Footprint footprint_of(const T& message) {
    Footprint total{.memory = sizeof(T), .stored = field_framing};
    add_members(total, message, FieldIndices<T>());
    return total;
}

}  // namespace onnxio::detail
