#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "onnxio/graph/detail/text.hpp"

namespace onnxio::detail::partitioning {

inline std::string operator_name(std::string_view domain, std::string_view op_type) {
    return concat(domain_text(domain), ':', op_type);
}

inline std::string_view trimmed(std::string_view text) noexcept {
    constexpr std::string_view blanks = " \t\r";
    text.remove_prefix((std::min)(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// "Conv" or "ai.onnx:Conv" in its full form; nothing for a word that cannot name an operator.
inline std::optional<std::string> parse_operator_name(std::string_view word) {
    const std::string_view domain = word.find(':') != word.npos ? take_until(word, ":") : "";
    const auto is_letter = [](char letter) {
        const char lower = to_lower(letter);
        return (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
    };
    if (word.empty() || !std::all_of(word.begin(), word.end(), is_letter)) {
        return std::nullopt;
    }
    return operator_name(domain, word);
}

}  // namespace onnxio::detail::partitioning
