#include <complex>

#include "onnxio/tensorflow.hpp"
#include "onnxio/tensorflow/detail/events.hpp"
#include "support/support.hpp"

#if ONNXIO_HAS_JSON
#include <nlohmann/json.hpp>
#endif

using namespace onnxio::tf;
using onnxio::Bytes;
using onnxio::LogLevel;
using onnxio::detail::join;

namespace {

template <class T>
concept Readable = requires(const NodeDef& node) { to_vector<T>(node); };

static_assert(Readable<std::string> && !Readable<std::string_view>);

TensorShapeProto shape_of(const std::vector<std::int64_t>& sizes) {
    TensorShapeProto shape;
    for (const std::int64_t size : sizes) {
        shape.dim.push_back({.size = size});
    }
    return shape;
}

GraphDef identity_graph() {
    NodeDef input{.name = "Input", .op = "Placeholder"};
    input.attr["shape"].value = shape_of({-1, 3});
    input.attr["dtype"].value = DT_FLOAT;
    return {.node = {input, {.name = "Identity", .op = "Identity", .input = {"Input"}}}};
}

std::string names(const std::vector<TensorInfo>& tensors) {
    std::vector<std::string> list;
    for (const TensorInfo& tensor : tensors) {
        list.push_back(tensor.name);
    }
    return join(list, " ");
}

std::string messages(const GraphDef& graph, LogLevel level = LogLevel::warning) {
    std::vector<std::string> lines;
    const FrozenGraph frozen(graph,
                             {[&](LogLevel, std::string_view line) { lines.emplace_back(line); }, level});
    return join(lines, "\n");
}

template <class T>
bool fails_with(const onnxio::Result<T>& result, std::string_view words) {
    return !result && result.error().cause().find(words) != std::string::npos;
}

/// A length-delimited field of under 128 bytes.
std::string field(int number, const std::string& content) {
    return std::string{static_cast<char>(number * 8 + 2), static_cast<char>(content.size())} + content;
}

}  // namespace

TEST_CASE("a placeholder and an identity give one input and one output") {
    const FrozenGraph frozen(identity_graph());
    CHECK(frozen.inputs() == std::vector{TensorInfo{"Input:0", DT_FLOAT, std::vector<std::int64_t>{-1, 3}}});
    CHECK(frozen.outputs() == std::vector{TensorInfo{"Identity:0"}});
    CHECK(frozen.graph() == identity_graph());
    CHECK(frozen.find("^Identity")->op == "Identity");
    CHECK(messages(identity_graph()).empty());
}

TEST_CASE("an empty shape is a scalar, except in the oldest graphs") {
    GraphDef graph = identity_graph();
    graph.node[0].attr["shape"].value = shape_of({});
    CHECK(FrozenGraph(graph).inputs()[0].shape == std::vector<std::int64_t>());
    graph.versions.edit().producer = 21;
    CHECK_FALSE(FrozenGraph(graph).inputs()[0].shape);
    graph.node[0].attr["_output_shapes"].edit_list().shape = {shape_of({2})};
    CHECK(FrozenGraph(graph).inputs()[0].shape == std::vector<std::int64_t>{2});
}

TEST_CASE("outputs are the unused nodes that give a result") {
    GraphDef graph{.node = {{.name = "late", .op = "Relu", .input = {"split:1", "^ordered"}},
                            {.name = "queue", .op = "PaddingFIFOQueueV2"},
                            {.name = "split", .op = "Split", .input = {"queue"}},
                            {.name = "ordered", .op = "Neg", .input = {"queue"}},
                            {.name = "a/while/b", .op = "Neg", .input = {"queue"}},
                            {.name = "norm", .op = "FusedBatchNormV3", .input = {"queue"}},
                            {.name = "save", .op = "SaveV2", .input = {"queue"}},
                            {.name = "own", .op = "procedure", .input = {"queue"}},
                            {.name = "call", .op = "PartitionedCall", .input = {"queue"}}}};
    graph.node.back().attr["Tout"].edit_list();
    graph.library.edit().function = {{.signature = OpDef{.name = "procedure"}}};
    FrozenGraph frozen(graph);
    CHECK(names(frozen.inputs()) == "queue:0");
    CHECK(names(frozen.outputs()) == "late:0");
    CHECK(messages(graph).starts_with("node 'save' cannot be an output"));
    CHECK(fails_with(frozen.try_set_outputs({"call"}), "produces no tensor"));
    frozen.mark_all_outputs();
    CHECK(names(frozen.outputs()) == "late:0 queue:0 split:0 ordered:0 a/while/b:0 norm:0");

    const auto& operators = onnxio::detail::tf_operators_without_output;
    CHECK(std::is_sorted(std::begin(operators), std::end(operators)));
}

TEST_CASE("explicit outputs must exist") {
    FrozenGraph frozen(identity_graph());
    frozen.set_outputs({"Input", "Identity:1"});
    CHECK(fails_with(frozen.try_set_outputs({"Input", "Identiy:0"}),
                     "no node 'Identiy'; did you mean 'Identity'?"));
    CHECK(names(frozen.outputs()) == "Input:0 Identity:1");

    struct Converts {
        operator std::vector<std::string>() const { return {"Input"}; }
    };
    frozen.set_outputs(Converts());
    CHECK(names(frozen.outputs()) == "Input:0");
    frozen.set_outputs(std::vector<onnxio::String>{"Identity"});
    CHECK(names(frozen.outputs()) == "Identity:0");
}

TEST_CASE("faults are warnings, and the level decides what is heard") {
    const GraphDef graph{
        .node = {{.name = "w", .op = "VariableV2"}, {.name = "w", .op = "NoOp", .input = {"x:1"}}}};
    CHECK(messages(graph) ==
          "more than one node is named 'w'\n"
          "node 'w' reads 'x:1', which the graph lacks\n"
          "the graph is not frozen: it lacks the values of 1 variable, such as 'w'\n"
          "the graph has no node that looks like an output");
    CHECK(messages(graph, LogLevel::debug).ends_with("the graph has 2 nodes, 0 inputs and 0 outputs"));
    CHECK(messages(graph, LogLevel::info) == messages(graph, LogLevel::debug));
    CHECK(messages(graph, LogLevel::error).empty());
    CHECK(messages(graph, LogLevel::off).empty());
}

TEST_CASE("a graph comes back from each format") {
    GraphDef graph = identity_graph();
    graph.node[1].attr["zero"].value = 0;
    graph.node[1].attr["empty"].edit_s() = "";
    graph.node[1].attr["body"].edit_func().attr["T"].value = static_cast<DataType>(999);
    graph.debug_info.edit().frames_by_id[~std::uint64_t{0}].line = 0;
    const support::TempFolder folder;
    for (const char* name : {"graph.pb", "graph.pbtxt", "graph.json"}) {
        onnxio::save(graph, folder / name);
        if (ONNXIO_HAS_JSON || name != std::string("graph.json")) {
            CHECK(load_frozen(folder / name).graph() == graph);
        }
    }
    CHECK(load_frozen(Bytes::adopt(onnxio::serialize(graph))).graph() == graph);
    CHECK(load_frozen_from_string("node { op: 'NoOp' }", {.format = "textproto"}).graph().node.size() == 1);
#if ONNXIO_HAS_JSON
    CHECK(nlohmann::json(graph).get<GraphDef>() == graph);
#endif
}

TEST_CASE("other files are named for what they are") {
    const std::string graph = field(1, field(1, "x") + field(2, "NoOp"));
    const std::string meta_graph = field(1, field(2, "") + field(5, "2.19")) + field(2, graph);
    CHECK(try_load_frozen_from_string(graph));
    CHECK(fails_with(try_load_frozen_from_string(meta_graph), "checkpoint"));
    CHECK(fails_with(try_load_frozen_from_string("\x08\x01" + field(2, meta_graph)), "SavedModel"));
    CHECK(fails_with(try_load_frozen_from_string("\x08\x09" + field(7, field(2, "g"))), "ONNX model"));
    CHECK(fails_with(try_load_frozen_from_string(field(2, "maker") + field(7, field(2, "g"))), "ONNX model"));
    CHECK(fails_with(try_load_frozen_from_string("....\x57\xFB\x80\x8B\x24\x75\x47\xDB"), "checkpoint"));
    CHECK(fails_with(try_load_frozen_from_string(field(9, "x")), "not a TensorFlow graph"));
    CHECK(fails_with(try_load_frozen_from_string("ir_version: 9", {.format = "textproto"}), "ONNX model"));

    const support::TempFolder folder;
    support::write_file(folder / "saved_model.pbtxt", "saved_model_schema_version: 1");
    support::write_file(folder / "checkpoint", "model_checkpoint_path: 'model'");
    support::write_file(folder / "model.index", "");
    support::write_file(folder / "model.data-00000-of-00001", "\xFF");
    CHECK(fails_with(try_load_frozen(folder.path()), "SavedModel"));
    CHECK(fails_with(try_load_frozen(folder / "saved_model.pbtxt"), "SavedModel"));
    for (const char* name : {"checkpoint", "model", "model.data-00000-of-00001"}) {
        CHECK(fails_with(try_load_frozen(folder / name), "checkpoint"));
    }
    CHECK(fails_with(try_load_frozen(folder / "missing.pb"), "cannot open"));
}

TEST_CASE("a short list repeats its last value, and an empty one means zeros") {
    TensorProto tensor{.dtype = DT_FLOAT, .tensor_shape = shape_of({2, 2}), .float_val = {1, 2}};
    CHECK(to_vector<float>(tensor) == std::vector<float>{1, 2, 2, 2});
    CHECK(to_vector<int>(tensor, 1, 2) == std::vector{2, 2});
    CHECK(to_onnx(tensor).dims == std::vector<std::int64_t>{2, 2});
    tensor.float_val.clear();
    CHECK(to_vector<double>(tensor) == std::vector<double>(4));

    tensor.tensor_shape = shape_of({1 << 20, 1 << 20});
    CHECK(fails_with(try_to_vector<float>(tensor), "limits.base_bytes"));
    tensor.tensor_shape = shape_of({-1});
    CHECK(fails_with(try_to_vector<float>(tensor), "negative"));
}

TEST_CASE("each type is read from its own list") {
    const auto three = [](TensorProto tensor) {
        tensor.tensor_shape = shape_of({3});
        return tensor;
    };
    using Reals = std::vector<double>;
    CHECK(to_vector<double>(three({.dtype = DT_DOUBLE, .double_val = {0.1}})) == Reals{0.1, 0.1, 0.1});
    CHECK(to_vector<double>(three({.dtype = DT_HALF, .half_val = {0x3C00, 0xC000}})) == Reals{1, -2, -2});
    CHECK(to_vector<double>(three({.dtype = DT_BFLOAT16, .half_val = {0x3F80}})) == Reals{1, 1, 1});
    CHECK(to_vector<double>(three({.dtype = DT_FLOAT8_E5M2, .float8_val = "\x3C\x40"})) == Reals{1, 2, 2});
    CHECK(to_vector<double>(three({.dtype = DT_FLOAT4_E2M1FN, .float8_val = "\x07\x01"})) ==
          Reals{6, 0.5, 0.5});
    CHECK(to_vector<double>(three({.dtype = DT_QINT8, .int_val = {-128, 5}})) == Reals{-128, 5, 5});
    CHECK(to_vector<double>(three({.dtype = DT_INT4, .int_val = {-8, 7, -1}})) == Reals{-8, 7, -1});
    CHECK(to_vector<double>(three({.dtype = DT_INT64, .int64_val = {-1}})) == Reals{-1, -1, -1});
    CHECK(to_vector<double>(three({.dtype = DT_UINT32, .uint32_val = {4000000000}})) == Reals{4e9, 4e9, 4e9});
    CHECK(to_vector<double>(three({.dtype = DT_UINT64, .uint64_val = {7}})) == Reals{7, 7, 7});
    CHECK(to_vector<bool>(three({.dtype = DT_BOOL, .bool_val = {0, 1}})) == std::vector{false, true, true});
    CHECK(to_vector<std::complex<float>>(three({.dtype = DT_COMPLEX64, .scomplex_val = {1, 2, 3, 4}})) ==
          std::vector<std::complex<float>>{{1, 2}, {3, 4}, {3, 4}});
    CHECK(join(to_vector<std::string>(three({.dtype = DT_STRING, .string_val = {"a", "b"}})), ",") ==
          "a,b,b");
    CHECK(fails_with(try_to_vector<int>(three({.dtype = DT_RESOURCE})), "resource"));
}

TEST_CASE("tensor_content is shared, and must fit") {
    NodeDef node{.name = "w", .op = "Const"};
    CHECK(fails_with(try_to_onnx(node), "not a constant"));
    TensorProto& tensor = node.attr["value"].edit_tensor();
    tensor = {.dtype = DT_INT16,
              .tensor_shape = shape_of({2}),
              .tensor_content = Bytes::copy(std::string("\1\2ab"))};
    CHECK(to_vector<int>(node) == std::vector{0x0201, 0x6261});
    CHECK(to_onnx(node).raw_data.data() == tensor.tensor_content.data());
    tensor.dtype = DT_INT32;
    CHECK(fails_with(try_to_onnx(node), "tensor 'w': it needs 8 bytes"));
    tensor.dtype = DT_STRING;
    CHECK(fails_with(try_to_onnx(node), "does not hold 2 strings"));
    tensor.tensor_content = Bytes::copy(std::string("\1\2abc"));
    CHECK(join(to_vector<std::string>(node), ",") == "a,bc");
}

TEST_CASE("an event file has TensorFlow's records") {
    std::string record;
    onnxio::detail::append_record(record, {.wall_time = 1.0, .file_version = "brain.Event:2"});
    CHECK(record == std::string("\x18\0\0\0\0\0\0\0\xA3\x7F\x4B\x22\x09\0\0\0\0\0\0\xF0\x3F\x1A\x0D"
                                "brain.Event:2\x86\xBF\x57\x7A",
                                40));

    const support::TempFolder folder;
    const std::filesystem::path file = write_tensorboard(identity_graph(), folder / "new" / "logs");
    CHECK(support::read_file(file).find(onnxio::serialize(identity_graph())) != std::string::npos);
    CHECK(fails_with(try_write_tensorboard(identity_graph(), file), "cannot create the folder"));
}
