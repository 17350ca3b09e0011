#include "options.hpp"

#include <algorithm>

#include "onnxio/core/detail/numbers.hpp"

namespace onnxio::cli {

using detail::concat;
using detail::quote;

Parameter json_flag() {
    return flag("--json", "Print the result as JSON");
}

Parameter dim_option() {
    return repeatable("--dim", "NAME=N", "Give a symbolic dimension a size");
}

std::map<std::string, std::int64_t> given_dims(const Arguments& arguments) {
    std::map<std::string, std::int64_t> dims;
    for (const Setting& setting : given_settings(arguments, dim_option())) {
        dims[setting.name] = parse_count("--dim", setting.value);
    }
    return dims;
}

std::vector<Parameter> limit_options() {
    return {
        option("--max-depth", "N", "Allow messages to nest this deep, up to 1000 (default: 100)"),
        option("--max-expansion", "N", "Allow an input this many times its size in memory (default: 64)"),
        option("--base-bytes", "SIZE", "Allow an input this much memory besides (default: 64M)"),
    };
}

Limits given_limits(const Arguments& arguments) {
    const auto count = [&](std::string_view option, std::uint64_t fallback) {
        return arguments.has(option)
                   ? static_cast<std::uint64_t>(parse_count(option, arguments.value(option)))
                   : fallback;
    };
    constexpr std::uint64_t deepest = 1000;  // what the usual stack of 8 MiB surely holds
    const Limits usual;
    const std::uint64_t depth = count("--max-depth", usual.max_depth);
    if (depth > deepest) {
        fail(concat("--max-depth can be at most ", deepest, ", since each level takes room on the stack"));
    }
    return {.max_depth = static_cast<std::size_t>(depth),
            .max_expansion = count("--max-expansion", usual.max_expansion),
            .base_bytes = given_size(arguments, "--base-bytes", usual.base_bytes)};
}

std::vector<Setting> given_settings(const Arguments& arguments, const Parameter& parameter) {
    std::vector<Setting> settings;
    for (const std::string& text : arguments.values(parameter.name)) {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string::npos || equals == 0) {
            fail(concat(parameter.name, " takes ", parameter.placeholder, ", not ", quote(text)));
        }
        settings.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return settings;
}

std::uint64_t given_size(const Arguments& arguments, std::string_view option, std::uint64_t fallback) {
    if (!arguments.has(option)) {
        return fallback;
    }
    const std::string text = detail::to_lower(arguments.value(option));
    const std::size_t digits = (std::min)(text.find_first_not_of("0123456789"), text.size());
    const std::string unit = text.substr(digits);
    std::int64_t number = 0;
    const bool is_number = detail::parse_integer(text.substr(0, digits), number) == detail::Parsed::ok;
    const auto count = static_cast<std::uint64_t>(number);
    if (is_number && (unit.empty() || unit == "b")) {
        return count;
    }
    std::uint64_t binary = 1;
    std::uint64_t decimal = 1;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        binary *= 1024;
        decimal *= 1000;
        if (is_number && (unit == prefix || unit == prefix + "ib" || unit == prefix + "b")) {
            return detail::saturating_multiply(count, unit == prefix + "b" ? decimal : binary);
        }
    }
    fail(concat(option, " needs a size such as 4096, 64K or 2G, not ", quote(arguments.value(option))));
}

std::int64_t parse_count(std::string_view option, std::string_view text) {
    std::int64_t count = 0;
    if (detail::parse_integer(text, count) != detail::Parsed::ok || count < 0) {
        fail(concat(option, " needs a whole number from 0 up, not ", quote(text)));
    }
    return count;
}

}  // namespace onnxio::cli
