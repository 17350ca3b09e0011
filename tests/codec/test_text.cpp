#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "onnxio/codec/detail/text/base64.hpp"
#include "onnxio/codec/detail/text/source.hpp"

using namespace onnxio;
using namespace onnxio::detail;

namespace {

std::string to_base64(std::string_view bytes) {
    std::string text(base64_size(bytes.size()), '\0');
    encode_base64(text.data(), bytes);
    return text;
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8);
    }
    return bytes;
}

}  // namespace

TEST_CASE("UTF-8 is read in place, with or without a mark") {
    const std::string_view marked = "\xEF\xBB\xBFname";
    std::string storage;
    CHECK((decode_source(marked, storage)->data() == marked.data() + 3));
    CHECK((decode_source(marked.substr(3), storage)->data() == marked.data() + 3));
    CHECK(decode_source("", storage)->empty());
}

TEST_CASE("UTF-16 of either byte order is converted, with or without a mark") {
    std::string storage;
    for (const bool big_endian : {false, true}) {
        const std::string bytes = utf16(u"\uFEFFa\u00E9\U0001F600", big_endian);
        CHECK(decode_source(bytes, storage).value() == "a\xC3\xA9\xF0\x9F\x98\x80");
        CHECK(decode_source(bytes.substr(2), storage).value() == "a\xC3\xA9\xF0\x9F\x98\x80");
        CHECK(decode_source(bytes.substr(0, 5), storage).error().kind() == ErrorKind::parse);
        CHECK(decode_source(bytes.substr(0, 8), storage).error().location().column == 3);
    }
    CHECK_FALSE(decode_source(std::string_view("\xFF\xFE\0\0{\0\0\0", 8), storage));
}

TEST_CASE("a place is a line, a column in characters and the rest of that line") {
    const std::string_view text = "a\r\nb\rc\n\xC3\xA9 wrong here\r\nmore";
    const Error error = parse_error(text, text.find("wrong"), "no").in_file("m.txt");
    CHECK(std::string(error.what()) == "m.txt:4:3: no (at 'wrong here')");
    CHECK(locate(text, 1000).line == 5);
    CHECK(is_utf8(locate(std::string(39, 'a') + "\xC3\xA9 and on", 0).excerpt));
}

TEST_CASE("base64 comes back at every length") {
    CHECK(to_base64("a") == "YQ==");
    CHECK(to_base64("ab") == "YWI=");
    CHECK(to_base64("\xFB\xFF\xFE") == "+//+");
    std::string bytes;
    std::string decoded;
    for (int length = 0; length < 300; ++length) {
        CHECK(decode_base64(to_base64(bytes), decoded));
        CHECK(decoded == bytes);
        bytes += static_cast<char>(length * 37);
    }

    bytes.resize(3 * Sink::capacity + 1, 'x');
    std::string written;
    Sink sink([&](std::string_view piece) {
        written += piece;
        return Result<void>();
    });
    write_base64(sink, bytes);
    CHECK(sink.finish());
    CHECK(written == to_base64(bytes));
}

TEST_CASE("base64 may be unpadded, wrapped or for URLs, but not damaged") {
    std::string bytes;
    for (const char* text : {"+//+YQ==", "-__-YQ", "+/\r\n/+YQ==\n"}) {
        CHECK(decode_base64(text, bytes));
        CHECK(bytes == "\xFB\xFF\xFE\x61");
    }
    for (const char* text : {"Y", "YQ==YQ==", "YQ===", "YWJj=", "Y*Q=", "YWJ\xC3"}) {
        CHECK_FALSE(decode_base64(text, bytes));
    }
}
