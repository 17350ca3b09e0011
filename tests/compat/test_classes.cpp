#include <sstream>
#include <string>
#include <utility>

#include "onnxio/compat/convert.hpp"
#include "onnxio/compat/detail/access.hpp"
#include "onnxio/compat/text.hpp"
#include "onnxio/graph.hpp"
#include "onnxio/onnxio.hpp"
#include "support/random_message.hpp"
#include "support/support.hpp"

using namespace onnxio;

namespace {

using compat::detail::Kind;
using compat::detail::Label;
using onnxio::detail::FieldType;

Kind kind_for(FieldType type) {
    const std::map<FieldType, Kind> kinds{
        {FieldType::int32, Kind::int32},     {FieldType::int64, Kind::int64},
        {FieldType::uint64, Kind::int64},    {FieldType::float32, Kind::float32},
        {FieldType::float64, Kind::float64}, {FieldType::enumeration, Kind::enumeration},
        {FieldType::string, Kind::string},   {FieldType::bytes, Kind::string},
        {FieldType::message, Kind::message},
    };
    return kinds.at(type);
}

/// Holds a class to the field table of its struct. Both ways of listing the fields give a line for each.
class Listing {
public:
    template <Message Struct>
    static std::string of_table() {
        using namespace onnxio::detail;
        std::string lines = concat(Table<Struct>::name, '\n');
        for_each_field<Struct>([&]<class F>(F) {
            std::string_view target;
            if constexpr (F::is_message) {
                target = Table<typename F::Value>::name;
            }
            const Label label = F::is_packed ? Label::packed : F::is_list ? Label::list : Label::plain;
            lines += line(F::number, F::name, kind_for(F::type), label, F::is_oneof, target);
        });
        return lines;
    }

    static std::string of_class(const compat::Message& message,
                                std::initializer_list<std::string_view> names) {
        const compat::detail::Layout& layout = compat::detail::Access::layout(message);
        std::string lines = message.GetTypeName() + '\n';

        for (const compat::detail::Field& field : layout) {
            std::string target;
            if (field.kind == Kind::message) {
                target = compat::detail::BoxedMessage(static_cast<compat::Message*>(field.create()))
                             ->GetTypeName();
            }
            const bool is_oneof = (layout.oneof & compat::detail::bit_of(field.row)) != 0;
            const Label label = field.label == Label::boxed ? Label::plain : field.label;
            lines += line(field.number, names.begin()[field.row], field.kind, label, is_oneof, target);
        }
        return lines;
    }

private:
    static std::string line(std::uint32_t number, std::string_view name, Kind kind, Label label,
                            bool is_oneof, std::string_view target) {
        return onnxio::detail::concat(number, ' ', name, ' ', static_cast<int>(kind), ' ',
                                      static_cast<int>(label), is_oneof ? " oneof " : " ", target, '\n');
    }
};

template <class Enum>
void check_enum(std::initializer_list<std::string_view> names) {
    const auto& values = onnxio::detail::EnumTable<Enum>::values;
    CHECK(names.size() == std::size(values));
    int number = 0;
    for (const std::string_view name : names) {
        CHECK(onnxio::detail::find_enum_name(values, number++) == name);
    }
}

template <Message Root>
void check_conversions(int count) {
    for (int seed = 0; seed < count; ++seed) {
        CAPTURE(seed);
        Root original = support::RandomMessages(static_cast<std::uint64_t>(seed)).make<Root>();
        onnxio::detail::walk<TensorProto>(original, [](TensorProto& tensor, const auto& /*path*/) {
            tensor.data_location = TensorProto::DEFAULT;
        });
        const std::string bytes = serialize(original, {.weights = Weights::verbatim});
        auto converted = to_compat(original);
        CHECK(converted.SerializeAsString() == bytes);
        CHECK(converted.ParseFromString(bytes));
        CHECK(from_compat(converted) == original);
        CHECK(from_compat(std::move(converted)) == original);
    }
}

}  // namespace

TEST_CASE("the lists of the classes' fields and enums agree with the tables") {
#define NAME_OF_FIELD(number, name, Name, shape, T) #name,
#define NAME_OF_VALUE(Enum, value) #value,
#define CHECK_CLASS(Class, Struct)                                                                   \
    CHECK(Listing::of_class(onnx::Class(), {ONNXIO_FIELDS_##Class(NAME_OF_FIELD, NAME_OF_FIELD)}) == \
          Listing::of_table<Struct>());
    ONNXIO_COMPAT_MESSAGES(CHECK_CLASS)
    check_enum<Version>({ONNXIO_VALUES_Version(NAME_OF_VALUE, )});
    check_enum<OperatorStatus>({ONNXIO_VALUES_OperatorStatus(NAME_OF_VALUE, )});
    check_enum<TensorProto::DataType>({ONNXIO_VALUES_TensorProto_DataType(NAME_OF_VALUE, )});
    check_enum<TensorProto::DataLocation>({ONNXIO_VALUES_TensorProto_DataLocation(NAME_OF_VALUE, )});
    check_enum<AttributeProto::AttributeType>({ONNXIO_VALUES_AttributeProto_AttributeType(NAME_OF_VALUE, )});
    check_enum<OptionalProto::DataType>({ONNXIO_VALUES_OptionalProto_DataType(NAME_OF_VALUE, )});
    check_enum<SequenceProto::DataType>({ONNXIO_VALUES_SequenceProto_DataType(NAME_OF_VALUE, )});
#undef CHECK_CLASS
#undef NAME_OF_VALUE
#undef NAME_OF_FIELD
}

TEST_CASE("classes and structs convert to each other, and have the same bytes") {
    check_conversions<ModelProto>(40);
    check_conversions<SequenceProto>(10);
}

TEST_CASE("a class that is moved gives its weights to the struct without a copy") {
    onnx::TensorProto tensor;
    tensor.set_raw_data(std::string(1000, 'w'));
    const void* const weights = tensor.raw_data().data();
    CHECK(from_compat(tensor).raw_data.data() != weights);
    CHECK(from_compat(std::move(tensor)).raw_data.data() == weights);
}

TEST_CASE("parsing opens no data file, and the structs reach it") {
    const support::TempFolder folder;
    Builder builder;
    const String weights = builder.constant<float>({2}, {1.0F, 2.0F});
    builder.output("y", builder.op("Relu", {builder.op("Neg", {weights})}));
    save_model(builder.build(), folder / "model.onnx", {.weights = Weights::external, .size_threshold = 0});

    onnx::ModelProto parsed;
    CHECK(parsed.ParseFromString(support::read_file(folder / "model.onnx")));
    CHECK(!parsed.graph().initializer(0).has_raw_data());
    ModelProto model = from_compat(parsed);
    CHECK(to_compat(model).SerializeAsString() == parsed.SerializeAsString());

    load_external_data(model, {.data_folder = folder.path()});
    infer_shapes(model);
    CHECK(check(model).empty());
    const onnx::GraphProto graph = to_compat(model).graph();
    CHECK(graph.value_info(0).type().tensor_type().shape().dim(0).dim_value() == 2);
    CHECK(graph.initializer(0).raw_data().size() == 8);
    CHECK(graph.initializer(0).data_location() == onnx::TensorProto::DEFAULT);
    CHECK(graph.initializer(0).external_data().empty());
}

TEST_CASE("a list that was handed out still counts after its message is cleared or swapped") {
    onnx::NodeProto node;
    compat::RepeatedPtrField<std::string>& inputs = *node.mutable_input();
    node.Clear();
    onnx::NodeProto().Swap(&node);
    inputs.Add("x");
    CHECK(node.SerializeAsString() == "\n\1x");
}

TEST_CASE("a stream gives fields of any length, and none that is cut short") {
    TensorProto tensor{.float_data = std::vector(20'000, 1.5F),
                       .int64_data = std::vector<std::int64_t>(9'000, -1)};
    tensor.raw_data = Bytes::adopt(std::string(150'000, 'w'));
    const GraphProto graph{.initializer = {tensor, {.name = "small"}}};
    const std::string bytes = serialize(graph);
    onnx::GraphProto parsed;
    std::istringstream whole(bytes);
    CHECK(parsed.ParseFromIstream(&whole));
    CHECK(from_compat(parsed) == graph);
    for (std::size_t size = 1; size < bytes.size(); size += 16'384) {
        std::istringstream cut(bytes.substr(0, size));
        CHECK(!parsed.ParseFromIstream(&cut));
    }
}

TEST_CASE("a length that the stream does not honour claims little memory") {
    std::istringstream stream("\x4A\xFF\xFF\xFF\xFF\x07" + std::string(100'000, 'w'));
    onnx::TensorProto tensor;
    CHECK(!tensor.ParseFromIstream(&stream));
    CHECK(tensor.raw_data().capacity() < 100'000'000);
}

TEST_CASE("JSON shows absent numbers and strings on request, but no absent message or member of a oneof") {
    onnx::TypeProto type;
    type.mutable_tensor_type()->mutable_shape()->add_dim();
    std::string json;
    CHECK(compat::MessageToJsonString(type, &json, {.always_print_primitive_fields = true}).ok());
    CHECK(json == R"({"tensorType":{"elemType":0,"shape":{"dim":[{"denotation":""}]}},"denotation":""})");
}

TEST_CASE("the classes print and read text") {
    onnx::AttributeProto attribute;
    attribute.set_f(1);
    attribute.mutable_t()->add_dims(2);
    CHECK(attribute.DebugString() == "f: 1.0\nt {\n  dims: 2\n}\n");
    CHECK(attribute.ShortDebugString() == "f: 1.0 t { dims: 2 }");

    std::string text;
    compat::StringOutputStream output(&text);
    CHECK(compat::TextFormat::Print(attribute, &output));
    compat::ArrayInputStream input(text.data(), static_cast<int>(text.size()), 3);
    onnx::AttributeProto back;
    back.set_name("to be cleared");
    CHECK(compat::TextFormat::Parse(&input, &back));
    CHECK(back.SerializeAsString() == attribute.SerializeAsString());

    std::string json;
    CHECK(compat::MessageToJsonString(attribute, &json).ok());
    CHECK(json == R"({"f":1.0,"t":{"dims":["2"]}})");
    CHECK(compat::JsonStringToMessage(json, &back).ok());
    CHECK(back.SerializeAsString() == attribute.SerializeAsString());
    CHECK(compat::JsonStringToMessage(R"({"t": {"dim": 1}})", &back).message() ==
          "1:8: onnx.TensorProto has no field 'dim'; did you mean 'dims'? (at '\"dim\": 1}}')");
}
