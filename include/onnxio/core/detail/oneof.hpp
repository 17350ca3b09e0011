#pragma once

#include <cstddef>
#include <variant>

#include "onnxio/core/box.hpp"

namespace onnxio::detail {

/// A oneof's member, or an empty value when another is set.
template <std::size_t Index, class Variant>
const auto& read_alternative(const Variant& oneof) noexcept {
    const auto* member = std::get_if<Index>(&oneof);
    return member != nullptr ? *member : empty_value<std::variant_alternative_t<Index, Variant>>();
}

/// A oneof's member, which takes the place of any other.
template <std::size_t Index, class Variant>
auto& edit_alternative(Variant& oneof) {
    auto* member = std::get_if<Index>(&oneof);
    return member != nullptr ? *member : oneof.template emplace<Index>();
}

}  // namespace onnxio::detail
