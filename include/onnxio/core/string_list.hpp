#pragma once

#include <concepts>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxio/core/string.hpp"

namespace onnxio {

/// Anything that a loop can take strings from, such as a `std::vector<std::string>`, a set or a view.
template <class Range>
concept StringRange = requires(Range& range) {
    std::end(range);
    requires StringLike<std::remove_cvref_t<decltype(*std::begin(range))>>;
};

/// Names as an argument: `{"a", "b"}`, or any range of strings.
class StringList : public std::vector<String> {
public:
    using std::vector<String>::vector;

    StringList() = default;

    template <std::convertible_to<std::vector<String>> List>
    StringList(List&& list) : std::vector<String>(std::forward<List>(list)) {}

    template <StringRange Range>
        requires(!std::convertible_to<Range, std::vector<String>>)
    StringList(Range&& range) {
        for (const auto& text : range) {
            emplace_back(text);
        }
    }
};

}  // namespace onnxio
