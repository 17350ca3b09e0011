#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/mobile/detail/operator_name.hpp"
#include "onnxio/mobile/provider.hpp"

namespace onnxio::mobile {

ONNXIO_API Result<Provider> try_parse_provider(std::string name, std::string_view list) {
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

}  // namespace onnxio::mobile
