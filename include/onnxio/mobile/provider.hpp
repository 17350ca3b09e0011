#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/core/result.hpp"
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

namespace onnxio::mobile {

/// An accelerator, as far as the analysis knows it.
struct Provider {
    std::string name{};
    /// From an operator that it runs, as "ai.onnx:Conv", to the conditions on it, which are only reported.
    std::map<std::string, std::string> operators{};
    std::optional<std::size_t> max_rank{};  ///< Of a node's inputs.
};

/// Reads a list with one operator on each line, as `Conv` or `domain:Conv`, and then perhaps its caveat.
/// Empty lines and those that start with `#` are skipped.
inline Result<Provider> try_parse_provider(std::string name, std::string_view list) {
    using namespace detail::partitioning;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    list.remove_prefix(list.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    Provider provider{.name = std::move(name)};
    for (std::size_t number = 1; !list.empty(); ++number) {
        std::string_view line = trimmed(detail::take_until(list, "\n"));
        if (line.empty() || line.front() == '#') {
            continue;
        }
        const std::string_view word = detail::take_until(line, " \t");
        const std::optional<std::string> full_name = parse_operator_name(word);
        if (!full_name) {
            return Error(ErrorKind::parse, "expected an operator, such as Conv or com.microsoft:QLinearAdd",
                         {.line = number, .column = 1, .excerpt = std::string(word)});
        }
        provider.operators[*full_name] = trimmed(line);
    }
    if (provider.operators.empty()) {
        return Error(ErrorKind::parse, "the list names no operator");
    }
    return provider;
}

inline Provider parse_provider(std::string name, std::string_view list) {
    return try_parse_provider(std::move(name), list).value();
}

}  // namespace onnxio::mobile
