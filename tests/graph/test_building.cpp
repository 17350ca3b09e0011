#include <set>
#include <span>

#include "graph/models.hpp"
#include "onnxio/graph.hpp"

using namespace onnxio;
using namespace models;

namespace {

/// The nodes as "y=Add(a,b)", those of subgraphs after their owner.
std::string listing(const ModelProto& model) {
    std::vector<std::string> lines;
    for_each_node(*model.graph, [&](const NodeProto& node) {
        lines.push_back(detail::join(node.output, ",") + "=" + node.op_type + "(" +
                        detail::join(node.input, ",") + ")");
    });
    return detail::join(lines, " ");
}

/// The nodes here are sketches, such as an `If` with one branch, so they get looser signatures.
std::size_t count_faults(const ModelProto& model) {
    CheckOptions options;
    options.catalogue.add("", R"(If Scan {
        1: (inputs: basic... mixed) -> (outputs: basic... mixed); then_branch body: graph? })");
    return check_with(model, options).size();
}

std::string inlined(ModelProto& model) {
    inline_functions(model);
    CHECK(model.functions.empty());
    CHECK(count_faults(model) == 0);
    return listing(model);
}

/// F0 is called, and each function's body is made from the name of the next.
template <class MakeBody>
ModelProto tower(int height, MakeBody make_body) {
    ModelProto model = calling();
    model.graph.edit().node = {call("F0", {"x"}, {"y"})};
    model.functions.clear();
    for (int i = 0; i <= height; ++i) {
        model.functions.push_back(
            {.name = "F" + std::to_string(i), .input = {"a"}, .output = {"b"}, .domain = "local"});
        model.functions.back().node = i < height ? make_body("F" + std::to_string(i + 1))
                                                 : std::vector{make_node("Relu", {"a"}, {"b"})};
    }
    return model;
}

}  // namespace

TEST_CASE("inlining binds values and attributes, and renames the rest") {
    ModelProto model = calling();
    FunctionProto& function = model.functions[0];
    SUBCASE("plain") {
        CHECK(inlined(model) == "F_t=Neg(x) t=Softmax(F_t) F_t_1=Neg(t) y=Softmax(F_t_1)");
        CHECK(model.graph->node[1].attribute == std::vector{make_attribute("axis", 0)});
        CHECK(model.graph->node[3].attribute.empty());
        CHECK(model.graph->node[0].name != model.graph->node[2].name);
    }
    SUBCASE("a default") {
        function.attribute_proto = {make_attribute("k", -1)};
        inlined(model);
        CHECK(get_attribute<int>(model.graph->node[1], "axis") == 0);
        CHECK(get_attribute<int>(model.graph->node[3], "axis") == -1);
    }
    SUBCASE("omitted inputs and outputs, and one passed through") {
        model.graph.edit().node = {call("F", {"x"}, {"", "y"})};
        function.input = {"a", "low"};
        function.output = {"b", "a"};
        function.node = {make_node("Clip", {"a", "low"}, {"b"})};
        CHECK(inlined(model) == "F_b=Clip(x,) y=Identity(x)");
    }
    SUBCASE("an overload is another function") {
        model.functions.push_back(FunctionProto(function));
        model.functions[1].overload = model.graph.edit().node[1].overload = "abs";
        model.functions[1].node = {make_node("Abs", {"a"}, {"b"})};
        CHECK(inlined(model) == "F_t=Neg(x) t=Softmax(F_t) y=Abs(t)");
    }
    SUBCASE("declarations and imports come along") {
        function.value_info = {value("a"), value("t")};
        function.opset_import = {{"", 20}, {"com.example", 2}};
        std::string warning;
        inline_functions(model, {.log = [&](LogLevel, std::string_view text) { warning = text; }});
        CHECK(model.graph->value_info == std::vector{value("F_t"), value("F_t_1")});
        CHECK(find_opset(model, "com.example") == 2);
        CHECK(has(warning, "imports version 20"));
    }
}

TEST_CASE("inlining keeps the scopes of subgraphs apart") {
    ModelProto model = calling();
    FunctionProto& function = model.functions[0];
    SUBCASE("a subgraph's input hides the function's") {
        model.graph.edit().node = {call("F", {"x"}, {"y"})};
        const GraphProto body{.node = {make_node("Add", {"a", "t"}, {"s"})},
                              .name = "body",
                              .input = {value("a")},
                              .output = {value("s")}};
        function.node[1] = make_node("Scan", {"a"}, {"b"}, {make_attribute("body", body)});
        CHECK(inlined(model) == "F_t=Neg(x) y=Scan(x) F_s=Add(F_a,F_t)");
    }
    SUBCASE("a graph from the caller keeps the caller's values, and its calls are inlined") {
        const GraphProto branch{.node = {call("G", {"a"}, {"s"})}, .name = "branch", .output = {value("s")}};
        model.graph.edit().node = {make_node("Abs", {"x"}, {"a"}),
                                   call("F", {"x"}, {"y"}, {make_attribute("k", branch)})};
        function.node = {make_node("If", {"a"}, {"b"}, {reference("then_branch", "k")})};
        model.functions.push_back({.name = "G",
                                   .input = {"p"},
                                   .output = {"q"},
                                   .node = {make_node("Exp", {"p"}, {"q"})},
                                   .domain = "local"});
        CHECK(inlined(model) == "a=Abs(x) y=If(x) F_s=Exp(a)");
    }
}

TEST_CASE("a graph that one function passes to another reads the values of the first") {
    ModelProto model = calling();
    const GraphProto branch{
        .node = {make_node("Add", {"t", "a"}, {"s"})}, .name = "branch", .output = {value("s")}};
    model.graph.edit().node = {call("F", {"x"}, {"y"})};
    model.functions[0].node[1] = call("G", {"a"}, {"b"}, {make_attribute("k", branch)});
    model.functions.push_back({.name = "G",
                               .input = {"outer"},
                               .output = {"a"},
                               .node = {make_node("Exp", {"outer"}, {"t"}),
                                        make_node("If", {"t"}, {"a"}, {reference("body", "k")})},
                               .domain = "local"});
    CHECK(inlined(model) == "F_t=Neg(x) G_t=Exp(x) y=If(G_t) G_s=Add(F_t,x)");
}

TEST_CASE("inlining takes a broken model, and leaves it as broken") {
    ModelProto model = calling();
    model.graph.edit().node = {call("F", {"y"}, {"y"})};
    model.functions[0].node = {make_node("Add", {"a", "x"}, {"b"})};
    inline_functions(model);
    CHECK(listing(model) == "y=Add(y,F_x)");
}

TEST_CASE("inlining does not recurse along a chain of calls") {
    ModelProto model = tower(10000, [](const String& next) { return std::vector{call(next, {"a"}, {"b"})}; });
    CHECK(inlined(model) == "y=Relu(x)");
}

TEST_CASE("inlining refuses what has no bounded result, and leaves the model alone") {
    const auto refusal = [](ModelProto model) {
        const ModelProto before = model;
        const std::string cause = failure(try_inline_functions(model, {.limits = {.base_bytes = 1 << 20}}));
        CHECK(model == before);
        return cause;
    };
    const auto doubled = [](const String& next) {
        return std::vector{call(next, {"a"}, {"t"}), call(next, {"t"}, {"b"})};
    };
    const auto nested = [](const String& next) {
        const GraphProto branch{.node = {call(next, {"a"}, {"t"})}, .output = {value("t")}};
        return std::vector{make_node("If", {"a"}, {"b"}, {make_attribute("then_branch", branch)})};
    };
    CHECK(has(refusal(tower(64, doubled)), "max_expansion"));
    CHECK(has(refusal(tower(64, nested)), "max_depth"));

    ModelProto model = tower(1, nested);
    model.functions[1].node = {call("F0", {"a"}, {"b"})};
    CHECK(refusal(model) == "functions[0]: function 'F0' calls itself through 'F1'");

    model = calling();
    model.graph.edit().node[1].output.emplace_back("extra");
    CHECK(has(refusal(model), "only 1 input and 1 output"));
}

TEST_CASE("the passes reach the bottom of the deepest model that loads") {
    ModelProto model = tower(31, [](const String& next) {
        const GraphProto branch{.node = {call(next, {"a"}, {"t"})}, .name = "branch", .output = {value("t")}};
        return std::vector{make_node("If", {"a"}, {"b"}, {make_attribute("then_branch", branch)})};
    });
    CHECK(has(inlined(model), "=Relu(x)"));
    ModelProto other = model;
    topological_sort(other);
    for_each_node(other, [](NodeProto& node) {
        if (is_op(node, "Relu")) {
            node.input = {"nothing"};
        }
    });
    CHECK(count_faults(other) == 1);
    CHECK(diff(model, other).size() == 1);
    CHECK(has(to_dot(other), "nothing: undefined"));
}

TEST_CASE("extraction keeps what lies between the given values") {
    ModelProto model = model_of(chain(5));
    model.graph.edit().value_info = {value("v1"), value("v2"), value("v3"), value("v4")};
    const ModelProto part = extract(model, {"v1"}, {"v3"});
    CHECK(listing(part) == "v2=Relu(v1) v3=Relu(v2)");
    CHECK(part.graph->input == std::vector{value("v1")});
    CHECK(part.graph->value_info == std::vector{value("v2")});
    CHECK(check(part).empty());
    CHECK(extract(model_of(chain(5)), {"v1"}, {"v3"}) == part);
    model.graph.edit().value_info[2].type = make_tensor_type(TensorProto::FLOAT);
    CHECK(extract(model, {"v1"}, {"v3"}) == part);

    model.graph.edit().node[1].output.emplace_back("v9");
    model.graph.edit().node[2].input.emplace_back("v9");
    CHECK(listing(extract(model, {"v1", "v2"}, {"v3"})) == "v2_unused,v9=Relu(v1) v3=Relu(v2,v9)");
}

TEST_CASE("extraction follows outer values, initializers and calls") {
    CHECK(extract(branching(), {"x", "c"}, {"y"}) == branching());
    const ModelProto first = extract(branching(), {"x"}, {"r"});
    CHECK(first.graph->initializer.empty());
    const ModelProto fed = extract(branching(), {"x", "c", "w"}, {"y"});
    CHECK(fed.graph->initializer.empty());
    CHECK(fed.graph->input[2] == value("w"));
    CHECK(extract(calling(), {"x"}, {"t"}).functions.size() == 1);
    CHECK(extract(calling(), {"x"}, {"x"}).functions.empty());
}

TEST_CASE("extraction drops what is not needed, though it is annotated or in a cycle") {
    ModelProto model = model_of(chain(3));
    GraphProto& graph = model.graph.edit();
    graph.node.push_back(make_node("Add", {"v1", "loop"}, {"loop"}));
    graph.quantization_annotation = {{.tensor_name = "v0"}, {.tensor_name = "v2"}, {.tensor_name = "v3"}};
    const ModelProto part = extract(model, {"v1"}, {"v2"});
    CHECK(listing(part) == "v2=Relu(v1)");
    CHECK(part.graph->input.size() == 1);
    CHECK(part.graph->quantization_annotation == std::vector{graph.quantization_annotation[1]});
}

TEST_CASE("extraction says which value is wrong") {
    CHECK(has(failure(try_extract(branching(), {"x"}, {"y"})), "depend on 'c'"));
    CHECK(has(failure(try_extract(branching(), {"x", "x"}, {"r"})), "twice"));
    CHECK(has(failure(try_extract(model_of(chain(1)), {"v0"}, {"V1"})), "no value 'V1'; did you mean 'v1'?"));
}

TEST_CASE("names are a braced list, or any range of strings") {
    const NodeProto expected{.input = {"a", "b"}, .output = {"c"}, .op_type = "Add"};
    const std::vector<std::string> inputs{"a", "b"};
    const char* const outputs[] = {"c"};
    CHECK(make_node("Add", inputs, outputs) == expected);
    CHECK(make_node("Add", std::set<std::string_view>{"b", "a"}, expected.output) == expected);
    CHECK(make_node("Add", {inputs.begin(), inputs.end()}, {expected.output}) == expected);
    CHECK(make_node("Add", {inputs[0], "b"}, {"c"}) == expected);
    CHECK(make_node("Add", {}, {}) == NodeProto{.op_type = "Add"});
    static_assert(!StringRange<std::string>);

    const std::vector<std::string> ends{"v1", "v3"};
    CHECK(listing(extract(model_of(chain(5)), std::span(ends).first(1), std::span(ends).last(1))) ==
          "v2=Relu(v1) v3=Relu(v2)");
    Builder builder;
    const std::vector<std::string> operands{builder.input("a", TensorProto::FLOAT, {1})};
    builder.output("y", builder.op("Relu", operands));
    CHECK(listing(builder.build()) == "y=Relu(a)");
}

TEST_CASE("the functions that take names keep their signatures with vectors") {
    using Attributes = std::vector<AttributeProto>;
    NodeProto (*const make)(String, Names, Names, Attributes, String, String) = make_node;
    ModelProto (*const cut)(ModelProto, const Names&, const Names&) = extract;
    String (Builder::* const add)(std::string_view, Names, Attributes) = &Builder::op;
    CHECK(make("Sum", {"a", "a", "a"}, {}, {}, {}, {}) == make_node("Sum", {3, String("a")}, {}));
    CHECK(listing(cut(model_of(chain(5)), {"v1"}, {"v2"})) == "v2=Relu(v1)");
    CHECK((Builder().*add)("Relu", {"a"}, {}) == "Relu_output");

    struct Converts {
        operator Names() const { return {"a"}; }
    };
    Names moved{"b"};
    const String* const storage = moved.data();
    const NodeProto node = make_node("Relu", Converts(), std::move(moved));
    CHECK(node.input == Names{"a"});
    CHECK(node.output.data() == storage);
}

TEST_CASE("a builder makes a valid model of one node") {
    Builder builder;
    const String a = builder.input("a", TensorProto::FLOAT, {1, 2, 32, 32});
    const String b = builder.input("b", TensorProto::FLOAT, {1, 2, 32, 32});
    builder.output("sum", builder.op("Add", {a, b}));
    const ModelProto model = builder.build();
    CHECK(check(model).empty());
    CHECK(model.graph->node == std::vector{make_node("Add", {"a", "b"}, {"sum"}, {}, "Add")});
    CHECK(model.graph->output ==
          std::vector{make_tensor_value_info("sum", TensorProto::FLOAT, {1, 2, 32, 32})});
    CHECK(find_opset(model) == 21);
}

TEST_CASE("a builder's IR version follows from its opsets and types") {
    const auto version = [](std::int64_t opset, const auto& add) {
        Builder builder({.opset = opset});
        builder.output("y", builder.input("x", TensorProto::FLOAT, {}), TensorProto::FLOAT, {});
        add(builder);
        CHECK(check(builder.build()).empty());
        return builder.build().ir_version.value();
    };
    const std::pair<int, int> releases[] = {{7, 3}, {9, 4}, {13, 7}, {18, 8}, {19, 9}, {21, 10}, {25, 13}};
    for (const auto& release : releases) {
        CHECK(version(release.first, [](Builder&) {}) == release.second);
    }
    CHECK(version(7, [](Builder& builder) { builder.constant(1.0F); }) == 4);
    CHECK(version(13, [](Builder& builder) { builder.import_opset("ai.onnx.ml", 5); }) == 10);
    CHECK(version(13, [](Builder& builder) { builder.input("q", TensorProto::INT4, {2}); }) == 10);
}

TEST_CASE("a builder keeps names apart, across subgraphs too") {
    Builder builder;
    const String flag = builder.input("Relu_output", TensorProto::BOOL, {});
    const String x = builder.op("Relu", {builder.constant({2}, {1.0F, -1.0F})});
    Builder then = builder.subgraph("then");
    then.output("out", then.op("Relu", {x}));
    Builder otherwise = builder.subgraph("else");
    otherwise.output("out", x);
    const String y = builder.op(
        "If", {flag},
        {make_attribute("then_branch", then.graph()), make_attribute("else_branch", otherwise.graph())});
    const Names halves = builder.multi_op("Split", {y}, 2, {make_attribute("num_outputs", 2)});
    builder.output("x", x, TensorProto::FLOAT, {2});
    builder.output("out", x, TensorProto::FLOAT, {2});
    builder.output(halves[1], halves[1], TensorProto::FLOAT, {1});
    const ModelProto model = builder.build();
    CHECK(check(model).empty());
    CHECK(outer_values(*model.graph->node[1].attribute[0].g) == Names{"x"});
    CHECK(model.graph->node.size() == 4);
    CHECK(model.graph->node[3].input == Names{"x"});
}

TEST_CASE("a builder reports its first mistake") {
    Builder builder;
    const String x = builder.input("x", TensorProto::FLOAT, {2});
    SUBCASE("a name twice") {
        builder.input("x", TensorProto::FLOAT, {2});
        CHECK(failure(builder.try_build()) == "the name 'x' is taken");
    }
    SUBCASE("too few values") {
        builder.constant({3}, std::vector<float>{1, 2});
        CHECK(has(failure(builder.try_build()), "need 3 values"));
    }
    SUBCASE("an unknown value") {
        builder.op("Add", {x, "typo"});
        CHECK(failure(builder.try_build()) == "graph.node[0]: input 'typo' is not defined");
    }
    SUBCASE("shapes that do not fit") {
        builder.output("y", builder.op("Add", {x, builder.constant({3}, {1.0F, 2.0F, 3.0F})}));
        CHECK(failure(builder.try_build()).starts_with("graph.node[0]: "));
    }
    SUBCASE("an output whose type cannot be told") {
        builder.import_opset("com.example", 1);
        builder.output("y", builder.op("com.example.Twice", {x}));
        CHECK(failure(builder.try_build()) == "graph.output[0]: output 'y' has no type");
    }
    SUBCASE("a domain that is not imported") {
        builder.op("com.example.Twice", {x});
        CHECK(has(failure(builder.try_build()), "domain 'com.example'"));
        builder.import_opset("com.example", 1);
        CHECK(builder.graph().node[0].op_type == "Twice");
        CHECK(builder.try_build().has_value());
    }
}
