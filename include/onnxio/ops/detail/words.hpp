#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/ops/signature.hpp"

// The words that a string attribute may be.
namespace onnxio::detail::signatures {

inline bool allows(const ops::Attribute& declared, std::string_view word) noexcept {
    const auto& words = declared.words;
    return words.empty() || std::find(words.begin(), words.end(), word) != words.end();
}

/// The first string of the value that is not allowed.
inline std::optional<std::string_view> stray_word(const ops::Attribute& declared,
                                                  const AttributeProto& value) {
    const bool is_single = attribute_type(value) == AttributeProto::STRING;
    for (const String& word :
         is_single ? std::span<const String>(&value.s, 1) : std::span<const String>(value.strings)) {
        if (!allows(declared, word)) {
            return word.view();
        }
    }
    return std::nullopt;
}

}  // namespace onnxio::detail::signatures
