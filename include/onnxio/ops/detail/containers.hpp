#pragma once

#include <string_view>

#include "onnxio/ops/types.hpp"

// How containers are spelled, and how they nest.
namespace onnxio::detail::signatures {

/// What stands before the element type. Indexed by `ops::Container`.
inline constexpr std::string_view openings[] = {
    "",           "sparse_tensor(", "seq(",           "optional(",       "optional(seq(",
    "map(int64,", "map(string,",    "seq(map(int64,", "seq(map(string,",
};

/// A sequence, optional or map of `item`. It is unknown where no container nests that way.
inline ops::ValueType wrapped(ops::Container outer, ops::ValueType item) noexcept {
    using ops::Container;
    struct Nesting {
        Container outer;
        Container inner;
        Container both;
    };
    constexpr Nesting nestings[] = {
        {Container::optional, Container::sequence, Container::optional_sequence},
        {Container::sequence, Container::int64_map, Container::int64_map_sequence},
        {Container::sequence, Container::string_map, Container::string_map_sequence},
    };
    for (const Nesting& nesting : nestings) {
        if (nesting.outer == outer && nesting.inner == item.container) {
            return {item.element, nesting.both};
        }
    }
    return item.container == Container::tensor ? ops::ValueType{item.element, outer} : ops::ValueType();
}

}  // namespace onnxio::detail::signatures
