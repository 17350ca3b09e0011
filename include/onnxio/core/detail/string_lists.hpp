#pragma once

#include <concepts>
#include <vector>

#include "onnxio/core/string_range.hpp"

// For the templates that take any range of strings, each beside a function that takes a vector.
namespace onnxio::detail {

/// Whether some of the ranges do not convert to a vector of `Text`. Only then does the template step in.
template <class Text, class... Ranges>
concept NeedCopying = (!std::convertible_to<Ranges, std::vector<Text>> || ...);

template <class Text, class Range>
std::vector<Text> copy_strings(Range& range) {
    std::vector<Text> copies;
    for (const auto& text : range) {
        copies.emplace_back(text);
    }
    return copies;
}

}  // namespace onnxio::detail
