#include "onnxio/ort.hpp"
#include "support/flat_builder.hpp"
#include "support/support.hpp"

using namespace onnxio;
using support::FlatBuilder;

namespace {

std::string sample(int node_type = 0, int ir_version = 8, std::string_view version = "6") {
    FlatBuilder make;
    return make.ort_file(support::sample_ort_graph(make, node_type), ir_version, version);
}

std::string refusal(const std::string& file, const Limits& limits = {}) {
    const Result<ModelProto> model = try_load_ort(Bytes::borrow(file), {.limits = limits});
    return model ? "no error" : model.error().cause();
}

}  // namespace

TEST_CASE("an ORT file becomes a model that shares its bytes") {
    const Bytes file = Bytes::adopt(sample());
    const ModelProto model = load_ort(file);
    const GraphProto& graph = *model.graph;
    CHECK((model.ir_version == 8 && model.opset_import.at(0).version == 17));
    CHECK((graph.node.at(0).op_type == "Add" && graph.node.at(1).op_type == "If"));
    CHECK(graph.node[1].attribute.at(0).g->output.at(0).name == "sum");
    CHECK(graph.node[1].attribute.at(1).i.has_value());
    CHECK(to_string(*graph.input.at(0).type) == "int8[N,2]");
    CHECK(to_string(*graph.input.at(1).type) == "seq(map(int64,int8[N,2]))");
    CHECK((graph.value_info.size() == 1 && graph.value_info.at(0).name == "sum"));
    CHECK(graph.initializer.at(1).string_data == std::vector<String>{"hello"});
    CHECK(graph.sparse_initializer.at(0).indices->data_type == TensorProto::INT64);
    CHECK(to_vector<int>(to_dense(graph.sparse_initializer.at(0))) == std::vector{0, 0, 9});

    const Bytes& weights = graph.initializer[0].raw_data;
    CHECK((weights.view() == "\x07\x08" && weights.begin() > file.begin() && weights.end() <= file.end()));
}

TEST_CASE("a model from before IR version 4 gets that version, and its initializers stay constant") {
    const ModelProto model = load_ort(Bytes::adopt(sample(0, 3)));
    CHECK((model.ir_version == 4 && model.graph->input.size() == 2));
}

TEST_CASE("the registry reads an .ort file, and protobuf under that name") {
    const support::TempFolder folder;
    LoadOptions options{.registry = Registry()};
    options.registry->add(ort_format());
    const ModelProto model = load_ort(Bytes::adopt(sample()));

    support::write_file(folder / "m.ort", sample());
    CHECK(bool(load_binary(folder / "m.ort", options) == model));
    CHECK(try_load_binary(folder / "m.ort").error().cause().starts_with("this is an ORT-format model"));
    CHECK(!try_save_binary(model, folder / "m.ort", {.registry = options.registry}));
    CHECK(bool(load_binary(Bytes::adopt(ort_format().to_protobuf(sample()).value())) == model));

    support::write_file(folder / "m.ort", sample().substr(0, 100));
    CHECK(try_load_binary(folder / "m.ort", options).error().cause().starts_with("the file is cut short"));

    save_binary(model, folder / "m.ort");
    CHECK(bool(load_binary(folder / "m.ort", options) == model));
}

TEST_CASE("what has no ONNX form is refused") {
    CHECK(refusal(sample(1)) ==
          "node 'choose' (If) was compiled for an execution provider, and has no ONNX form");
    CHECK(refusal(sample(0, 8, "7")) == "version '7' of the ORT format is unknown; the newest is 6");
    CHECK(refusal("\x08\x01") == "this is not an ORT-format model");
}

TEST_CASE("no damage makes the ORT reader leave the file") {
    const std::string file = sample();
    std::size_t refused = 0;
    for (std::size_t at = 0; at < file.size(); ++at) {
        CHECK(refusal(file.substr(0, at)) != "no error");
        std::string damaged = file;
        damaged[at] = '\xF0';
        refused += refusal(damaged) != "no error" ? 1U : 0U;
    }
    CHECK(refused > file.size() / 4);
}

TEST_CASE("shared offsets do not expand a small ORT file past the limits") {
    const auto nested = [](int levels, std::size_t width) {
        FlatBuilder make;
        FlatBuilder::Object graph = make.table({});
        for (int level = 0; level < levels; ++level) {
            const auto node = make.table({{10, make.list({make.table({{2, 5}, {7, graph}})})}});
            graph = make.table({{2, make.list(std::vector(width, node))}});
        }
        return make.ort_file(graph);
    };
    const Limits tight{.base_bytes = 1U << 16U};
    CHECK(refusal(nested(33, 1)) == "no error");
    CHECK(refusal(nested(34, 1)).starts_with("messages are nested more than 100"));
    CHECK(refusal(nested(30, 4), tight).starts_with("the input would take more than"));

    FlatBuilder make;
    const auto tensor = make.table({{4, make.text(std::string(10000, 'x'))}});
    const std::string weights = make.ort_file(make.table({{0, make.list(std::vector(1000, tensor))}}));
    CHECK(refusal(weights, tight).starts_with("the input would take more than"));
}
