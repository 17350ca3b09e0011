#include <limits>

#include "graph/models.hpp"
#include "onnxio/graph.hpp"

using namespace onnxio;
using namespace models;

namespace {

template <class T>
std::string report(const T& a, const T& b, const DiffOptions& options = {}) {
    std::string text;
    for (const Difference& difference : diff(a, b, options)) {
        text += (text.empty() ? "" : "\n") + to_string(difference);
    }
    return text;
}

}  // namespace

TEST_CASE("diff lists changes by path, with the names on the way") {
    const ModelProto a = branching();
    ModelProto b = a;
    CHECK(report(a, b) == "");
    b.producer_name = "tool";
    b.opset_import[0].version = 22;
    b.graph.edit().node[1].attribute[0].g.edit().node[0].op_type = "Sub";
    b.graph.edit().input[0].type = make_tensor_type(TensorProto::FLOAT, {"N"});
    CHECK(report(a, b) ==
          "changed producer_name: '' -> 'tool'\n"
          "changed graph.node[1].attribute[0].g.node[0].op_type: 'Add' -> 'Sub' (in 'sum' of 'then_branch' "
          "of 'y')\n"
          "changed graph.input[0].type: float[2] -> float[N] (in 'x')\n"
          "changed opset_import[0].version: 21 -> 22 (in 'ai.onnx')");
}

TEST_CASE("diff sees one inserted node as one difference") {
    GraphProto a = chain(50);
    SUBCASE("without names") {}
    SUBCASE("with names") {
        for (NodeProto& node : a.node) {
            node.name = "make_" + node.output[0];
        }
    }
    GraphProto b = a;
    b.node.insert(b.node.begin() + 3, make_node("Abs", {"v3"}, {"new"}));
    CHECK(report(a, b) == "added node[3]: Abs node of output 'new'");
    b.node[4].input = {"new"};
    CHECK(report(a, b) == "added node[3]: Abs node of output 'new'");
    CHECK(report(b, a) == "removed node[3]: Abs node of output 'new'");
    b.node[9].input = {"new"};
    CHECK(has(report(a, b), "changed node[8].input: ['v8'] -> ['new']"));
}

TEST_CASE("diff matches nodes by name or by output") {
    GraphProto a = chain(2);
    a.node[0].name = "Relu_0";
    a.node[1].name = "Relu_1";
    GraphProto b = a;
    SUBCASE("a new node takes over an output") {
        b.node[1].output = {"inner"};
        b.node.push_back(make_node("Relu", {"inner"}, {"v2"}, {}, "last"));
        CHECK(report(a, b) == "added node[2]: Relu node 'last'");
    }
    SUBCASE("names are numbered anew") {
        b.node[0].name = "Relu_1";
        b.node[1].name = "Relu_2";
        CHECK(diff(a, b).size() == 2);
        CHECK(report(a, b, {.ignore = {"node.name"}}) == "");
    }
    SUBCASE("an output is renamed") {
        b.node[1].output = {"other"};
        CHECK(report(a, b) == "changed node[1].output: ['v2'] -> ['other'] (in 'Relu_1')");
    }
}

TEST_CASE("diff tells functions of one name apart") {
    const auto with_overloads = [](const Names& overloads) {
        ModelProto model;
        for (const String& overload : overloads) {
            model.functions.push_back({.name = "F", .overload = overload});
        }
        return model;
    };
    const ModelProto model = with_overloads({"a", "b", "c"});
    CHECK(report(model, with_overloads({"c", "b", "a"})) == "");
    CHECK(report(model, with_overloads({"new", "a", "b", "c"})) == "added functions[0]: 'F'");
    CHECK(report(model, with_overloads({"a", "d", "c"})) ==
          "changed functions[1].overload: 'b' -> 'd' (in 'F')");
}

TEST_CASE("diff minds order only where it has a meaning") {
    const ModelProto a = branching();
    ModelProto b = a;
    GraphProto& graph = b.graph.edit();
    std::swap(graph.node[1].attribute[0], graph.node[1].attribute[1]);
    std::swap(graph.node[0], graph.node[1]);
    b.doc_string = "";
    CHECK(report(a, b) == "");
    std::swap(graph.input[0], graph.input[1]);
    CHECK(report(a, b) == "changed graph.input: the order differs");
}

TEST_CASE("diff tells an unknown from a zero") {
    const auto type = [](const ShapeSpec& shape) { return make_tensor_type(TensorProto::FLOAT, shape); };
    CHECK(report(type({0}), type({-1})) == "changed float[0] -> float[?]");
    CHECK(report(type({}), make_tensor_type(TensorProto::FLOAT)) == "changed float[] -> float[...]");
    CHECK(has(report(ModelProto(), ModelProto{.unknown_fields = "x"}), "unknown_fields"));
}

TEST_CASE("diff compares tensors by value") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const float infinity = std::numeric_limits<float>::infinity();
    const auto raw = [](const std::vector<float>& values) { return make_tensor("w", {3}, values); };
    const TensorProto typed{
        .dims = {3}, .data_type = TensorProto::FLOAT, .float_data = {1, 100, nan}, .name = "w"};
    CHECK(report(typed, raw({1, 100, nan})) == "");
    CHECK(report(typed, raw({1, 100, 0}), {.atol = 1e9}) ==
          "changed values: 1 of 3 values differs; at 2, nan -> 0.0");
    CHECK(report(raw({1, 2, 3}), raw({1, 2, infinity}), {.rtol = 1}) != "");

    const TensorProto off = raw({1.5, 101, nan});
    CHECK(report(typed, off) ==
          "changed values: 2 of 3 values differ; at 0, 1.0 -> 1.5; the largest gap is 1.0");
    CHECK(has(report(typed, off, {.atol = 0.5}), "1 of 3 values differs; at 1"));
    CHECK(has(report(typed, off, {.rtol = 0.01}), "1 of 3 values differs; at 0"));
    CHECK(report(typed, off, {.atol = 0.5, .rtol = 0.01}) == "");

    const auto big = [](std::int64_t last) { return make_tensor("", {}, {(std::int64_t{1} << 60) + last}); };
    CHECK(report(big(0), big(1), {.rtol = 0.1}) != "");
    CHECK(report(make_tensor("", {1}, {"a"}), make_tensor("", {1}, {"b"})) ==
          "changed values: ['a'] -> ['b']");
    CHECK(report(make_tensor("", {1}, {1}), make_tensor("", {1}, {1.0})) ==
          "changed data_type: INT32 -> DOUBLE");
}

TEST_CASE("diff does not overlook a tensor that it cannot read") {
    const TensorProto whole{.dims = {2}, .data_type = TensorProto::FLOAT, .float_data = {1, 2}};
    const TensorProto cut{.dims = {2}, .data_type = TensorProto::FLOAT, .float_data = {1}};
    const TensorProto other{.dims = {2}, .data_type = TensorProto::FLOAT, .float_data = {3}};
    CHECK(has(report(whole, cut), "the second cannot be read"));
    CHECK(report(cut, cut) == "");
    CHECK(report(cut, other) == "changed float_data: [1.0] -> [3.0]");
}

TEST_CASE("diff leaves out the paths that it is told to") {
    const ModelProto a = branching();
    ModelProto b = a;
    b.doc_string = b.graph.edit().doc_string = b.graph.edit().node[1].doc_string = "text";
    const std::pair<const char*, std::size_t> left[] = {
        {"doc_string", 0}, {"*.doc_string", 0},  {"graph.doc_string", 2},   {"graph", 1},
        {"node[0]", 3},    {"graph.node[1]", 2}, {"node[*].doc_string", 2}, {"graph.*.doc_string", 2}};
    for (const auto& entry : left) {
        CHECK_MESSAGE(diff(a, b, {.ignore = {entry.first}}).size() == entry.second, std::string(entry.first));
    }
    CHECK(has(failure(try_diff(a, b, {.ignore = {"docstring"}})), "did you mean 'doc_string'?"));
    for (const char* malformed : {"", "graph.", "node[", "node[]", "node[x]", "node[-1]"}) {
        CHECK(!try_diff(a, b, {.ignore = {malformed}}));
    }
}

TEST_CASE("a drawing has types on its edges, clusters and colours") {
    const auto color = [](const NodeProto& node) { return node.op_type == "Neg" ? "red" : ""; };
    const std::string dot = to_dot(branching(), {.title = "Title", .node_color = color});
    CHECK(has(dot, "label=\"Title\""));
    CHECK(has(dot, "n1 -> n3 [label=\" float[2]\"]"));
    CHECK(has(dot, "n3 -> n6 [label=\" \", style=dashed]"));
    CHECK(has(dot, "subgraph cluster_5 {\n    graph [label=\"then_branch\""));
    CHECK(has(dot, "[label=\"Add\\nw: float[2]\"]"));
    CHECK(has(dot, "[label=\"Neg\", fillcolor=\"red\"]"));
    CHECK(has(to_dot(calling()), "label=\"function F\""));
}

TEST_CASE("names stay text in a drawing") {
    GraphProto graph = chain(2);
    graph.node[0].name = "\"]; \\N &lt;\n\xff";
    graph.node[1].name = std::string(100000, '\\');
    const std::string dot = to_dot(model_of(graph));
    CHECK(has(dot, R"(Relu\n\"]; \\N &amp;lt;\\x0a\\xff"])"));
    CHECK(dot.size() < 1000);
}
