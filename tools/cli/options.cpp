#include "options.hpp"

#include <charconv>

namespace onnxio::cli {

Parameter json_flag() {
    return flag("--json", "Print the result as JSON");
}

Parameter dim_option() {
    return repeatable("--dim", "NAME=N", "Give a symbolic dimension a size");
}

std::map<std::string, std::int64_t> given_dims(const Arguments& arguments) {
    std::map<std::string, std::int64_t> dims;
    for (const std::string& text : arguments.values("--dim")) {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string::npos || equals == 0) {
            fail("--dim takes NAME=N, not " + detail::quote(text));
        }
        dims[text.substr(0, equals)] = parse_count("--dim", text.substr(equals + 1));
    }
    return dims;
}

std::int64_t parse_count(std::string_view option, std::string_view text) {
    std::int64_t count = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result read = std::from_chars(text.data(), end, count);
    if (read.ec != std::errc() || read.ptr != end || count < 0) {
        fail(detail::concat(option, " needs a whole number from 0 up, not ", detail::quote(text)));
    }
    return count;
}

}  // namespace onnxio::cli
