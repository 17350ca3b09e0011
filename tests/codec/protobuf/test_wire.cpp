#include <atomic>
#include <functional>
#include <map>
#include <new>

#include "onnxio/codec/detail/protobuf/reader.hpp"
#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/schema.hpp"
#include "support/random_message.hpp"
#include "support/support.hpp"

using namespace onnxio;
using namespace std::literals;
namespace wire = detail::wire;

namespace {

/// Bytes from pairs of hex digits.
std::string hex(std::string_view digits) {
    std::string bytes;
    for (std::size_t at = digits.find_first_not_of(' '); at < digits.size();
         at = digits.find_first_not_of(' ', at + 2)) {
        bytes += static_cast<char>(std::stoi(std::string(digits.substr(at, 2)), nullptr, 16));
    }
    return bytes;
}

std::string varint(std::uint64_t value) {
    char bytes[wire::longest_varint];
    return {bytes, wire::write_varint(bytes, value)};
}

std::string delimited(std::uint32_t number, const std::string& body) {
    return varint(number << 3U | 2U) + varint(body.size()) + body;
}

template <class T>
T read(std::string_view bytes, const detail::CodecOptions& options = {}) {
    return detail::read_protobuf<T>(bytes, options).value();
}

template <class T>
std::string failure(std::string_view bytes, const detail::CodecOptions& options = {}) {
    const Result<T> result = detail::read_protobuf<T>(bytes, options);
    return result ? "no error" : result.error().what();
}

template <class T>
bool rewrites(std::string_view from, std::string_view to) {
    return detail::protobuf_string(read<T>(hex(from))) == hex(to);
}

/// The same fields by falling number. Those of one number keep their order, and none may be a group.
std::string in_falling_order(std::string_view bytes) {
    std::map<std::uint32_t, std::string, std::greater<>> fields;
    const char* const end = bytes.data() + bytes.size();
    for (const char* at = bytes.data(); at != end;) {
        const wire::Varint prefix = wire::read_prefix(at, end);
        const auto tag = static_cast<std::uint32_t>(prefix.value);
        const wire::WireType type = wire::wire_type_in(tag);
        const char* next = nullptr;
        if (type == wire::WireType::varint) {
            next = wire::read_varint(prefix.next, end).next;
        } else if (type == wire::WireType::delimited) {
            next = wire::read_delimited(prefix.next, end).end;
        } else {
            next = prefix.next + (type == wire::WireType::fixed32 ? 4 : 8);
        }
        fields[wire::number_in(tag)].append(at, next);
        at = next;
    }
    std::string falling;
    for (const auto& field : fields) {
        falling += field.second;
    }
    return falling;
}

template <class Number>
std::string little_endian(Number value) {
    std::string bytes(sizeof value, '\0');
    detail::store_little(bytes.data(), value);
    return bytes;
}

/// Neighbours differ, so that a byte in the wrong place shows.
std::string letters(std::size_t size) {
    std::string text;
    while (text.size() < size) {
        text += static_cast<char>('a' + text.size() % 23);
    }
    return text;
}

/// Long enough in each kind of list that threads share it.
ModelProto large_model() {
    support::RandomMessages random(1);
    ModelProto model;
    GraphProto& graph = model.graph.edit();
    for (int i = 0; i < 25'000; ++i) {
        graph.node.push_back({.output = {"/a/fairly/long/name/for/the/output/of/node_" + std::to_string(i)}});
    }
    AttributeProto attribute;
    TensorProto tensor;
    for (int i = 0; i < 280'000; ++i) {
        attribute.ints.push_back(static_cast<std::int64_t>(random.integer()));
        tensor.double_data.push_back(i);
    }
    attribute.strings.assign(600'000, "LEAF");
    tensor.int64_data = attribute.ints;
    graph.initializer = {tensor};
    model.functions = {{.attribute_proto = {attribute}}};
    return model;
}

}  // namespace

TEST_CASE("explicit zeros and empty strings survive, in field-number order") {
    CHECK(rewrites<ModelProto>("3a00 1200 0800", "0800 1200 3a00"));
    CHECK(rewrites<TensorProto>("4a00", "4a00"));
    CHECK(rewrites<TensorShapeProto::Dimension>("0800", "0800"));
    CHECK(read<ModelProto>("") == ModelProto{});
}

TEST_CASE("the last scalar wins, and messages merge") {
    CHECK(rewrites<ModelProto>("0801 0802 120161 120162", "0802 120162"));
    CHECK(rewrites<ModelProto>("3a07 0a00 120161 1801 3a04 0a00 1802", "3a0b 0a00 0a00 120161 1801 1802"));
}

TEST_CASE("another member of a oneof replaces it, and the same one merges") {
    CHECK(rewrites<TensorShapeProto::Dimension>("0805 12014e", "12014e"));
    CHECK(rewrites<TypeProto>("0a02 0801 0a02 1200", "0a04 0801 1200"));
    CHECK(rewrites<TypeProto>("0a02 0801 2200 0a02 1200", "0a02 1200"));
}

TEST_CASE("lists are read packed, unpacked or mixed, and written as the schema says") {
    CHECK(rewrites<TensorProto>("0801 0a020203 0804", "0801 0802 0803 0804"));
    CHECK(rewrites<TensorProto>("250000803f 2204 00000040 2801 2802", "2208 0000803f 00000040 2a02 0102"));
    CHECK(rewrites<AttributeProto>("3a04 0000803f 3d00000040", "3d0000803f 3d00000040"));
    CHECK(rewrites<TensorProto>("2200 2a00", ""));
}

TEST_CASE("an unlisted value is unknown in an enum, and kept in an int32") {
    const auto attribute = read<AttributeProto>(hex("a00102 a00163"));
    CHECK(attribute.type == AttributeProto::INT);
    CHECK(attribute.unknown_fields == hex("a00163"));
    CHECK(static_cast<int>(read<TensorProto>(hex("1063")).data_type) == 99);
}

TEST_CASE("varints are cut to their type and rewritten minimally") {
    CHECK(rewrites<TensorProto>("10 ffffffff0f", "10 ffffffffffffffffff01"));
    CHECK(rewrites<TensorProto>("10 8180808010 70 8180808010", "1001 7001"));
    CHECK(rewrites<ModelProto>("8880808000 81808080808080808000 12 8180808000 61", "0801 120161"));
    CHECK(failure<ModelProto>(hex("08 8180808080808080808000")) ==
          "byte 1, in ir_version: a varint is too long");
    CHECK(failure<ModelProto>(hex("12 818080808000 61")) == "byte 1, in producer_name: a varint is too long");
}

TEST_CASE("unknown fields, wrong wire types and groups are kept verbatim, after the known ones") {
    CHECK(rewrites<ModelProto>("788100 0801 0d01020304 1005 7b 7b0801 7c 7c 790102030405060708 120161",
                               "0801 120161 788100 0d01020304 1005 7b 7b0801 7c 7c 790102030405060708"));
    CHECK(rewrites<ModelProto>("7801 3a02 1802 7803", "3a02 1802 7801 7803"));
}

TEST_CASE("strings that are not UTF-8 and signalling NaNs are preserved") {
    const std::string bytes = hex("0a02ff00 15 0100807f 3d 0100807f");
    const auto attribute = read<AttributeProto>(bytes);
    CHECK(detail::protobuf_string(AttributeProto(attribute)) == bytes);
}

TEST_CASE("malformed bytes give the offset, the path and the cause") {
    CHECK(failure<ModelProto>(hex("0801 0001")) == "byte 2: 0 is not a field number");
    CHECK(failure<ModelProto>(hex("0e")) == "byte 0: field 1 has wire type 6, which does not exist");
    CHECK(failure<ModelProto>(hex("7c")) == "byte 0: group 15 ends where it has not begun");
    CHECK(failure<ModelProto>(hex("7b 0801")) == "byte 3: group 15 never ends");
    CHECK(failure<ModelProto>(hex("7b 74")) == "byte 1: group 14 ends where it has not begun");
    CHECK(failure<ModelProto>(hex("3a ffffffff0f 00")) ==
          "byte 1, in graph: the input is truncated: it ends 1 byte into a field of 4294967295");
    CHECK(failure<ModelProto>(hex("3a08 0a00 0a04 2a02 1500")) ==
          "byte 9, in graph.node[1].attribute[0].f: its message ends inside a number");
    CHECK(failure<GraphProto>(hex("0a00 1200 0a00 0a05")) ==
          "byte 7, in node[2]: the input is truncated: it ends 0 bytes into a field of 5");
    CHECK(failure<TensorProto>(hex("2205 0000000000")) ==
          "byte 6, in float_data: a packed list holds an incomplete number");
    CHECK(failure<TensorProto>(hex("3a02 0180")) ==
          "byte 3, in int64_data: a packed list holds an incomplete number");
}

TEST_CASE("a hundred levels load below the root, and no more") {
    std::string bytes;
    for (int level = 0; level < 100; ++level) {
        bytes = delimited(5, bytes);
    }
    CHECK(detail::protobuf_string(read<SequenceProto>(bytes)) == bytes);
    bytes = delimited(5, bytes);
    CHECK(failure<SequenceProto>(bytes).ends_with("raise limits.max_depth (--max-depth in the command)"));
    CHECK(failure<SequenceProto>(bytes, {.limits = {.max_depth = 101}}) == "no error");
    CHECK(failure<ModelProto>(std::string(100'000, '\x7B'))
              .ends_with("raise limits.max_depth (--max-depth in the command)"));
}

TEST_CASE("empty messages and merged unknown fields cannot expand without bound") {
    std::string attributes;
    std::string merges;
    for (int i = 0; i < 5000; ++i) {
        attributes += hex("2a00");
        merges += hex("3a02 1801");
    }
    const detail::CodecOptions strict{.limits = {.base_bytes = 0}};
    CHECK(failure<NodeProto>(attributes, strict)
              .ends_with("raise limits.max_expansion (--max-expansion in the command)"));
    CHECK(failure<ModelProto>(merges, strict)
              .ends_with("raise limits.max_expansion (--max-expansion in the command)"));
    CHECK(read<NodeProto>(attributes).attribute.size() == 5000);
}

TEST_CASE("a packed list has exact room, however many batches read it") {
    for (const std::size_t size : {1023U, 1024U, 1025U, 2048U, 5000U}) {
        const TensorProto tensor{.int64_data = std::vector<std::int64_t>(size, 300)};
        const auto loaded = read<TensorProto>(detail::protobuf_string(tensor));
        CHECK(loaded == tensor);
        CHECK(loaded.int64_data.capacity() == size);
    }
}

TEST_CASE("a list keeps no room for the other fields that follow it") {
    AttributeProto attribute{.ints = std::vector<std::int64_t>(2000, 1)};
    attribute.doc_string = std::string(1'000'000, 'x');
    const auto loaded = read<AttributeProto>(detail::protobuf_string(attribute));
    CHECK(loaded == attribute);
    CHECK(loaded.ints.capacity() < 10'000);
}

TEST_CASE("raw data shares a Bytes input, and is copied from any other") {
    const Bytes input = Bytes::copy(hex("4a02 0102"));
    CHECK(detail::read_protobuf<TensorProto>(input)->raw_data.data() == input.data() + 2);
    CHECK(read<TensorProto>(input.view()).raw_data.data() != input.data() + 2);
}

TEST_CASE("copied raw data outlives its input and the rest of its model") {
    std::string bytes;
    for (std::size_t size = 0; size < 800; ++size) {
        bytes += delimited(5, delimited(9, letters(size)));
    }
    for (const std::size_t size : {0U, 1U, 400U, 768U, 769U}) {
        const Bytes kept = read<GraphProto>(std::string(bytes)).initializer[size].raw_data;
        CHECK((kept.has_value() && kept.view() == letters(size)));
    }
}

TEST_CASE("varints are written on either side of each change of length") {
    for (unsigned bits = 0; bits < 64; ++bits) {
        for (const std::uint64_t value : {(std::uint64_t{1} << bits) - 1, std::uint64_t{1} << bits}) {
            const auto number = static_cast<std::int64_t>(value);
            CHECK(detail::protobuf_string(TensorProto{.dims = {number}, .int64_data = {number}}) ==
                  '\x08' + varint(value) + delimited(7, varint(value)));
        }
    }
}

TEST_CASE("each kind of field is written whole wherever the writer's buffer ends") {
    const AttributeProto attribute{.name = "name",
                                   .i = 300,
                                   .s = letters(200),
                                   .ints = std::vector<std::int64_t>(9, -1),
                                   .doc_string = letters(600),
                                   .type = AttributeProto::INT};
    const std::string one = delimited(5, detail::protobuf_string(attribute));
    NodeProto node{.attribute = std::vector<AttributeProto>(120, attribute)};
    std::string many;
    for (std::size_t i = 0; i < node.attribute.size(); ++i) {
        many += one;
    }
    for (std::size_t shift = 0; shift < 350; ++shift) {
        node.domain = letters(shift);
        CHECK((detail::protobuf_string(node) == many + delimited(7, node.domain)));
    }
}

TEST_CASE("a message's length is written on either side of each change of its width") {
    for (const std::size_t edge : {128U, 16'384U, 2'097'152U}) {
        for (std::size_t size = edge - 9; size <= edge; ++size) {
            const GraphProto graph{.node = {{.name = std::string(size, 'x')}}};
            CHECK((detail::protobuf_string(graph) == delimited(1, delimited(3, graph.node[0].name))));
        }
    }
}

TEST_CASE("lengths beyond 2 GiB and 4 GiB are measured and streamed") {
    const TensorProto tensor{.raw_data = Bytes::adopt(std::string(1U << 20U, 'x'))};
    const std::uint64_t each = delimited(5, detail::protobuf_string(tensor)).size();
    for (const std::size_t count : {2047U, 2048U, 4096U}) {
        ModelProto model;
        model.graph.edit().initializer.assign(count, tensor);
        const std::string header = '\x3a' + varint(count * each);
        std::uint64_t written = 0;
        detail::Sink sink([&](std::string_view piece) {
            CHECK((written != 0 || piece.starts_with(header)));
            written += piece.size();
            return Result<void>();
        });
        detail::write_protobuf(model, sink);
        CHECK((sink.finish() && written == header.size() + count * each));
        CHECK(detail::protobuf_size(model) == written);
    }
}

TEST_CASE("a draft that only measures does not keep the bytes") {
    wire::Draft draft(wire::Keep::only_size);
    const std::string text = letters(100);
    for (int i = 0; i < 20'000; ++i) {
        draft.bytes(wire::make_tag(1, wire::WireType::delimited), text);
    }
    CHECK(draft.size() == 20'000 * delimited(1, text).size());
    std::size_t kept = 0;
    draft.drain([&kept](std::string_view piece) { kept += piece.size(); });
    CHECK(kept <= 32U << 10U);
}

TEST_CASE("the word-at-a-time varints agree with the plain ones") {
    support::RandomMessages random(2);
    for (const std::size_t count : {1U, 7U, 8U, 9U, 20U, 63U, 64U, 1023U, 1024U, 1025U, 5000U}) {
        std::vector<std::int64_t> values;
        std::string packed;
        std::string tagged;
        while (values.size() < count) {
            const std::uint64_t value = random.integer() >> (count % 2 == 0 ? 0U : 40U);
            values.push_back(static_cast<std::int64_t>(value));
            packed += varint(value);
            tagged += '\x08' + varint(value);
        }
        const TensorProto tensor{
            .dims = values, .data_type = 7, .int64_data = values, .name = std::string(99, 'x')};
        const std::string bytes = tagged + hex("1007") + delimited(7, packed) + delimited(8, tensor.name);
        CHECK(detail::protobuf_string(tensor) == bytes);
        CHECK(read<TensorProto>(bytes) == tensor);
        for (const std::size_t overlong : {10U, 200U}) {
            const std::string spoilt = packed + std::string(overlong, '\x80') + '\x01' + packed;
            CHECK(failure<TensorProto>(delimited(7, spoilt)).ends_with("incomplete number"));
        }
    }
}

TEST_CASE("counting varints by words agrees with counting them by bytes") {
    support::RandomMessages random(4);
    std::string bytes(128, '\x01');  // the largest sum that a step can have
    std::size_t stops = bytes.size();
    while (bytes.size() < 700) {
        CHECK(wire::count_stops(bytes.data(), bytes.data() + bytes.size()) == stops);
        const std::size_t byte = random.below(256);
        bytes += static_cast<char>(byte);
        stops += byte < 0x80 ? 1U : 0U;
    }
}

TEST_CASE("floats in a row read as they do one by one") {
    for (const int count : {1, 2, 4096, 4097, 9000}) {
        TensorProto tensor;
        std::string floats;
        std::string doubles;
        std::string tagged_floats;
        std::string tagged_doubles;
        std::string one_by_one;
        for (int i = 0; i < count; ++i) {
            const std::string single = little_endian(tensor.float_data.emplace_back(static_cast<float>(i)));
            const std::string twice = little_endian(tensor.double_data.emplace_back(-i));
            floats += single;
            doubles += twice;
            tagged_floats += '\x25' + single;
            tagged_doubles += '\x51' + twice;
            one_by_one += '\x25' + single + '\x51' + twice;
        }
        const std::string packed = delimited(4, floats) + delimited(10, doubles);
        CHECK((detail::protobuf_string(tensor) == packed));
        for (const std::string& bytes : {packed, tagged_floats + tagged_doubles, one_by_one}) {
            CHECK((read<TensorProto>(bytes) == tensor));
        }
    }
}

TEST_CASE("strings come back on either side of each length that has a path of its own") {
    std::vector<std::size_t> sizes = {512, 513, 768, 769, 16'383, 16'384, 65'536};
    for (std::size_t size = 0; size <= 128; ++size) {
        sizes.push_back(size);
    }
    for (const std::size_t size : sizes) {
        const std::string text = letters(size);
        const AttributeProto attribute{.name = text, .strings = {text, text}, .ref_attr_name = text};
        const std::string bytes =
            delimited(1, text) + delimited(9, text) + delimited(9, text) + delimited(21, text);
        CHECK((detail::protobuf_string(attribute) == bytes));
        CHECK((read<AttributeProto>(bytes) == attribute));
    }
}

TEST_CASE("strings that differ only where the pool does not hash them stay apart") {
    const std::string tail(16, 'x');
    const NodeProto node{.input = {"a" + tail, "b" + tail, "b" + tail, "a" + tail},
                         .doc_string = std::string(1U << 20U, 'x')};  // only a large input shares strings
    const auto loaded = read<NodeProto>(detail::protobuf_string(node));
    CHECK(loaded == node);
    CHECK((loaded.input.at(1).data() == loaded.input.at(2).data()));
}

TEST_CASE_TEMPLATE("fields in falling order read as those in rising order", T, AttributeProto, TensorProto) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const T message = support::RandomMessages(seed).make<T>(2);
        CHECK_MESSAGE((read<T>(in_falling_order(detail::protobuf_string(message))) == message), "seed ",
                      seed);
    }
}

TEST_CASE("a list that arrives in many runs is moved only a few times") {
    for (const std::size_t spare : {0U, 1U}) {
        std::vector<std::int64_t> list;
        int moves = 0;
        for (int run = 0; run < 5000; ++run) {
            const std::size_t before = list.capacity();
            wire::extend_list<std::int64_t, true>(&list, 3, spare);
            moves += list.capacity() != before ? 1 : 0;
        }
        CHECK((list.size() == 15'000 && moves < 30));
    }
}

TEST_CASE("threads refuse for its memory exactly what one thread does") {
    // All the attributes are in the first part, which takes more than one thread's share.
    std::string attributes;
    for (int i = 0; i < 1000; ++i) {
        attributes += hex("2a00");
    }
    std::string bytes = delimited(1, attributes);
    for (int i = 0; i < 12; ++i) {
        bytes += delimited(1, delimited(6, std::string(100'000, 'x')));
    }
    constexpr std::uint64_t needed = 13 * sizeof(NodeProto) + 1000 * sizeof(AttributeProto);
    const auto outcome = [&bytes](std::uint64_t budget, unsigned threads) {
        return failure<GraphProto>(
            bytes, {.limits = {.max_expansion = 0, .base_bytes = budget}, .threads = threads});
    };
    CHECK(outcome(needed, 3) == "no error");
    CHECK(outcome(needed - 1, 3).ends_with("raise limits.max_expansion (--max-expansion in the command)"));
    CHECK(outcome(needed - 1, 3) == outcome(needed - 1, 1));
}

#ifdef __cpp_exceptions
TEST_CASE("what any thread throws reaches the caller") {
    std::atomic<int> calls = 0;
    detail::run_on_threads(3, [&calls] { ++calls; });
    const auto throw_once = [&calls] {
        if (--calls == 0) {
            throw std::bad_alloc();
        }
    };
    CHECK_THROWS_AS(detail::run_on_threads(3, throw_once), std::bad_alloc);
}
#endif

TEST_CASE("threads give the same bytes, the same model and the same error") {
    const ModelProto model = large_model();
    std::string bytes = detail::protobuf_string(model);
    CHECK(detail::protobuf_size(model) == bytes.size());
    CHECK(detail::protobuf_size(model, {.threads = 3}) == bytes.size());
    CHECK((detail::protobuf_string(model, {.threads = 3}) == bytes));
    std::string streamed;
    detail::Sink sink([&](std::string_view piece) {
        streamed += piece;
        return Result<void>();
    });
    detail::write_protobuf(model, sink, {.threads = 3});
    CHECK((sink.finish() && streamed == bytes));
    CHECK((read<ModelProto>(bytes, {.threads = 3}) == model));

    for (const std::string node : {"node_12345", "node_20000"}) {
        bytes[bytes.rfind('\x12', bytes.find(node))] = '\x17';
    }
    CHECK(failure<ModelProto>(bytes).find("graph.node[12345]") != std::string::npos);
    CHECK(failure<ModelProto>(bytes, {.threads = 3}) == failure<ModelProto>(bytes));
}

TEST_CASE_TEMPLATE("random messages survive a round trip", T, ModelProto, SequenceProto) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        const T message = support::RandomMessages(seed).make<T>();
        CHECK_MESSAGE((read<T>(detail::protobuf_string(message)) == message), "seed ", seed);
    }
}

TEST_CASE("mutated files load and then survive a round trip, or give a clean error") {
    support::RandomMessages random(3);
    std::map<bool, int> outcomes;
    for (int model = 0; model < 100; ++model) {
        const std::string original = detail::protobuf_string(random.make<ModelProto>(4));
        for (int mutation = 0; mutation < 30; ++mutation) {
            const std::string bytes = random.mutate(original);
            const Result<ModelProto> result = detail::read_protobuf<ModelProto>(std::string_view(bytes));
            ++outcomes[result.has_value()];
            CHECK((result ? read<ModelProto>(detail::protobuf_string(*result)) == *result
                          : result.error().location().offset.value() <= bytes.size()));
        }
    }
    CHECK((outcomes[true] > 100 && outcomes[false] > 100));
}

TEST_CASE("Debian's models come back byte for byte") {
    for (const auto& path : support::models_under(support::debian_folder())) {
        const std::string bytes = support::read_file(path);
        CHECK_MESSAGE((detail::protobuf_string(read<ModelProto>(bytes)) == bytes), path);
    }
}
