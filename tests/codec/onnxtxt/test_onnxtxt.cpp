#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/onnxtxt/reader.hpp"
#include "onnxio/codec/detail/onnxtxt/writer.hpp"
#include "onnxio/core/detail/walk.hpp"
#include "onnxio/schema.hpp"
#include "support/random_message.hpp"
#include "support/support.hpp"

using namespace onnxio;
using detail::read_onnxtxt;

namespace {

template <class T>
Result<std::string> try_print(const T& message) {
    std::string text;
    detail::Sink sink([&](std::string_view piece) {
        text += piece;
        return Result<void>();
    });
    detail::write_onnxtxt(message, sink);
    const Result<void> status = sink.finish();
    return status ? Result<std::string>(text) : status.error();
}

template <class T>
std::string print(const T& message) {
    return try_print(message).value();
}

template <class T>
T parse(std::string_view text) {
    return read_onnxtxt<T>(text).value();
}

template <class T>
T textproto(std::string_view text) {
    return detail::read_textproto<T>(text, {}).value();
}

template <class T>
std::string refusal(std::string_view text, const Limits& limits = {}) {
    const Result<T> result = read_onnxtxt<T>(text, {.limits = limits});
    return result ? "accepted" : result.error().what();
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Moves a typed list that fits the dims into `raw_data`, unless its entries are too wide for that.
void settle_storage(TensorProto& tensor) {
    if (tensor.raw_data.has_value() || tensor.data_location == TensorProto::EXTERNAL) {
        return;
    }
    const Result<Bytes> raw = try_raw_bytes(tensor);
    if (!raw) {
        return;
    }
    const detail::Payload list = detail::checked_payload(tensor).value();
    const std::size_t width = detail::entry_width(tensor.data_type);
    const bool is_signed = tensor.data_type == TensorProto::INT8 || tensor.data_type == TensorProto::INT16;
    for (std::size_t i = 0; i < list.stored && width < list.stride; ++i) {
        const std::int64_t range = std::int64_t{1} << (8 * width);
        const std::int64_t entry =
            list.stride == 4 ? tensor.int32_data[i] : static_cast<std::int64_t>(list.entry(i));
        const std::int64_t lowest = is_signed ? -range / 2 : 0;
        if (entry < lowest || entry >= lowest + range) {
            return;
        }
    }
    detail::for_each_field<TensorProto>([&]<class F>(F) {
        if (F::name == list.field) {
            F::clear(tensor);
        }
    });
    tensor.raw_data = *raw;
}

/// Removes the two things that a round trip may change.
template <class T>
void settle(T& message) {
    if constexpr (std::same_as<T, TensorProto>) {
        settle_storage(message);
    }
    detail::for_each_field<T>([&]<class F>(F) {
        auto& member = F::member(message);
        if constexpr (F::is_message && F::is_list) {
            for (auto& child : member) {
                settle(child);
            }
        } else if constexpr (F::is_message) {
            if (F::present(message)) {
                settle(F::add(message));
            }
        } else if constexpr (!F::is_list && !F::is_oneof && !std::same_as<typename F::Value, Bytes>) {
            if (detail::equal_values(F::get(message), typename F::Value())) {
                member.reset();
            }
        }
    });
}

template <class T>
void check_round_trip(T message) {
    const std::string text = print(message);
    INFO(text.substr(0, 4000));
    CHECK(detail::is_utf8(text));
    CHECK(text.find_first_of(std::string_view("\0\x1B", 2)) == std::string::npos);
    Result<T> back = read_onnxtxt<T>(text);
    if (!back) {
        FAIL_CHECK(std::string(back.error().what()));
        return;
    }
    settle(message);
    settle(*back);
    CHECK(bool(*back == message));
}

/// Random fields seldom agree with each other, so this makes payloads fit and kinds match their values.
template <class T>
void make_plausible(T& message, support::RandomMessages& random) {
    detail::walk<TensorProto>(message, [&](TensorProto& tensor, const auto&) {
        const std::size_t count = random.below(5);
        const auto type = static_cast<TensorProto::DataType>(1 + random.below(26));
        std::string raw(static_cast<std::size_t>(detail::raw_size(type, count)), '\0');
        for (char& byte : raw) {
            byte = static_cast<char>(random.integer());
        }
        tensor = {.dims = {static_cast<std::int64_t>(count)}, .data_type = type, .name = tensor.name};
        tensor.raw_data = Bytes::copy(raw);
    });
    detail::walk<AttributeProto>(message, [&](AttributeProto& attribute, const auto&) {
        attribute.type = 1 + random.below(14);
        attribute.ref_attr_name.reset();
    });
    detail::walk<TypeProto>(message, [&](TypeProto& type, const auto&) {
        if (type.value.index() == 0 || type.has_tensor_type()) {
            type.edit_tensor_type().elem_type = 1 + random.below(26);
        }
    });
}

template <class T>
void check_random(std::uint64_t rounds, int depth) {
    for (std::uint64_t seed = 0; seed < rounds; ++seed) {
        CAPTURE(seed);
        support::RandomMessages random(seed,
                                       {.unknown_fields = seed % 3 == 0, .nan_payloads = seed % 3 != 1});
        T message = random.make<T>(depth);
        check_round_trip(message);
        make_plausible(message, random);
        check_round_trip(message);
    }
}

std::string golden(const std::string& name) {
    return support::read_file(support::source_folder() / "tests/codec/onnxtxt/golden" / name);
}

std::string repeat(std::string_view text, std::size_t count) {
    std::string result;
    for (std::size_t i = 0; i < count; ++i) {
        result += text;
    }
    return result;
}

}  // namespace

// A release may change how these are written, but never how they are read.
TEST_CASE("the golden files of version 1 are read, and written") {
    for (const std::string name : {"v1-plain", "v1-notes", "v1-no-graph"}) {
        CAPTURE(name);
        ModelProto wanted = textproto<ModelProto>(golden(name + ".txtpb"));
        if (name == "v1-notes") {
            detail::set_bits(wanted.graph.edit().initializer[2].float_data[1], 0x7FC00001);
            wanted.graph.edit().node[1].unknown_fields = "\xC0\x3E\x07";
        }
        CHECK(bool(parse<ModelProto>(golden(name + ".onnxtxt")) == wanted));
        CHECK(print(wanted) == golden(name + ".onnxtxt"));
    }
}

TEST_CASE("random messages come back") {
    check_random<TensorProto>(1500, 2);
    check_random<NodeProto>(600, 4);
    check_random<FunctionProto>(200, 6);
    check_random<GraphProto>(200, 6);
    check_random<ModelProto>(100, 7);
}

TEST_CASE("a minimal model comes back equal, and an empty one") {
    const ModelProto model{.ir_version = 10, .producer_name = "p", .graph = GraphProto{.name = "g"}};
    CHECK(bool(parse<ModelProto>(print(model)) == model));
    CHECK(bool(parse<ModelProto>(print(ModelProto())) == ModelProto()));
}

TEST_CASE("raw data is shown as the entries of its typed list") {
    const auto shown = [](TensorProto::DataType type, std::int64_t count, std::string_view raw) {
        return print(TensorProto{.dims = {count}, .data_type = type, .raw_data = Bytes::copy(raw)});
    };
    CHECK(shown(TensorProto::INT8, 2, "\xFF\x7F") == "int8[2] {-1,127}\n");
    CHECK(shown(TensorProto::UINT8, 1, "\xFF") == "uint8[1] {255}\n");
    CHECK(shown(TensorProto::INT16, 1, "\xFE\xFF") == "int16[1] {-2}\n");
    CHECK(shown(TensorProto::BFLOAT16, 1, "\x80\xBF") == "bfloat16[1] {49024}\n");
    CHECK(shown(TensorProto::UINT32, 1, "\xFF\xFF\xFF\xFF") == "uint32[1] {4294967295}\n");
    CHECK(shown(TensorProto::INT4, 3, "\xE1\x03") == "int4[3] {225,3}\n");
    CHECK(shown(TensorProto::FLOAT6E2M3, 5, "\x81\x30\xFC\x2A") == "float6e2m3[5] {1,2,3,63,42}\n");
    CHECK(shown(TensorProto::COMPLEX64, 1, {"\0\0\x80\x3F\0\0\xC0\xFF", 8}) == "complex64[1] {1.0,-nan}\n");
}

TEST_CASE("the short cuts for floats agree with the general conversions") {
    support::RandomMessages random(1);
    TensorProto tensor{.data_type = TensorProto::FLOAT};
    std::vector<std::string> spelled;
    for (int i = 0; i < 20000; ++i) {
        // Exponents reach past both ends of the short cut, and few bits make ties.
        const auto bits =
            static_cast<std::uint32_t>(random.below(2) << 31U | (110 + random.below(45)) << 23U |
                                       (random.below(1U << 23U) << random.below(24) & 0x7FFFFFU));
        detail::set_bits(tensor.float_data.emplace_back(), bits);
        spelled.push_back(detail::number_text(tensor.float_data.back()));
    }
    const std::string text = "float {" + detail::join(spelled, ",") + "}\n";
    CHECK(bool(print(tensor) == text));
    CHECK(bool(parse<TensorProto>(text) == tensor));

    // The last two are halfway between floats as doubles, but not as written.
    for (const char* number :
         {"-0", "5.", "007.50", "16777217", "0.00000000000001", "8.00000524520874", "8.00000810623169"}) {
        float wanted = 0;
        CHECK(detail::parse_float(number, wanted) == detail::Parsed::ok);
        const TensorProto read = parse<TensorProto>(detail::concat("float {", number, ",0}"));
        CHECK_MESSAGE(detail::bits_of(read.float_data.at(0)) == detail::bits_of(wanted), number);
    }
}

TEST_CASE("the forms that people write by hand") {
    const std::pair<std::string_view, std::string_view> attributes[] = {
        {"a = 010", "type: INT i: 10"},
        {"a = 5.", "type: FLOAT f: 5"},
        {"a = -Infinity", "type: FLOAT f: -inf"},
        {"a = NaN", "type: FLOAT f: nan"},
        {"a = 1e-45", "type: FLOAT f: 1e-45"},
        {"a = 1e-99", "type: FLOAT f: 0"},
        {"a: float = 2", "type: FLOAT f: 2"},
        {"a: float = -0", "type: FLOAT f: -0.0"},
        {"a = [1, # one, two\n 2]", "type: INTS ints: [1, 2]"},
        {"a = [1, 2.5]", "type: FLOATS floats: [1, 2.5]"},
        {"a = [2.5, 1]", "type: FLOATS floats: [2.5, 1]"},
        {"a: strings = []", "type: STRINGS"},
        {"a = [\"x\\n#\r\n\"]", R"(type: STRINGS strings: "xn#\r\n")"},
        {"a = @\"b c\"", "ref_attr_name: 'b c'"},
        {"a = float", "type: TYPE_PROTO tp { tensor_type { elem_type: 1 shape {} } }"},
        {"a = opaque()", "type: TYPE_PROTO tp { opaque_type {} }"},
        {"a = [opaque(T)]", "type: TYPE_PROTOS type_protos { opaque_type { name: 'T' } }"},
        {"a = int64[1] \"t:0\" = {3}", "type: TENSOR t { name: 't:0' dims: 1 data_type: 7 int64_data: 3 }"},
        {"a = [bool {1}]", "type: TENSORS tensors { data_type: 9 int32_data: 1 }"},
        {"a = inf_g () => () {}", "type: GRAPH g { name: 'inf_g' }"},
        {"a = \"g-1\" => () {}", "type: GRAPH g { name: 'g-1' }"},
        {"a = [float () => () {}]", "type: GRAPHS graphs { name: 'float' }"},
    };
    for (const auto& form : attributes) {
        CAPTURE(form.first);
        const NodeProto node = parse<NodeProto>(detail::concat("y = Op <", form.first, "> (x)"));
        CHECK(bool(node.attribute.at(0) ==
                   textproto<AttributeProto>(detail::concat("name: 'a' ", form.second))));
    }
    CHECK(bool(parse<NodeProto>("[] ,y=(,x,,z,)") ==
               textproto<NodeProto>("name: '' output: ['', 'y'] input: ['', 'x', '', 'z']")));
    CHECK(print(parse<GraphProto>("g (int64[1] w = {2}, map) => () {}")) ==
          "g (int64[1] w, \"map\") => ()\n   <int64[1] w = {2}>\n{\n}\n");
    CHECK(print(parse<FunctionProto>("<domain: \"a\", domain: \"b\"> F <k = 1, j> (float x) => (y) {}")) ==
          "<\n   domain: \"b\",\n   opset_import: []\n>\nF <j, k: int = 1> (x) => (y)\n   <float x>\n{\n}\n");
}

TEST_CASE("an edit beside a note counts") {
    const GraphProto graph = parse<GraphProto>(
        "g (\n#@ value { type { tensor_type { shape { dim { denotation: 'B' } } } } }\n int8[7,8] x) => () "
        "{}");
    CHECK(bool(*graph.input.at(0).type ==
               textproto<TypeProto>("tensor_type { elem_type: 3 shape {"
                                    "dim { dim_value: 7 denotation: 'B' } dim { dim_value: 8 } } }")));
}

TEST_CASE("a note never brings back what an edit removed") {
    const std::string note =
        "g (\n#@ value { type { tensor_type { shape { dim {} dim { denotation: 'C' } } } } }\n";
    const std::pair<std::string_view, std::string_view> edits[] = {
        {"float[N,3]", "accepted"},
        {"float[N]", "2:10: this note describes a 'dim' that its value does not have"},
        {"float", "describes a 'dim'"},
        {"float[]", "describes a 'shape'"},
        {"seq(float[N,3])", "describes a 'tensor_type'"},
    };
    for (const auto& edit : edits) {
        const std::string message = refusal<GraphProto>(detail::concat(note, edit.first, " x) => () {}"));
        CHECK_MESSAGE(contains(message, edit.second), message);
    }
    CHECK(contains(refusal<ModelProto>("#@ model { metadata_props {} metadata_props { value: '\\0' } }\n"
                                       "<metadata_props: [\"k\": \"v\"]> g () => () {}"),
                   "describes a 'metadata_props' that its model"));
}

TEST_CASE("a note is in base64 only if textproto cannot say it") {
    AttributeProto stray{.name = "a", .type = AttributeProto::INT};
    detail::set_bits(stray.floats.emplace_back(), 0xFFC00000);
    CHECK(contains(print(NodeProto{.attribute = {stray}}), "#@ attribute { floats: -nan }"));
    detail::set_bits(stray.floats[0], 0xFFC00001);
    CHECK(contains(print(NodeProto{.attribute = {stray}}), "#@ attribute \""));
}

TEST_CASE("line ends and comments change nothing") {
    const std::string clean = golden("v1-notes.onnxtxt");
    const ModelProto wanted = parse<ModelProto>(clean);
    for (const std::string_view line_end : {"\r\n", "\r", " \t\n", "\n\n# note\n#@mention\n"}) {
        std::string text;
        for (const char letter : clean) {
            text += letter == '\n' ? line_end : std::string_view(&letter, 1);
        }
        CHECK(bool(parse<ModelProto>(text) == wanted));
    }
    CHECK(bool(parse<ModelProto>(clean.substr(0, clean.size() - 1)) == wanted));
}

TEST_CASE("errors name the place and the cause") {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"", "1:1: expected a graph's name, but the text ends"},
        {"<ir_version: 1>", "1:16: expected a graph's name"},
        {"<ir_verison: 1>", "1:2: a model's header has no key 'ir_verison'; did you mean 'ir_version'?"},
        {"g (\n  flaot[2] x)", "2:3: 'flaot' is not a type; did you mean 'float'? (at 'flaot[2] x)')"},
        {"g (float[2])", "1:12: expected a name after the type"},
        {"g () = > () {}", "1:6: expected '=>'"},
        {"g () => () { y = Op (x)", "1:24: expected '}', but the text ends"},
        {"g () => () { y = Op (\"x) }", "1:22: this string has no closing quote"},
        {"g () => () { y = Op <a: innt = 1> () }", "'innt' is not a kind of attribute; did you mean 'int'"},
        {"g () => () { y = Op <a = []> () }", "an empty list needs its kind"},
        {"g () => () { y = Op <a: int = []> () }", "a list needs the kind ints"},
        {"g () => () { y = Op <a: ints = 1> () }", "expected '[' and a list of ints"},
        {"g () => () { y = Op <a: int = 1.5> () }", "1:31: expected an integer"},
        {"g () => () { y = Op <a = true> () }", "a string needs quotes"},
        {"g () => () { y = Op <a = 1e> () }", "expected a number"},
        {"g () => () { y = Op <a = 0x10> () }", "expected a number"},
        {"g () => () { y = Op <a = 1e39> () }", "does not fit in float"},
        {"g () => () { y = Op <a = 9223372036854775808> () }", "does not fit in int64"},
        {"g () => () <uint64 w = {-1}> {}", "does not fit in uint64"},
        {"g () => () <float16 w = {1.0}> {}", "float16 values are written as their bit patterns"},
        {"g () => () <float[N] w = {1}> {}",
         "1:13: data needs an element type and a number for each dimension"},
        {"g () => () <int8[2] w = ...> {}", "left the tensor's values out"},
        {"g () => () {} F <a = ?> () => () {}", "1:22: expected a number"},
        {{"g () => () {}\0", 14}, "1:14: expected a function's name"},
        {"g\xC2\xA0() => () {}", "1:2: there is a no-break space here"},
        {"#@\xC2\xA0graph { }\ng () => () {}", "1:1: there is a no-break space here"},
        {"g\xC3\xA9 () => () {}", "only ASCII may stand outside double quotes"},
        {"g (\"caf\xE9\") => () {}", "1:4: this string is not UTF-8"},
        {"#@ version 2\ng () => () {}", "1:1: the notes in this text are of version '2'"},
        {"g () => () {}\n#@ version 10", "2:1: the notes in this text are of version '10'"},
        {"#@ grahp { }\ng () => () {}", "'grahp' is no kind of note; did you mean 'graph'?"},
        {"g () => () {\n#@ node { }\n}", "3:1: expected a node"},
        {"#@ node { }\ng () => () {}", "1:1: this note is out of place: it must stand right before its node"},
        {"g () => () {\ny = A () #@ node { }\nz = B ()\n}", "2:10: a note needs a line of its own"},
        {"#@ no_graph g () => () {}", "1:13: expected the line to end after 'no_graph'"},
        {"g (\n#@ tensor { }\nx) => () {}", "a tensor note stands before this value"},
        {"#@ graph { doc_strng: 'a' }\ng () => () {}", "1:12: in this note, "},
        {"#@ graph { name: 'a'\ng () => () {}", "1:10: in this note, expected '{ fields }'"},
        {"#@ graph \"!\"\ng () => () {}", "not base64"},
        {"#@ graph \"Cg==\"\ng () => () {}", "the protobuf is malformed"},
    };
    for (const auto& one : cases) {
        const std::string message = refusal<ModelProto>(one.first);
        CHECK_MESSAGE(contains(message, one.second), message);
    }
    CHECK(contains(refusal<NodeProto>("y = Op (x) z"), "expected the text to end after the node"));
    CHECK(read_onnxtxt<ModelProto>("?").error().kind() == ErrorKind::parse);
}

TEST_CASE("what onnxtxt cannot hold is refused") {
    CHECK(contains(refusal<SequenceProto>(""), "no onnx.SequenceProto"));
    CHECK(try_print(SequenceProto()).error().kind() == ErrorKind::unsupported);
    NodeProto node;
    node.attribute.emplace_back().type = 15;
    CHECK(contains(try_print(node).error().what(), "'type' holds a number that its enum does not list"));
}

TEST_CASE("nesting has the limit that protobuf has") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        support::RandomMessages random(seed);
        ModelProto model = random.make<ModelProto>(static_cast<int>(seed % 8));
        if (seed % 2 == 0) {
            make_plausible(model, random);
        }
        const std::string text = print(model);
        const std::string bytes = detail::protobuf_string(model);
        for (std::size_t depth = 0; depth < 9; ++depth) {
            const detail::CodecOptions options{.limits = {.max_depth = depth}};
            CHECK(read_onnxtxt<ModelProto>(text, options).has_value() ==
                  detail::read_protobuf<ModelProto>(bytes, options).has_value());
        }
    }
    const auto ifs = [](std::size_t count) {
        return repeat("g () => () { = If () <b = ", count) + "g () => () {}" + repeat("> }", count);
    };
    check_round_trip(parse<ModelProto>(ifs(33)));
    const ModelProto deep = read_onnxtxt<ModelProto>(ifs(34), {.limits = {.max_depth = 103}}).value();
    CHECK(contains(try_print(deep).error().what(), "nested more than 100 levels"));
    CHECK(contains(refusal<ModelProto>(ifs(34)), "nested more than 100 levels"));
    CHECK(contains(refusal<ModelProto>(ifs(100000)), "nested more than 100 levels"));
    CHECK(contains(refusal<ModelProto>("g (" + repeat("seq(", 100000)), "nested more than 100 levels"));
}

TEST_CASE("a small text cannot claim much memory") {
    const Limits tight{.max_expansion = 8, .base_bytes = 4096};
    CHECK(refusal<GraphProto>("g => () {" + repeat("y = Op (x)", 10) + "}", tight) == "accepted");
    CHECK(contains(refusal<GraphProto>("g => () {" + repeat("=()", 1000) + "}", tight), "max_expansion"));
    const std::string noted = "\n#@ node { " + repeat("attribute{}", 10) + " }\n=()";
    CHECK(refusal<GraphProto>("g => () {" + noted + "}", tight) == "accepted");
    CHECK(contains(refusal<GraphProto>("g => () {" + repeat(noted, 100) + "}", tight), "max_expansion"));
}

TEST_CASE("a damaged text is refused, or else comes back") {
    support::RandomMessages random(1);
    std::size_t accepted = 0;
    for (const char* name : {"v1-plain.onnxtxt", "v1-notes.onnxtxt"}) {
        const std::string text = golden(name);
        for (int round = 0; round < 2000; ++round) {
            const std::string damaged = random.mutate(text);
            const std::vector<char> exact(damaged.begin(),
                                          damaged.end());  // Lets ASan see a read past the end.
            const Result<ModelProto> model = read_onnxtxt<ModelProto>({exact.data(), exact.size()});
            if (model) {
                check_round_trip(*model);
                ++accepted;
            } else {
                CHECK(model.error().location().line > 0);
            }
        }
    }
    CHECK(accepted > 50);
}
