#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/edit.hpp"
#include "support/model_text.hpp"
#include "support/support.hpp"

using namespace onnxio;
using support::listing;
using support::parse_model;

namespace {

/// Gives the warnings, one to a line.
std::string convert_with_warnings(ModelProto& model, std::int64_t opset) {
    std::string warnings;
    const Log log(
        [&](LogLevel /*level*/, std::string_view message) { warnings += std::string(message) + '\n'; });
    REQUIRE(try_convert_opset(model, opset, {.log = log}).has_value());
    return warnings;
}

}  // namespace

TEST_CASE("a refused conversion names each node and the lowest opset, and changes nothing") {
    ModelProto model = parse_model(R"((float[1,1,2,2] x, float[1,2,2,2] grid) => (float[1,1,2,2] y) {
        a = Gelu(x)
        [sampler] b = GridSample(a, grid)
        y = Einsum<equation = "abcd->abdc">(b)
    })",
                                   20, 9);
    const ModelProto before = model;
    const Result<void> refused = try_convert_opset(model, 11);
    REQUIRE_FALSE(refused.has_value());
    CHECK(model == before);
    CHECK(refused.error().kind() == ErrorKind::unsupported);
    CHECK(refused.error().cause() ==
          "cannot convert to opset 11; the lowest that the model can reach is 16. Einsum node of output 'y': "
          "the "
          "operator needs opset 12. GridSample node 'sampler': the operator needs opset 16");

    const OpsetObstacles obstacles = find_opset_obstacles(model, 11);
    CHECK(obstacles.nearest_opset == 16);
    REQUIRE(obstacles.nodes.size() == 2);
    CHECK(obstacles.nodes[0].name == "sampler");
    CHECK(obstacles.nodes[1].op_type == "Einsum");
    CHECK(obstacles.nodes[1].output == "y");
    CHECK(find_opset_obstacles(model, 16).nodes.empty());
}

TEST_CASE("an obstacle within an expansion is blamed on the model's own node") {
    const ModelProto model = parse_model("(float[2] x) => (float[2] y) { y = Gelu(x) }", 20, 9);
    const OpsetObstacles obstacles = find_opset_obstacles(model, 7);
    CHECK(obstacles.nearest_opset == 9);
    REQUIRE(obstacles.nodes.size() == 1);
    CHECK(obstacles.nodes[0].op_type == "Gelu");
    CHECK(obstacles.nodes[0].reason.find("Erf") != std::string::npos);
}

TEST_CASE("opsets out of range and broken models are errors") {
    ModelProto model = parse_model("(float[2] x) => (float[2] y) { y = Relu(x) }");
    CHECK(try_convert_opset(model, 6).error().kind() == ErrorKind::invalid_argument);
    CHECK(try_convert_opset(model, 1000).error().kind() == ErrorKind::invalid_argument);
    CHECK(try_convert_ir_version(model, 2).error().kind() == ErrorKind::invalid_argument);
    model.graph.edit().node[0].input[0] = "missing";
    CHECK(try_convert_opset(model, 13).error().kind() == ErrorKind::invalid_model);
}

TEST_CASE("a node without its inputs is refused at every opset, or left as it is") {
    const ops::Catalogue catalogue;
    for (const std::string_view op_type : catalogue.op_types("")) {
        for (const ops::Signature& version : catalogue.versions("", op_type)) {
            for (const std::int64_t target : {7, 27}) {
                ModelProto model = parse_model("(x) => (y) { y = Relu(x) }", static_cast<int>(version.since));
                model.graph.edit().node[0].op_type = op_type;
                const ModelProto before = model;
                const bool is_converted = try_convert_opset(model, target).has_value();
                CHECK((is_converted ? find_opset(model) == target : model == before));
            }
        }
    }
}

TEST_CASE("computed axes are folded, and the nodes that computed them go") {
    ModelProto model = parse_model(R"((float[N,3,4] x) => (float[N,1,1] y) <int64 one = {1}> {
        sizes = Shape(x)
        rank = Size(sizes)
        axes = Range(one, rank, one)
        y = ReduceMean(x, axes)
    })");
    CHECK(convert_with_warnings(model, 17).empty());
    CHECK(listing(model) == "y=ReduceMean(x)");
    CHECK(model.graph->node[0].attribute[0].ints == std::vector<std::int64_t>{1, 2});
    CHECK(model.graph->initializer.empty());
}

TEST_CASE("allowzero goes silently where that is proved, and with a warning where it is assumed") {
    const auto reshape = [](std::string_view order) {
        return parse_model(
            detail::concat("(float[N,M] x) => (float[?,?] y) <int64[2] order = {", order,
                           "}> { s = Shape(x)  t = Gather(s, order)  y = Reshape<allowzero = 1>(x, t) }"));
    };
    ModelProto same = reshape("0, 1");
    CHECK(convert_with_warnings(same, 13).empty());
    ModelProto swapped = reshape("1, 0");
    CHECK(convert_with_warnings(swapped, 13).starts_with("assumed that no dynamic size is zero"));

    ModelProto empty =
        parse_model("(float[0,3] x, int64[2] s) => (float[?,?] y) { y = Reshape<allowzero = 1>(x, s) }");
    CHECK_FALSE(try_convert_opset(empty, 13).has_value());
}

TEST_CASE("names, notes and weights survive a conversion") {
    ModelProto model =
        parse_model("(float[2] x) => (float[2] y) { [act] a = HardSwish(x)  y = Add(a, w) }", 21, 10);
    GraphProto& graph = model.graph.edit();
    graph.initializer.push_back(make_tensor<float>("w", {2}, {1, 2}));
    graph.metadata_props.push_back({.key = "stage", .value = "final"});
    graph.node[0].doc_string = "the activation";
    graph.node[0].metadata_props.push_back({.key = "layer", .value = "1"});
    const ModelProto before = model;

    convert_opset(model, 13);
    CHECK(model.ir_version == 7);
    CHECK(listing(model) == "a_gate=HardSigmoid(x) a=Mul(x,a_gate) y=Add(a,w)");
    CHECK(model.graph->metadata_props == before.graph->metadata_props);
    CHECK(model.graph->node[1].name == "act");
    CHECK(model.graph->node[1].doc_string == "the activation");
    CHECK(model.graph->node[1].metadata_props == before.graph->node[0].metadata_props);
    CHECK(model.graph->initializer[0].raw_data.view().data() ==
          before.graph->initializer[0].raw_data.view().data());

    convert_ir_version(model, 7);
    CHECK(model.graph->metadata_props.empty());
    CHECK(model.graph->node[1].doc_string == "the activation");
    CHECK(check_with(model, {}).empty());
}

TEST_CASE("a lower IR version inlines functions and lists initializers, but cannot drop a type") {
    ModelProto model =
        parse_model(R"((float[1] x) => (float[1] y) <float[1] w = {2}> { y = custom.Twice(x, w) }
        <domain: "custom", opset_import: ["": 18]> Twice (a, b) => (c) { c = Mul(a, b) })");
    convert_ir_version(model, 3);
    CHECK(listing(model) == "y=Mul(x,w)");
    CHECK(model.graph->input.size() == 2);
    CHECK(find_opset(model) == 18);
    convert_ir_version(model, 8);
    CHECK(model.graph->input.size() == 1);

    ModelProto narrow =
        parse_model("(float[1] x) => (float[1] y) { a = Cast<to = 17>(x)  y = Cast<to = 1>(a) }", 19, 9);
    const ModelProto before = narrow;
    CHECK(try_convert_ir_version(narrow, 8).error().cause().find("float8e4m3fn") != std::string::npos);
    CHECK(narrow == before);
}

TEST_CASE("a node loses only outputs that nothing uses") {
    ir::Graph graph(parse_model("(float[2] x) => (float[2] y) { y, mask = Dropout(x) }"));
    CHECK_FALSE(graph.trim_outputs(*graph.nodes()[0], 0));
    CHECK(graph.trim_outputs(*graph.nodes()[0], 1));
    CHECK(listing(graph.finish()) == "y=Dropout(x)");
}
