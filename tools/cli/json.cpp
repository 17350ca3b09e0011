#include "json.hpp"

#include <cmath>

#include "console.hpp"
#include "onnxio/core/detail/numbers.hpp"
#include "onnxio/core/detail/text.hpp"

namespace onnxio::cli {
namespace {

using detail::hex_digit;

std::string quoted(std::string_view text) {
    std::string json = "\"";
    while (!text.empty()) {
        const detail::CodePoint next = detail::first_code_point(text);
        const std::uint32_t code = next.value;
        const std::string_view bytes = text.substr(0, next.length == 0 ? 1 : next.length);
        if (next.length == 0) {
            json += '\\' + detail::printable(bytes);
        } else if (detail::is_control(code)) {
            json += "\\u";
            json += {hex_digit(code >> 12U), hex_digit(code >> 8U), hex_digit(code >> 4U), hex_digit(code)};
        } else {
            json += code == '"' || code == '\\' ? "\\" : "";
            json += bytes;
        }
        text.remove_prefix(bytes.size());
    }
    return json + '"';
}

}  // namespace

JsonWriter& JsonWriter::begin(char opener, char closer) {
    literal({&opener, 1});
    closers_ += closer;
    after_ = After::opener;
    return *this;
}

JsonWriter& JsonWriter::end() {
    const char closer = closers_.back();
    closers_.pop_back();
    if (after_ != After::opener) {
        break_line();
    }
    print(detail::concat(closer, closers_.empty() ? "\n" : ""));
    after_ = After::value;
    return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    literal(quoted(name) + ": ");
    after_ = After::key;
    return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
    return literal(quoted(text));
}

JsonWriter& JsonWriter::value(double number) {
    if (!std::isfinite(number)) {
        return null();
    }
    char text[detail::longest_number];
    const char* end = detail::write_number(text, number);
    return literal({text, static_cast<std::size_t>(end - text)});
}

JsonWriter& JsonWriter::literal(std::string_view text) {
    if (after_ == After::value) {
        print(",");
    }
    if (after_ != After::key) {
        break_line();
    }
    print(text);
    after_ = After::value;
    return *this;
}

void JsonWriter::break_line() const {
    print('\n' + std::string(2 * closers_.size(), ' '));
}

}  // namespace onnxio::cli
