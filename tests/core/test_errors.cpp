#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/detail/sink.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "support/support.hpp"

using namespace onnxio;
using namespace std::literals;

TEST_CASE("an error reads as file, place and cause") {
    const DecodeError binary("bad", {.offset = 12, .path = "graph.node[3]"});
    CHECK(binary.in_file("a.onnx").what() == "a.onnx: byte 12, in graph.node[3]: bad"s);
    const ParseError text("bad", {.file = "a.json", .line = 2, .column = 5, .excerpt = "oops"});
    CHECK(text.in_file("other").what() == "a.json:2:5: bad (at 'oops')"s);
    CHECK(IoError("\x1B[2J\n").what() == "\\x1b[2J\\x0a"s);
}

TEST_CASE("a Result holds a value or an error") {
    const Result<int> good = 3;
    const Result<int> bad = ParseError("no");
    CHECK((good && *good == 3 && good.value_or(4) == 3));
    CHECK((!bad && bad.error().cause() == "no" && bad.value_or(4) == 4));
#ifdef __cpp_exceptions
    CHECK_THROWS_AS(bad.value(), ParseError);
    CHECK_THROWS_AS(Result<void>(DecodeError("no")).value(), DecodeError);
    CHECK_THROWS_AS(Result<void>(IoError("no")).value(), IoError);
#endif
}

TEST_CASE("a Log passes on its level and above") {
    std::string seen;
    const auto note = [&](LogLevel, std::string_view message) { seen += message; };
    for (const Log& log : {Log(), Log(note), Log(note, LogLevel::debug), Log(note, LogLevel::off)}) {
        log.debug("d");
        log.warning("w");
        seen += '|';
    }
    CHECK(seen == "|w|dw||");
}

TEST_CASE("message texts") {
    CHECK(detail::concat("a", 'b', -3, ' ', detail::max_of<std::uint64_t>) == "ab-3 18446744073709551615");
    CHECK(detail::printable("\xC3\xA9\xFF\xE2\x80\xAE") == "\xC3\xA9\\xff\\xe2\\x80\\xae");
    CHECK(detail::suggestion("op_typ", {"name", "op_type"}) == "; did you mean 'op_type'?");
    CHECK(detail::suggestion("zzzzzz", {"name", "op_type"}).empty());
}

TEST_CASE("UTF-8 is checked strictly, and every length is written back") {
    for (const auto bad :
         {"\xC0\x80"sv, "\xE0\x9F\xBF"sv, "\xED\xA0\x80"sv, "\xF4\x90\x80\x80"sv, "\xC3"sv}) {
        CHECK(!detail::is_utf8(bad));
    }
    for (const std::uint32_t code_point : {0x7FU, 0x80U, 0x7FFU, 0x800U, 0xFFFFU, 0x10000U, 0x10FFFFU}) {
        std::string text;
        detail::append_utf8(text, code_point);
        CHECK(detail::first_code_point(text).value == code_point);
        CHECK(detail::first_code_point(text).length == text.size());
    }
}

TEST_CASE("a Budget grows with its input and cannot overflow") {
    detail::Budget budget({.max_expansion = 2, .base_bytes = 10}, 5);
    CHECK((budget.take(20) && !budget.take(1)));
    constexpr auto most = detail::max_of<std::uint64_t>;
    CHECK(detail::Budget({.max_expansion = most}, 5).left() == most);
}

TEST_CASE("a Sink keeps the order of short and long pieces, and stops at a failure") {
    std::string written;
    detail::Sink sink([&](std::string_view piece) -> Result<void> {
        written += piece;
        return written.ends_with('!') ? Result<void>(IoError("full")) : Result<void>();
    });
    const std::string long_piece(3 * detail::Sink::capacity, 'b');
    sink.put('a');
    sink.write(long_piece);
    sink.write("c!");
    sink.flush();
    sink.write("dropped");
    CHECK(sink.finish().error().cause() == "full");
    CHECK(written == "a" + long_piece + "c!");
}
