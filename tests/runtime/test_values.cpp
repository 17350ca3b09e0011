#include "models.hpp"

using namespace models;
using runtime::Session;

namespace {

const TypeProto floats = make_tensor_type(TensorProto::FLOAT);

TypeProto sequence_of(const TypeProto& element) {
    return {.value = TypeProto::Sequence{element}};
}

TypeProto optional_of(const TypeProto& element) {
    return {.value = TypeProto::Optional{element}};
}

TypeProto map_of(TensorProto::DataType key) {
    return {.value = TypeProto::Map{key, make_tensor_type(TensorProto::FLOAT, {})}};
}

SequenceProto scalars(const Floats& values) {
    SequenceProto sequence{.elem_type = SequenceProto::TENSOR};
    for (const float value : values) {
        sequence.tensor_values.push_back(make_tensor({}, {}, {value}));
    }
    return sequence;
}

template <class Message>
Message named(const char* name, Message message) {
    message.name = name;
    return message;
}

/// Runs one node from "x" to "y".
template <class Output>
Output run_node(const NodeProto& node, const TypeProto& from, const TypeProto& to, const runtime::Value& x) {
    ModelProto model = unary("", from, to);
    model.graph.edit().node = {node};
    return std::get<Output>(Session(model).run_values({x}).at(0));
}

}  // namespace

TEST_CASE("an input is read from any storage and alignment") {
    const Session session(unary("Neg", floats, floats));
    const TensorProto raw = make_tensor("x", {2}, {1.F, 2.F});
    TensorProto shifted = raw;
    shifted.raw_data = Bytes::adopt("?" + std::string(raw.raw_data.view())).slice(1, 8);
    const TensorProto typed{.dims = {2}, .data_type = TensorProto::FLOAT, .float_data = {1, 2}};
    for (const TensorProto& x : {raw, shifted, typed}) {
        CHECK(session.run({x}).at(0) == make_tensor("y", {2}, {-1.F, -2.F}));
    }
    CHECK(session.run({make_tensor("x", {0, 3}, Floats())}).at(0) == make_tensor("y", {0, 3}, Floats()));

    const TypeProto bools = make_tensor_type(TensorProto::BOOL);
    const TensorProto wide{.dims = {2}, .data_type = TensorProto::BOOL, .int32_data = {0, 1}};
    CHECK(Session(unary("Not", bools, bools)).run({wide}).at(0) == make_tensor("y", {2}, {true, false}));
}

TEST_CASE("an aligned input is not copied") {
    REQUIRE(detail::ort::check_version());
    const runtime::Value x = make_tensor("x", {100}, Floats(100));
    const auto handle = detail::ort::Feeder(nullptr).convert(x, floats).value();
    void* data = nullptr;
    REQUIRE(detail::ort::result_of(detail::ort::api().GetTensorMutableData(handle.get(), &data)));
    CHECK(data == static_cast<const void*>(std::get<TensorProto>(x).raw_data.data()));
}

TEST_CASE("a result outlives its session and its inputs") {
    Floats buffer(1000, 1.F);
    const TensorProto x{.dims = {1000}, .data_type = TensorProto::FLOAT, .raw_data = Bytes::borrow(buffer)};
    const auto results = Session(unary("Neg", floats, floats), {.fetches = {"y", "x"}}).run({x});
    std::fill(buffer.begin(), buffer.end(), 0.F);
    CHECK(to_vector<float>(results.at(0)) == Floats(1000, -1.F));
    CHECK(to_vector<float>(results.at(1)) == Floats(1000, 1.F));
}

TEST_CASE("strings keep every byte") {
    const TypeProto strings = make_tensor_type(TensorProto::STRING);
    const std::vector<std::string> words{"", "caf\xc3\xa9", std::string("a\0b", 3)};
    const auto results = Session(unary("Identity", strings, strings)).run({make_tensor("x", {3}, words)});
    CHECK(results.at(0) == make_tensor("y", {3}, words));
}

TEST_CASE("types that Python cannot pass go in and come out") {
    const Floats values{0, 1, 1, 0, 1};
    for (const auto type : {TensorProto::BFLOAT16, TensorProto::FLOAT8E4M3FN, TensorProto::INT4,
                            TensorProto::UINT4, TensorProto::INT2, TensorProto::UINT2}) {
        CAPTURE(type_name(type));
        ModelProto model = unary("Cast", make_tensor_type(type), floats);
        model.ir_version = 13;
        model.opset_import[0].version = 25;
        model.graph.edit().node[0].attribute = {make_attribute("to", +TensorProto::FLOAT)};
        const Session session(model, {.fetches = {"x", "y"}});

        const TensorProto raw = make_tensor("x", type, {5}, values);
        CHECK(session.run({raw}) == std::vector{raw, make_tensor("y", {5}, values)});
        const TensorProto empty = make_tensor("x", type, {0}, Floats());
        CHECK(session.run({empty}).at(0) == empty);
    }
}

TEST_CASE("a type that the C API lacks is refused by name") {
    const TypeProto complex = make_tensor_type(TensorProto::COMPLEX64);
    const runtime::Value x = make_tensor("x", TensorProto::COMPLEX64, {1}, {1.F});
    check_error(detail::ort::Feeder(nullptr).convert(x, complex), "takes no tensors of complex64");
}

TEST_CASE("sequences, empty ones too") {
    const Session session(unary("Identity", sequence_of(floats), sequence_of(floats)));
    for (const SequenceProto& x : {scalars({1, 2, 3}), scalars({})}) {
        CHECK(std::get<SequenceProto>(session.run_values({x}).at(0)) == named("y", x));
    }
    SequenceProto mixed = scalars({1});
    mixed.tensor_values.push_back(make_tensor({}, {1}, {1}));
    check_error(session.try_run_values({mixed}),
                "must be seq(float[...]), not a sequence that holds int32[1]");
    check_error(session.try_run({make_tensor("x", {1}, {1.F})}), "must be seq(float[...]), not float[1]");

    const Session giving(unary("SequenceConstruct", floats, sequence_of(floats)));
    check_error(giving.try_run({make_tensor("x", {1}, {1.F})}), "'y' is seq(float[...]), not a tensor");
}

TEST_CASE("optionals are given whole, as what they hold, or not at all") {
    const Session session(unary("Identity", optional_of(floats), optional_of(floats)));
    const TensorProto tensor = make_tensor({}, {1}, {5.F});
    const OptionalProto none{.elem_type = OptionalProto::TENSOR};
    const OptionalProto some{.elem_type = OptionalProto::TENSOR, .tensor_value = tensor};
    CHECK(std::get<OptionalProto>(session.run_values({some}).at(0)) == named("y", some));
    CHECK(std::get<OptionalProto>(session.run_values({tensor}).at(0)) == named("y", some));
    CHECK(std::get<OptionalProto>(session.run_values({none}).at(0)) == named("y", none));
    CHECK(std::get<OptionalProto>(session.run_values({}).at(0)) == named("y", none));
}

TEST_CASE("maps go in") {
    NodeProto node = make_node("DictVectorizer", {"x"}, {"y"},
                               {make_attribute("string_vocabulary", std::vector<String>{"a", "b", "c"})});
    node.domain = "ai.onnx.ml";
    MapProto map{.key_type = TensorProto::STRING, .string_keys = {"c", "a"}, .values = scalars({3, 1})};
    const TypeProto type = map_of(TensorProto::STRING);
    CHECK(to_vector<float>(run_node<TensorProto>(node, type, floats, map)) == Floats{1, 0, 3});

    map.string_keys.pop_back();
    check_error(detail::ort::Feeder(nullptr).convert(map, type), "a map has 1 key but 2 values");

    node.attribute = {make_attribute("int64_vocabulary", std::vector<std::int64_t>{7, 8})};
    const MapProto by_number{.key_type = TensorProto::INT64, .keys = {8}, .values = scalars({2})};
    CHECK(to_vector<float>(run_node<TensorProto>(node, map_of(TensorProto::INT64), floats, by_number)) ==
          Floats{0, 2});
}

TEST_CASE("maps come out") {
    NodeProto node = make_node("ZipMap", {"x"}, {"y"},
                               {make_attribute("classlabels_int64s", std::vector<std::int64_t>{4, 9})});
    node.domain = "ai.onnx.ml";
    const TensorProto x = make_tensor("x", {2, 2}, {1.F, 2.F, 3.F, 4.F});
    const auto numbered = run_node<SequenceProto>(node, floats, sequence_of(map_of(TensorProto::INT64)), x);
    CHECK(numbered.elem_type == SequenceProto::MAP);
    CHECK(numbered.map_values.at(1) ==
          MapProto{.key_type = TensorProto::INT64, .keys = {4, 9}, .values = scalars({3, 4})});

    node.attribute = {make_attribute("classlabels_strings", std::vector<String>{"cat", "dog"})};
    const auto labelled = run_node<SequenceProto>(node, floats, sequence_of(map_of(TensorProto::STRING)), x);
    CHECK(labelled.map_values.at(0) == MapProto{.key_type = TensorProto::STRING,
                                                .string_keys = {"cat", "dog"},
                                                .values = scalars({1, 2})});
}
