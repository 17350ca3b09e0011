#include <random>

#include "codec/text_support.hpp"
#include "onnxio/codec/detail/textproto/reader.hpp"
#include "onnxio/codec/detail/textproto/writer.hpp"

using namespace onnxio;
using namespace onnxio::detail;

namespace {

Result<std::string> write(const Sample& sample, const CodecOptions& options = {},
                          TextprotoLayout layout = TextprotoLayout::lines) {
    return written_text([&](Sink& sink) { write_textproto(sample, sink, options, layout); });
}

Result<Sample> read(std::string_view text, const CodecOptions& options = {}) {
    return read_textproto<Sample>(text, options);
}

/// The text as it is written again, or the error.
std::string tidy(std::string_view text) {
    const Result<Sample> sample = read(text);
    return sample ? *write(*sample, {}, TextprotoLayout::single_line) : error_of(sample);
}

}  // namespace

TEST_CASE("every kind of field is written as the reference does, and read back") {
    const std::string text = write(full_sample(), {}, TextprotoLayout::single_line).value();
    CHECK(text ==
          "i32: -2147483648 i64: 0 u32: 4294967295 fixed: 18446744073709551615 floats: 1.0 floats: -0.0 "
          "floats: 1e-05 doubles: 0.1 flags: true flags: false "
          "doc_string: \"\\\"\xC3\xA9\xF0\x9F\x98\x80\\'\\n\\177/\" raw: \"\\000a\\377\\\\\" closed: GREEN "
          "open: 7 typed: 1 child { } leaves { size: 3 } leaves { } yes: false "
          "by_name { key: \"a\" value { } } by_name { key: \"b\" value { size: 1 } } "
          "by_number { }");
    CHECK(read(text).value() == full_sample());
    CHECK(read(write(full_sample()).value()).value() == full_sample());
    CHECK(write({.child = Sample{.leaves = {{.size = 0}}}}).value() == "child {\n  leaves {\n  }\n}\n");
    CHECK(write({}).value().empty());
}

TEST_CASE("floats have the reference's digits and keep their bits") {
    const Sample sample{.floats = floats_of({1, 0x0F800000, 0x15AE43FD, 0x7F7FFFFF, 0xFF800000, 0xFFC00000})};
    const std::string text = write(sample).value();
    CHECK(text ==
          "floats: 1.4013e-45\nfloats: 1.26217745e-29\nfloats: 7.0385307e-26\nfloats: 3.4028235e+38\n"
          "floats: -inf\nfloats: -nan\n");
    CHECK(read(text).value() == sample);
}

TEST_CASE("any bytes come back, in a string too") {
    std::mt19937 random(1);
    std::string bytes;
    while (bytes.size() < 20000) {
        bytes += static_cast<char>(random());
    }
    const Sample sample{.doc_string = bytes, .raw = Bytes::copy(bytes)};
    CHECK(read(write(sample).value()).value() == sample);
}

TEST_CASE("reading octal escapes by words agrees with reading them by digits") {
    constexpr std::string_view digits = "/0123456789:";
    std::size_t taken = 0;
    for (std::size_t i = 0; i < digits.size() * digits.size() * digits.size(); ++i) {
        const std::size_t upper = i / digits.size();
        const char escape[] = {'\\', digits[upper / digits.size()], digits[upper % digits.size()],
                               digits[i % digits.size()]};
        std::string_view fast_rest(escape, sizeof escape);
        std::string_view plain_rest = fast_rest;
        std::string fast;
        std::string plain;
        take_common_bytes(fast_rest, fast);
        const bool is_whole = take_escape(plain_rest, plain) && plain_rest.empty();
        CHECK((fast == (is_whole ? plain : "") && fast_rest.empty() == is_whole));
        taken += fast.size();
    }
    CHECK(taken == 256);
}

TEST_CASE("all of the specification's syntax is read") {
    CHECK(tidy("# only a comment").empty());
    CHECK(tidy("# one\r\ni32\v:\f- # two\n 0x1F;i64:017,u32:+1") == "i32: -31 i64: 15 u32: 1");
    CHECK(tidy("# lines end in CR\ri32: 1\r") == "i32: 1");
    CHECK(tidy("child: <i32: 1> leaves [{}, <size: 2>] leaves: [] leaves: {}") ==
          "child { i32: 1 } leaves { } leaves { size: 2 } leaves { }");
    CHECK(tidy("doubles: [.5, 5., 1f, 0F, 1E+2, 2e-1f]") ==
          "doubles: 0.5 doubles: 5.0 doubles: 1.0 doubles: 0.0 doubles: 100.0 doubles: 0.2");
    CHECK(tidy("floats: [INF, -Infinity, inff, NaN, 1e39]") ==
          "floats: inf floats: -inf floats: inf floats: nan floats: inf");
    CHECK(tidy("flags: [t, True, 0x1, f]") == "flags: true flags: true flags: true flags: false");
    CHECK(tidy("closed: 1 open: SOME typed: GREEN") == "closed: GREEN open: SOME typed: 1");
    CHECK(tidy(R"(raw: '"' "'" '\a\?\1\18\x4\x414')") == R"(raw: "\"\'\007?\001\0018\004A4")");
    CHECK(read(R"(word: "\303" '\251\u00e9\ud83d\ude00\U0001F600')").value() ==
          Sample{.choice = "\xC3\xA9\xC3\xA9\xF0\x9F\x98\x80\xF0\x9F\x98\x80"});
    CHECK(tidy("by_number [{value: 1 key: 2}, {key: 2 value: 3}, {}]") ==
          "by_number { } by_number { key: 2 value: 3 }");
}

TEST_CASE("an error gives the place, the cause and the text") {
    CHECK(tidy("i32: 1\n  doc_strng: 'a'") ==
          "2:3: Sample has no field 'doc_strng'; did you mean 'doc_string'? (at 'doc_strng: 'a'')");
    CHECK(tidy("typed: green") ==
          "1:8: 'typed' has no value named 'green'; did you mean 'GREEN'? (at 'green')");
    CHECK(tidy("closed: 2") == "1:9: 'closed' has no value numbered 2 (at '2')");
    CHECK(tidy("i32: 1 i32: 2") == "1:8: 'i32' is given twice (at 'i32: 2')");
    CHECK(tidy("word: '' yes: t") == "1:10: 'yes' cannot be set together with 'word' (at 'yes: t')");
    CHECK(tidy("u32: -1") == "1:6: the number is outside the range of 'u32' (at '-1')");
    CHECK(tidy("child {\n i32: 1") == "1:7: the text ends before it closes this 'child' (at '{')");
    CHECK(tidy("word: 'a\n'") == "1:7: this string is not closed on its line (at ''a')");
    CHECK(tidy("floats: 0,5").starts_with("1:11: expected a field name, not a number"));
    CHECK(tidy("word: 'caf\xE9'").starts_with("1:11: the text is not UTF-8"));
}

TEST_CASE("what the specification forbids is refused") {
    for (const char* text : {"i32 1",
                             "i32:",
                             "i32: 1.0",
                             "i32: 08",
                             "i32: 0x",
                             "i32: 2147483648",
                             "i32: --1",
                             "i32: [1]",  //
                             "i32: 1;;",
                             "i32: 1i64: 2",
                             "i32: t",
                             "i64: -9223372036854775809",
                             "fixed: 18446744073709551616",
                             "floats: 0x1",
                             "floats: 010",
                             "floats: 1,5",
                             "floats: [1,]",
                             "floats: [1",
                             "flags: 2",
                             "closed: 'RED'",
                             "closed: -RED",
                             "child {>",
                             "child: 1",
                             "{}",
                             "}",
                             "// no",
                             "docString: ''",
                             "word: a",
                             "word: '\\",
                             "word: '\\q'",
                             "word: '\\400'",
                             "word: '\\xg'",
                             "word: '\\ud83d'",
                             "word: '\\U00110000'"}) {
        const Result<Sample> result = read(text);
        CHECK_MESSAGE((!result && result.error().kind() == ErrorKind::parse), std::string(text));
    }
}

TEST_CASE("a text that is cut short is refused or read as less") {
    const std::string text = write(full_sample()).value();
    for (std::size_t size = 0; size + 1 < text.size(); ++size) {
        const std::vector<char> cut(text.data(), text.data() + size);  // So that a sanitizer sees its end.
        CHECK(read({cut.data(), size}).value_or({}) != full_sample());
    }
}

TEST_CASE("losses are reported, and what could not be read back is not written") {
    std::vector<std::string> warnings;
    const Sample sample{.floats = floats_of({0xFFC00000, 0x7F800001}),
                        .leaves = {{}, {.unknown_fields = "\x78\x01"}, {.unknown_fields = "\x78\x01"}}};
    CHECK(write(sample, warning_into(warnings)));
    CHECK(join(warnings, "\n") ==
          "textproto cannot carry the unknown fields of 2 messages, the first at leaves[1]\n"
          "textproto cannot carry the sign or payload of 1 NaN, at floats[1]");
    CHECK(error_of(write({.closed = 9})) == "closed: its enum has no value numbered 9");
}

TEST_CASE("depth and memory are limited") {
    CHECK(read(write(nested_sample(100)).value()).value() == nested_sample(100));
    CHECK(write(nested_sample(101)).error().cause() == too_deep({}));
    CHECK(read(write(nested_sample(101), {.limits = {.max_depth = 101}}).value()).error().cause() ==
          too_deep({}));

    const CodecOptions tight{.limits = {.max_expansion = 0, .base_bytes = 2 * sizeof(Sample::Leaf)}};
    CHECK(read("leaves [{}, {}]", tight));
    CHECK(error_of(read("leaves [{}, {}, {}]", tight)).find("max_expansion") != std::string::npos);
}
