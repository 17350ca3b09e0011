#pragma once

#include <iterator>
#include <type_traits>

#include "onnxio/core/string.hpp"

namespace onnxio {

/// Anything that a loop can take strings from, such as a `std::vector<std::string>`, a set or a view.
template <class Range>
concept StringRange = requires(Range& range) {
    std::end(range);
    requires StringLike<std::remove_cvref_t<decltype(*std::begin(range))>>;
};

}  // namespace onnxio
