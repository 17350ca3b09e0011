#include <random>

#include "codec/text_support.hpp"
#include "onnxio/codec/detail/json/reader.hpp"
#include "onnxio/codec/detail/json/writer.hpp"
#include "onnxio/codec/json_document.hpp"

using namespace onnxio;
using namespace onnxio::detail;

namespace {

Result<std::string> write(const Sample& sample, const CodecOptions& options = {}) {
    return written_text([&](Sink& sink) { write_json(sample, sink, options); });
}

Result<Sample> read(std::string_view text, const CodecOptions& options = {}) {
    return read_json<Sample>(text, options);
}

/// The text as it is written again, without white space, or the error.
std::string tidy(std::string_view text) {
    const Result<Sample> sample = read(text);
    if (!sample) {
        return error_of(sample);
    }
    std::string tight = *write(*sample);
    std::erase_if(tight, [](char letter) { return letter == ' ' || letter == '\n'; });
    return tight;
}

}  // namespace

TEST_CASE("the layout is the reference's") {
    CHECK(write({}).value() == "{}");
    CHECK(write({.i32 = 1, .leaves = {{.size = 2}, {.size = 0}}}).value() ==
          "{\n  \"i32\": 1,\n  \"leaves\": [\n    {\n      \"size\": 2\n    },\n    {}\n  ]\n}");
    const Sample special{.floats = floats_of({0x7F7FFFFF, 0xFF800000, 0x7FC00000})};
    CHECK(write(special).value() ==
          "{\n  \"floats\": [\n    3.4028234e+38,\n    \"-Infinity\",\n    \"NaN\"\n  ]\n}");
}

TEST_CASE("a loss is a warning, and a string that is not UTF-8 an error") {
    std::vector<std::string> warnings;
    const Sample sample{.floats = floats_of({0x7FC00000, 0xFFC00000, 0x7FC00001}),
                        .unknown_fields = "\x78\x01"};
    CHECK(write(sample, warning_into(warnings)));
    CHECK(join(warnings, "\n") ==
          "JSON cannot carry the unknown fields of 1 message, at the top level\n"
          "JSON cannot carry the sign or payload of 2 NaNs, the first at floats[1]");
    CHECK(error_of(write({.child = Sample{.doc_string = "a\xFF"}})) ==
          "child.doc_string: JSON cannot carry 'a\\xff', which is not UTF-8; the other formats can");
    CHECK(write(nested_sample(101)).error().cause() == too_deep({}));
}

TEST_CASE("scanning a string by words agrees with scanning it by bytes") {
    for (int byte = 0; byte < 256; ++byte) {
        const bool is_plain = plain_json_length(std::string(1, static_cast<char>(byte))) == 1;
        for (std::size_t at = 0; at < 20; ++at) {
            std::string text(20, 'a');
            text[at] = static_cast<char>(byte);
            CHECK(plain_json_length(text) == (is_plain ? text.size() : at));
        }
    }
}

#if ONNXIO_HAS_JSON

TEST_CASE("every kind of field is spelled as the reference does, and read back") {
    const std::string text = write(full_sample()).value();
    CHECK(tidy(text) ==
          R"({"i32":-2147483648,"i64":"0","u32":4294967295,"fixed":"18446744073709551615",)"
          R"("floats":[1.0,-0.0,1e-05],"doubles":[0.1],"flags":[true,false],)"
          R"("doc_string":"\"\u00e9\ud83d\ude00'\n\u007f/","raw":"AGH/XA==","closed":"GREEN","open":7,)"
          R"("typed":1,"child":{},"leaves":[{"size":3},{}],"yes":false,"by_name":{"a":{},"b":{"size":1}},)"
          R"("by_number":{"0":"0"}})");
    CHECK(read(text).value() == full_sample());
}

TEST_CASE("all that the specification allows is read") {
    CHECK(tidy("\r\n\t{ \"docString\" : \"a\" , \"byNumber\" : { } } \r\n") == R"({"doc_string":"a"})");
    CHECK(tidy(R"({"i32":null,"floats":null,"child":null,"yes":null,"word":""})") == R"({"word":""})");
    CHECK(tidy(R"({"i32":"-1.50e2","i64":9007199254740993.0,"u32":0e999999999999,"fixed":1e19})") ==
          R"({"i32":-150,"i64":"9007199254740993","u32":0,"fixed":"10000000000000000000"})");
    CHECK(tidy(R"({"floats":[-0,"1.5",3.4028235e+38,"Infinity","NaN",1e-60]})") ==
          R"({"floats":[-0.0,1.5,3.4028234e+38,"Infinity","NaN",0.0]})");
    CHECK(tidy(R"({"closed":"1","open":1,"typed":"GREEN"})") ==
          R"({"closed":"GREEN","open":"SOME","typed":1})");
    CHECK(tidy(R"({"raw":"-_8","\u0077ord":"\u0000\/\\"})") == R"({"raw":"+/8=","word":"\u0000/\\"})");
    CHECK(read("{\"word\":\"\xC3\xA9  a,  \\\"  b\"}").value() == Sample{.choice = "\xC3\xA9  a,  \"  b"});
}

TEST_CASE("an error gives the place, the cause and the text") {
    CHECK(tidy("{\n    \"i32\": 1,\n    \"docStrng\": 2}") ==
          "3:5: Sample has no field 'docStrng'; did you mean 'doc_string'? (at '\"docStrng\": 2}')");
    CHECK(tidy(R"({"i32":  1.5})") == "1:10: 'i32' takes an integer (at '1.5}')");
    CHECK(tidy(R"({"floats": 1})") == "1:12: 'floats' takes an array (at '1}')");
    CHECK(tidy(R"({"floats": [null]})") == "1:13: each item of 'floats' is a number (at 'null]}')");
    CHECK(tidy(R"({"floats": [1e39]})") == "1:13: the number is outside the range of 'floats' (at '1e39]}')");
    CHECK(tidy(R"({"by_number": {"1": 1, "1": 2}})") ==
          "1:24: 'by_number' has the key '1' twice (at '\"1\": 2}}')");
    CHECK(tidy(R"({"doubles": [1e999]})") == "1:14: the number is too large (at '1e999]}')");
}

TEST_CASE("a fault of syntax has its place and its cause") {
    struct Fault {
        std::string_view text, place, cause;
    };
    const Fault faults[] = {
        {"{\"i32\": 1,\n   }", "2:4", "expected a key in double quotes"},
        {"{'i32': 1}", "1:2", "expected a key in double quotes, or '}'"},
        {R"({"i32" 1})", "1:8", "expected ':'"},
        {R"({"floats": [1   22]})", "1:17", "expected ',' or ']'"},
        {R"({"floats": [1}})", "1:14", "expected ',' or ']'"},
        {"{\"i32\": 1\n   \"i64\": 2}", "2:4", "expected ',' or '}'"},
        {R"({"floats": [1,]})", "1:15", "expected a value"},
        {R"({"floats": [NaN]})", "1:13", "expected a value, or ']'"},
        {R"({"yes": tru})", "1:9", "expected a value"},
        {R"({"floats": [1.]})", "1:13", "the number is malformed"},
        {R"({"floats": [01]})", "1:13", "the number is malformed"},
        {R"({"word": "a\x"})", "1:10", "the string has an unknown escape, or half of a surrogate pair"},
        {R"({"word": "\ud83d"})", "1:10", "the string has an unknown escape, or half of a surrogate pair"},
        {"{\"word\": \"a\n\"}", "1:10", "the string has a line break or control character without an escape"},
        {"{\"word\": \"\xFF\"}", "1:10", "the string is not UTF-8"},
        {R"({"word": "a)", "1:10", "the string has no closing quote"},
        {"{\"i32\": 1\n\n", "3:1", "the text ends too early; expected ',' or '}'"},
        {"", "1:1", "the text ends too early; expected a value"},
        {"{} {}", "1:4", "expected the end of the text"},
        {{"{}\0", 3}, "1:3", "expected the end of the text"},
    };
    for (const Fault& fault : faults) {
        const std::string error = tidy(fault.text);
        CHECK(error.substr(0, error.find(" (at ")) ==
              concat(fault.place, ": this is not valid JSON: ", fault.cause));
    }
}

TEST_CASE("what the specification forbids is refused") {
    const std::vector<std::string_view> texts{"",
                                              "null",
                                              "[]",
                                              "{} {}",
                                              {"{}\0{}", 5},
                                              "{/**/}",
                                              "{'i32':1}",
                                              R"({"i32":1,"i32":2})",  //
                                              R"({"i32":1,"i32":null})",
                                              R"({"i32":""})",
                                              R"({"i32":"0x1"})",
                                              R"({"i32":true})",
                                              R"({"i32":[1]})",
                                              R"({"i32":2147483648})",
                                              R"({"i32":"--1"})",
                                              R"({"fixed":1e20})",
                                              R"({"doubles":[1e999]})",
                                              R"({"floats":[NaN]})",
                                              R"({"floats":[[1]]})",
                                              R"({"floats":[1.]})",
                                              R"({"floats":[-.5]})",
                                              R"({"floats":[01.5]})",
                                              R"({"floats":[1.5.3]})",
                                              R"({"floats":[1.5e]})",
                                              R"({"doubles":[1.8e308]})",
                                              R"({"floats":[1.5)",
                                              R"({"floats":["1,5"]})",
                                              R"({"flags":[1]})",
                                              R"({"word":1})",
                                              R"({"word":"\ud83d"})",
                                              "{\"word\":\"\xFF\"}",
                                              "{\"word\":\"\n\"}",
                                              R"({"raw":"*"})",
                                              R"({"closed":2})",
                                              R"({"closed":"green"})",
                                              R"({"child":[]})",
                                              R"({"leaves":{}})",
                                              R"({"yes":true,"word":""})",
                                              R"({"by_name":[]})",
                                              R"({"by_name":{"a":null}})",
                                              R"({"by_number":{"a":1}})",
                                              R"({"by_number":{"1":{}}})"};
    for (const std::string_view text : texts) {
        const Result<Sample> result = read(text);
        CHECK_MESSAGE((!result && result.error().kind() == ErrorKind::parse), std::string(text));
    }
}

TEST_CASE("damaged text reads as it does without the feed's shortcuts") {
    const std::string whole = write(full_sample()).value();
    const std::string_view letters = "\"\\ \n,:{}[]1-.ea\x80";
    std::mt19937 random(1);
    int still_valid = 0;
    for (int round = 0; round < 1500; ++round) {
        std::vector<char> text(whole.begin(), whole.end() - (round % 4 == 0 ? round % 500 : 0));
        text[random() % text.size()] = letters[random() % letters.size()];
        if (const Result<Sample> sample = read({text.data(), text.size()})) {
            Sample expected;
            CHECK(try_from_json(nlohmann::json::parse(text, nullptr, false), expected));
            CHECK(*sample == expected);
            ++still_valid;
        } else if (sample.error().cause().starts_with("this is not valid JSON")) {
            CHECK_FALSE(nlohmann::json::accept(text));
        }
    }
    CHECK(still_valid > 20);
}

TEST_CASE("depth and memory are limited") {
    CHECK(read(write(nested_sample(100)).value()).value() == nested_sample(100));
    CHECK(read(write(nested_sample(101), {.limits = {.max_depth = 101}}).value()).error().cause() ==
          too_deep({}));
    CHECK(read(R"({"by_name":{"a":{}}})", {.limits = {.max_depth = 2}}));
    CHECK_FALSE(read(R"({"by_name":{"a":{}}})", {.limits = {.max_depth = 1}}));

    const CodecOptions tight{.limits = {.max_expansion = 0, .base_bytes = 2 * sizeof(Sample::Leaf)}};
    CHECK(read(R"({"leaves":[{},{}]})", tight));
    CHECK(error_of(read(R"({"leaves":[{},{},{}]})", tight)).find("max_expansion") != std::string::npos);
}

TEST_CASE("a message converts to and from a document") {
    nlohmann::json json = full_sample();
    CHECK(json["leaves"][0]["size"].get<int>() == 3);
    Sample sample = json.get<Sample>();
    CHECK(sample == full_sample());

    json["leaves"][1]["size"] = 1.5;
    CHECK(error_of(try_from_json(json, sample)) == "leaves[1].size: 'size' takes an integer");
    CHECK(sample == full_sample());
    CHECK_FALSE(try_to_json(json, Sample{.doc_string = "\xFF"}));
}

#else

TEST_CASE("reading says what to install") {
    CHECK(tidy("{}").find("nlohmann_json") != std::string::npos);
}

#endif
