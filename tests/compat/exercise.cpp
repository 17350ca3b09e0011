// Uses the generated interface, and prints all that it sees. It builds on libprotobuf and on us, from C++11
// on.
//
// usage: exercise interface | models | damaged | index      the second and third read paths from the input
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <onnx/onnx_pb.h>
#include <unistd.h>

// libonnx needs its main header first.
#include <onnx/onnx-data.pb.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <sstream>

#include "onnxio/compat/detail/fields.hpp"

namespace {

using namespace onnx;
namespace proto = google::protobuf;

/// Long bytes are shown by their size and a hash.
void put(const std::string& bytes) {
    std::uint64_t hash = 0;
    for (const char byte : bytes) {
        hash = hash * 1000003 + static_cast<unsigned char>(byte);
    }
    const bool is_plain =
        std::all_of(bytes.begin(), bytes.end(), [](char c) { return c >= ' ' && c <= '~'; });
    if (is_plain && bytes.size() < 80) {
        std::cout << '"' << bytes << "\" ";
    } else {
        std::cout << bytes.size() << '#' << hash << ' ';
    }
}

template <class Number>
auto put(Number number) -> decltype(static_cast<void>(+number)) {
    std::cout << +number << ' ';
}

#define DECLARE(Class, Struct)      \
    void put(const Class& message); \
    void fill(Class* message, int depth);
ONNXIO_COMPAT_MESSAGES(DECLARE)

template <class List>
void put_list(const List& list) {
    std::cout << "[ ";
    for (const auto& element : list) {
        put(element);
    }
    std::cout << "] ";
}

void put_all() {
    std::cout << '\n';
}

template <class First, class... Rest>
void put_all(const First& first, const Rest&... rest) {
    put(first);
    put_all(rest...);
}

// clang-format off

/// Prints the line and the values, which must have no effect on each other.
#define SHOW(...) std::cout << __LINE__ << ": ", put_all(__VA_ARGS__)

// Reading every field.
#define PUT_NUMBER(name) if (message.has_##name()) { std::cout << #name "="; put(message.name()); }
#define PUT_NUMBERS(name) if (message.name##_size() != 0) { std::cout << #name "="; put_list(message.name()); }
#define PUT_ENUM PUT_NUMBER
#define PUT_STRING PUT_NUMBER
#define PUT_RARE PUT_NUMBER
#define PUT_MESSAGE PUT_NUMBER
#define PUT_PACKED PUT_NUMBERS
#define PUT_STRINGS PUT_NUMBERS
#define PUT_MESSAGES PUT_NUMBERS
#define PUT_FIELD(number, name, Name, shape, T) PUT_##shape(name)

// Writing every field, with each of its accessors.
#define FILL_NUMBER(number, name, T) \
    message->set_##name(static_cast<T>(static_cast<T>(depth) - (number)));
#define FILL_ENUM(number, name, T) \
    message->set_##name(static_cast<T>(1));
#define FILL_STRING(number, name, T) \
    message->set_allocated_##name(new T("given")); \
    message->set_##name(*std::unique_ptr<T>(message->release_##name()) + "!"); \
    message->set_##name(message->name().c_str(), 3); \
    *message->mutable_##name() += #name;
#define FILL_RARE FILL_STRING
#define FILL_MESSAGE(number, name, T) \
    fill(message->mutable_##name(), depth - 1); \
    message->set_allocated_##name(message->release_##name());
#define FILL_NUMBERS(number, name, T) \
    message->add_##name(number); \
    message->mutable_##name()->Add(static_cast<T>(-depth)); \
    message->set_##name(0, static_cast<T>(message->name(0) * 1000));
#define FILL_PACKED FILL_NUMBERS
#define FILL_STRINGS(number, name, T) \
    message->add_##name(#name); \
    message->add_##name("a\0b", 3); \
    *message->add_##name() = message->name(0); \
    message->set_##name(0, message->name(2) + "?"); \
    message->set_##name(2, "abc", 2); \
    message->mutable_##name(2)->push_back('c');
#define FILL_MESSAGES(number, name, T) \
    fill(message->add_##name(), depth - 1); \
    fill(message->mutable_##name(message->name##_size() - 1), depth - 2); \
    message->mutable_##name()->Add();
#define FILL_FIELD(number, name, Name, shape, T) FILL_##shape(number, name, T)

#define DEFINE(Class, Struct) \
    void put(const Class& message) { \
        std::cout << "{ "; \
        ONNXIO_FIELDS_##Class(PUT_FIELD, PUT_FIELD) \
        std::cout << "} "; \
    } \
    void fill(Class* message, int depth) { \
        if (depth > 0) { \
            ONNXIO_FIELDS_##Class(FILL_FIELD, FILL_FIELD) \
        } \
    }
ONNXIO_COMPAT_MESSAGES(DEFINE)

#define CLEAR_FIELD(number, name, Name, shape, T) \
    message.clear_##name(); \
    SHOW(static_cast<int>(Self::k##Name##FieldNumber), message.SerializeAsString());
#define USE_CLASS(Class, Struct) { \
        using Self = onnx::Struct; \
        Class message; \
        fill(&message, 3); \
        use_message(message); \
        SHOW(message); \
        ONNXIO_FIELDS_##Class(CLEAR_FIELD, CLEAR_FIELD) \
    }

#define USE_VALUE(Enum, value) SHOW(Enum##_##value, Self::value, Enum##_Name(Self::value));
#define USE_ENUM(Class, Short) { \
        using Self = Class; \
        ONNXIO_VALUES_##Class##_##Short(USE_VALUE, Class##_##Short) \
        SHOW(Class::Short##_MIN, Class::Short##_MAX, +Class::Short##_ARRAYSIZE, Class##_##Short##_##Short##_MAX); \
        for (int number = -1; number <= Class::Short##_ARRAYSIZE; ++number) { \
            Class::Short parsed = Class::Short##_MIN; \
            const bool is_parsed = Class::Short##_Parse(Class::Short##_Name(number), &parsed); \
            SHOW(Class::Short##_IsValid(number), Class##_##Short##_IsValid(number), is_parsed, parsed); \
        } \
    }
#define USE_PLAIN_VALUE(Enum, value) SHOW(value, Enum##_Name(value), Enum##_IsValid(value));

// clang-format on

std::string bytes_of(const proto::MessageLite& message) {
    return message.SerializeAsString();
}

/// What every message has.
template <class Class>
void use_message(const Class& same) {
    const proto::Message& message = same;
    const Class& empty = Class::default_instance();
    Class copy(same);
    copy.MergeFrom(same);
    Class other(std::move(copy));
    SHOW(std::string(message.GetTypeName()), message.ByteSizeLong(), bytes_of(other), bytes_of(empty));
    copy = same;
    copy.Swap(&other);
    SHOW(bytes_of(copy), bytes_of(other));
    copy.Clear();
    other.CopyFrom(copy);
    SHOW(copy, other.ByteSizeLong(), other.IsInitialized());
}

void use_classes() {
    ONNXIO_COMPAT_MESSAGES(USE_CLASS)
}

void use_enums() {
    for (int number = 0; number <= TensorProto::INT2; ++number) {  // we know later types than the reference
        SHOW(TensorProto::DataType_Name(number), TensorProto_DataType_IsValid(number));
    }
    USE_ENUM(TensorProto, DataLocation)
    USE_ENUM(AttributeProto, AttributeType)
    USE_ENUM(OptionalProto, DataType)
    USE_ENUM(SequenceProto, DataType)
    ONNXIO_VALUES_Version(USE_PLAIN_VALUE, Version);
    ONNXIO_VALUES_OperatorStatus(USE_PLAIN_VALUE, OperatorStatus);
    SHOW(Version_MIN, Version_MAX, Version_ARRAYSIZE, Version::IR_VERSION);
}

void use_oneofs() {
    TensorShapeProto_Dimension dim;
    SHOW(dim.value_case() == TensorShapeProto::Dimension::VALUE_NOT_SET);
    dim.set_dim_value(7);
    SHOW(dim.value_case() == TensorShapeProto::Dimension::kDimValue, dim.has_dim_param(), dim.dim_param());
    dim.set_dim_param("N");
    dim.clear_dim_value();
    SHOW(dim.value_case(), dim.has_dim_value(), dim.dim_value(), dim.dim_param());
    dim.clear_value();
    SHOW(dim.value_case(), dim.dim_param());

    TypeProto type;
    type.mutable_tensor_type()->set_elem_type(TensorProto::FLOAT);
    TypeProto other;
    other.mutable_map_type()->set_key_type(TensorProto_DataType_INT64);
    type.MergeFrom(other);
    SHOW(type.value_case() == TypeProto::ValueCase::kMapType, type.tensor_type().elem_type(), type);
    type.mutable_tensor_type();
    SHOW(type, type.release_map_type() == nullptr);
    type.set_allocated_map_type(nullptr);
    SHOW(type.value_case(), SimpleShardedDimProto().dim_case() == SimpleShardedDimProto::DIM_NOT_SET);
}

/// What both kinds of list have. The list starts with five elements.
template <class List>
void use_list(List list) {
    list.SwapElements(0, 3);
    list.RemoveLast();
    list.Reserve(100);
    *list.Mutable(1) = list.Get(0);
    list[2] = list.at(3);
    SHOW(list.size(), list.empty(), list.Capacity() >= 100, *list.rbegin(), list.cend() - list.cbegin());
    List other(list.begin() + 1, list.end());
    other.MergeFrom(list);
    other.Add(list.rbegin(), list.rend());
    put_list(other);
    std::sort(other.begin(), other.end());
    SHOW(*other.erase(other.begin() + 1, other.begin() + 3));
    other.erase(std::unique(other.begin(), other.end()), other.end());
    other.erase(other.begin());
    list.Swap(&other);
    put_list(list);
    list.CopyFrom(other);
    other.Clear();
    other.Assign(list.begin(), list.begin() + 2);
    std::copy(list.begin(), list.end(), proto::RepeatedFieldBackInserter(&other));
    *other.Add() = list[0];
    put_list(other);
}

void use_lists() {
    AttributeProto attribute;
    for (int i = 0; i < 5; ++i) {
        attribute.add_ints(i * i);
        attribute.add_strings(std::to_string(i));
    }
    use_list<proto::RepeatedField<proto::int64>>(attribute.ints());
    use_list<proto::RepeatedPtrField<std::string>>(attribute.strings());

    proto::RepeatedField<proto::int64>& ints = *attribute.mutable_ints();
    proto::int64 removed[2] = {};
    ints.ExtractSubrange(1, 2, removed);
    ints.Resize(6, -1);
    ints.Truncate(5);
    ints.Set(0, removed[1]);
    ints.mutable_data()[1] += ints.data()[2];
    SHOW(attribute);

    GraphProto graph;
    NodeProto* const first = graph.add_node();
    const std::string& input = *first->add_input();
    for (int i = 0; i < 100; ++i) {
        graph.add_node()->set_name(std::to_string(i));
        first->add_input("x");
    }
    proto::RepeatedPtrField<NodeProto>& nodes = *graph.mutable_node();
    nodes.SwapElements(0, 99);
    nodes.DeleteSubrange(1, 95);
    SHOW(&graph.node(4) == first, &first->input(0) == &input);
    const NodeProto& last = graph.node(5);
    nodes.RemoveLast();
    SHOW(last.name());  // it is cleared, and not destroyed
    SHOW(graph.add_node() == &last);
    nodes.RemoveLast();
    first->clear_input();
    NodeProto* extracted[2] = {};
    nodes.ExtractSubrange(0, 2, extracted);
    nodes.AddAllocated(extracted[1]);
    nodes.Add(std::move(*extracted[0]));
    delete extracted[0];
    nodes.AddAllocated(nodes.ReleaseLast());
    SHOW(graph);
    *proto::RepeatedPtrFieldBackInserter(&nodes) = graph.node(0);
    std::sort(nodes.pointer_begin(), nodes.pointer_end(),
              [](const NodeProto* a, const NodeProto* b) { return a->name() < b->name(); });
    SHOW(graph, graph.node().data()[0] == first, nodes.mutable_data()[1] == &nodes[1]);
}

/// Messages with their lengths before them, and a stream's limits.
void use_coded_streams() {
    NodeProto node;
    fill(&node, 2);
    std::string bytes;
    {
        proto::io::StringOutputStream stream(&bytes);
        proto::io::CodedOutputStream output(&stream);
        output.WriteVarint32(static_cast<proto::uint32>(node.ByteSizeLong()));
        node.SerializeWithCachedSizes(&output);
        output.WriteLittleEndian32(0x01020304);
        output.WriteLittleEndian64(5);
        output.WriteVarint64(~proto::uint64{0});
        output.WriteString("the end");
        SHOW(output.ByteCount(), output.HadError());
    }
    proto::io::ArrayInputStream stream(bytes.data(), static_cast<int>(bytes.size()), 7);
    {
        proto::io::CodedInputStream input(&stream);
        proto::uint32 narrow = 0;
        proto::uint64 wide = 0;
        std::string text;
        SHOW(input.ReadVarint32(&narrow), input.BytesUntilLimit());
        const proto::io::CodedInputStream::Limit outer = input.PushLimit(static_cast<int>(narrow));
        SHOW(input.BytesUntilLimit());
        SHOW(node.ParseFromCodedStream(&input) && input.ConsumedEntireMessage());
        input.PopLimit(outer);
        SHOW(input.ReadLittleEndian32(&narrow) && input.Skip(8) && input.ReadVarint64(&wide) &&
             input.ReadString(&text, 3));
        SHOW(bytes, node, narrow, wide, text, input.CurrentPosition());
    }
    SHOW(stream.ByteCount());
    SHOW(stream.Skip(3));
    SHOW(stream.Skip(3));

    bytes = node.SerializeAsString();
    for (const int limit : {0, 5, 8, static_cast<int>(bytes.size())}) {
        proto::io::ArrayInputStream whole(bytes.data(), static_cast<int>(bytes.size()));
        proto::io::CodedInputStream input(&whole);
        input.SetTotalBytesLimit(limit);
        SHOW(limit, node.ParseFromCodedStream(&input) && input.ConsumedEntireMessage());
    }
    for (const int depth : {0, 1, 2, 3}) {
        proto::io::CodedInputStream input(reinterpret_cast<const proto::uint8*>(bytes.data()),
                                          static_cast<int>(bytes.size()));
        input.SetRecursionLimit(depth);
        SHOW(depth, node.ParseFromCodedStream(&input));
    }
}

void use_failures() {
    ModelProto model;
    std::ifstream missing("/nonexistent/model.onnx");
    std::istringstream empty;
    std::ofstream unopened;
    char small[2];
    SHOW(model.ParseFromIstream(&missing));
    SHOW(model.ParseFromIstream(&empty));
    SHOW(model.ParseFromFileDescriptor(-1));
    SHOW(model.ParseFromArray(nullptr, 0));
    SHOW(proto::TextFormat::ParseFromString("no_such_field: 1", &model));
    SHOW(proto::util::JsonStringToMessage("{\"noSuchField\": 1}", &model).ok());
    model.set_doc_string("long enough");
    proto::io::ArrayOutputStream full(small, sizeof small);
    SHOW(model.SerializeToOstream(&unopened), model.SerializeToArray(small, sizeof small),
         model.SerializeToFileDescriptor(-1), model.SerializeToZeroCopyStream(&full));

    for (const int levels : {50, 51}) {
        TypeProto type;
        TypeProto* inner = &type;
        for (int i = 0; i < levels; ++i) {
            inner = inner->mutable_sequence_type()->mutable_elem_type();
        }
        SHOW(type.ParseFromString(type.SerializeAsString()));
    }
}

/// The two sides spell real numbers differently, so this message has none.
void use_text() {
    NodeProto node;
    SHOW(proto::TextFormat::ParseFromString("op_type: 'a_\"b\": ' input: ['x_y', '']", &node));
    SHOW(proto::TextFormat::MergeFromString("attribute { ints: 1 type: INTS t { } ref_attr_name: '\\n' }",
                                            &node));
    std::string text;
    SHOW(proto::TextFormat::PrintToString(node, &text));
    for (int style = 0; style < 8; ++style) {
        proto::util::JsonPrintOptions options;
        options.add_whitespace = style % 2 != 0;
        options.preserve_proto_field_names = style / 2 % 2 != 0;
        options.always_print_fields_with_no_presence = style / 4 != 0;
        std::string json;
        SHOW(proto::util::MessageToJsonString(node, &json, options).ok());
        text += json;
    }
    std::cout << text << '\n';

    proto::util::JsonParseOptions lenient;
    lenient.ignore_unknown_fields = true;
    const char* const newer = R"({"a": {"name": [1, {"b": null}, []]}, "name": "n", "c": "d", "e": null,
        "attribute": [{"x": [{}], "type": "LATER", "i": 1}, {"type": "INT"}], "z": []})";
    node.Clear();  // we clear it as protobuf 3.21 does, and the reference is newer
    SHOW(proto::util::JsonStringToMessage(newer, &node, lenient).ok());
    SHOW(node);
    SHOW(proto::util::JsonStringToMessage(R"({"a": 1, "name": []})", &node, lenient).ok());
}

/// Each way in and out must give the same bytes.
void use_formats(const std::string& bytes) {
    const int size = static_cast<int>(bytes.size());
    ModelProto model;
    const auto holds_bytes = [&](bool is_parsed) { put(is_parsed && model.SerializeAsString() == bytes); };
    holds_bytes(model.ParseFromString(bytes));
    holds_bytes(model.ParseFromArray(bytes.data(), size));
    proto::io::ArrayInputStream array(bytes.data(), size, 1000);
    holds_bytes(model.ParseFromZeroCopyStream(&array));
    std::istringstream stream(bytes);
    proto::io::IstreamInputStream buffered(&stream);
    proto::io::CodedInputStream coded(&buffered);
    holds_bytes(model.ParsePartialFromCodedStream(&coded));

    std::string written(bytes.size(), '\0');
    put(model.SerializeToArray(&written[0], size) && written == bytes);
    put(model.AppendToString(&written) && written == bytes + bytes);
    put(model.SerializeToString(&written) && written == bytes);
    std::ostringstream out;
    put(model.SerializeToOstream(&out));
    {
        proto::io::OstreamOutputStream blocks(&out, 100);
        put(model.SerializeToZeroCopyStream(&blocks));
    }
    put(out.str() == bytes + bytes);

    std::FILE* const file = std::tmpfile();
    put(model.SerializeToFileDescriptor(fileno(file)));
    proto::io::FileOutputStream file_output(dup(fileno(file)));
    put(model.SerializeToZeroCopyStream(&file_output) && file_output.Close());
    lseek(fileno(file), size, SEEK_SET);
    holds_bytes(model.ParseFromFileDescriptor(fileno(file)));
    lseek(fileno(file), size, SEEK_SET);
    proto::io::FileInputStream file_input(fileno(file));
    holds_bytes(model.ParseFromZeroCopyStream(&file_input));
    std::fclose(file);
    SHOW(model.MergeFromString(bytes));
    SHOW(bytes_of(model));
}

void use_text_formats(ModelProto model) {
    model.DiscardUnknownFields();
    ModelProto back;
    std::string text;
    put(proto::TextFormat::PrintToString(model, &text) && proto::TextFormat::ParseFromString(text, &back));
    SHOW(bytes_of(back));
}

/// What a converter does to a graph.
void edit(ModelProto* model) {
    GraphProto* const graph = model->mutable_graph();
    for (NodeProto& node : *graph->mutable_node()) {
        node.set_name(node.op_type() + "_" + node.name());
        node.mutable_input()->Add("extra");
        node.mutable_input()->SwapElements(0, node.input_size() - 1);
        if (node.attribute_size() > 1) {
            node.mutable_attribute()->DeleteSubrange(0, 1);
        }
    }
    std::reverse(graph->mutable_node()->begin(), graph->mutable_node()->end());
    for (const TensorProto& tensor : graph->initializer()) {
        AttributeProto* const value = graph->add_node()->add_attribute();
        value->set_type(AttributeProto::TENSOR);
        *value->mutable_t() = tensor;
    }
    graph->clear_initializer();
    for (int i = 0; i < graph->input_size(); ++i) {
        graph->mutable_input(i)
            ->mutable_type()
            ->mutable_tensor_type()
            ->mutable_shape()
            ->add_dim()
            ->set_dim_param("N");
    }
    graph->mutable_input()->Swap(graph->mutable_output());
    model->set_ir_version(IR_VERSION);
}

void use_model(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    ModelProto model;
    const bool is_parsed = model.ParseFromIstream(&file);
    std::cout << path << ' ' << is_parsed << '\n';
    if (is_parsed) {
        SHOW(model, model.ByteSizeLong(), bytes_of(model));
        use_formats(bytes_of(model));
        use_text_formats(model);
        edit(&model);
        SHOW(bytes_of(model));
    }
}

/// libprotobuf spells the varints of unknown fields anew, and we keep their bytes, so only the rest is shown.
void use_damaged(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::stringstream stream;
    stream << file.rdbuf();
    ModelProto model;
    ModelProto streamed;
    const bool is_parsed = model.ParseFromString(stream.str());
    stream.clear();
    std::cout << path << ' ' << is_parsed << ' ' << streamed.ParseFromIstream(&stream) << '\n';
    if (is_parsed) {
        put(bytes_of(model) == bytes_of(streamed));
        model.DiscardUnknownFields();
        SHOW(bytes_of(model));
    }
}

}  // namespace

int main(int argc, char** argv) {
    GOOGLE_PROTOBUF_VERIFY_VERSION;
    const std::string mode = argc > 1 ? argv[1] : "";
    std::cout.precision(17);
    if (mode == "interface") {
        use_classes();
        use_enums();
        use_oneofs();
        use_lists();
        use_coded_streams();
        use_failures();
        use_text();
    } else if (mode == "index") {
        put(NodeProto().input(2));
    }
    for (std::string path; std::getline(std::cin, path);) {
        mode == "models" ? use_model(path) : use_damaged(path);
    }
    proto::ShutdownProtobufLibrary();
}
