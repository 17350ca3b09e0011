#pragma once

#include <string>
#include <string_view>

#include "command.hpp"
#include "onnxio/core/detail/numbers.hpp"

// What `diff` and `compare` share.
namespace onnxio::cli {

/// The value of `--atol` or `--rtol`.
inline double given_tolerance(const Arguments& arguments, std::string_view name, double fallback = 0) {
    double tolerance = fallback;
    const std::string text = arguments.value(name);
    if (arguments.has(name) &&
        (detail::parse_float(text, tolerance) != detail::Parsed::ok || !(tolerance >= 0))) {
        fail(detail::concat(name, " needs a number that is not negative, not ", detail::quote(text)));
    }
    return tolerance;
}

inline void refuse_two_standard_inputs(const Arguments& arguments) {
    if (arguments.value("A") == "-" && arguments.value("B") == "-") {
        fail("only one of the models can come from standard input");
    }
}

}  // namespace onnxio::cli
