#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/tensor/detail/messages.hpp"

namespace onnxio {

/// The product of `dims`. Negative dims and absurd products are errors.
inline Result<std::uint64_t> try_element_count(std::span<const std::int64_t> dims) {
    std::uint64_t count = 1;
    for (const std::int64_t dim : dims) {
        if (dim < 0) {
            return Error(ErrorKind::invalid_model,
                         detail::concat("dims ", detail::dims_text(dims), " include a negative size"));
        }
        count = detail::saturating_multiply(count, static_cast<std::uint64_t>(dim));
    }
    if (count > detail::most_elements) {
        return Error(ErrorKind::invalid_model,
                     detail::concat("dims ", detail::dims_text(dims), " describe too many elements"));
    }
    return count;
}

inline std::uint64_t element_count(std::span<const std::int64_t> dims) {
    return try_element_count(dims).value();
}

// The same for dims in braces.

inline Result<std::uint64_t> try_element_count(std::initializer_list<std::int64_t> dims) {
    return try_element_count(std::span(dims.begin(), dims.size()));
}

inline std::uint64_t element_count(std::initializer_list<std::int64_t> dims) {
    return try_element_count(dims).value();
}

}  // namespace onnxio
