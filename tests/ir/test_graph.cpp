#include <optional>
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

constexpr std::string_view branching =
    R"((float[N,3] x, bool c) => (float[N,3] y) <float[3] w = {1, 2, 3}, float[N,3] a> {
    a = Relu(x)
    b = If(c) <then_branch = t () => (float[N,3] p) { s = Add(a, w) p = Neg(s) },
               else_branch = e () => (float[N,3] q) { s = Abs(a) q = Mul(s, s) }>
    y = Tanh(b)
})";

ir::Value& named(ir::Graph& graph, std::string_view name) {
    ir::Value* value = graph.main_block().find(name);
    REQUIRE(value != nullptr);
    return *value;
}

std::string finished(ir::Graph& graph) {
    const ModelProto model = graph.finish();
    CHECK_FALSE(has_errors(check(model)));
    return listing(model);
}

}  // namespace

TEST_CASE("a model that is only looked at comes back as it was, even a broken one") {
    for (const std::string_view text : {
             branching,
             std::string_view("(float[2] x) => (float[2] y) <float[2] stale> { y = Relu(a) a = Neg(x) }"),
             std::string_view("(float[2] x) => (float[2] y) { a = Identity(missing) y = Clip(a, , ) }"),
             std::string_view("(float[2] x) => (float[2] y) { a = Identity(x) a = Neg(a) y = Relu(a) }"),
             std::string_view("(float[2] x) => (float[2] y) { a = Identity(y) y = Identity(a) }"),
         }) {
        const ModelProto model = parse_model(text);
        ir::Graph graph(model);
        for (const ir::Node* node : graph.nodes()) {
            static_cast<void>(node->output()->info());
        }
        CHECK(graph.finish() == model);
    }
    CHECK(ir::Graph(ModelProto()).finish() == ModelProto());
    CHECK(ir::Graph(parse_model("() => (float y) { y = Relu(missing) }")).flaw().has_value());
}

TEST_CASE("a value knows its uses at any depth") {
    ir::Graph graph(parse_model(branching));
    CHECK(named(graph, "a").uses().size() == 2);
    CHECK(named(graph, "y").uses().front().node->is_exit());
    CHECK(named(graph, "w").constant() != nullptr);
    CHECK(graph.main_block().find("s") == nullptr);
    CHECK_FALSE(graph.remove(*named(graph, "a").producer()));
}

TEST_CASE("shapes follow the edits, through subgraphs") {
    ir::Graph graph(parse_model(branching));
    CHECK(named(graph, "y").shape().str() == "[N,3]");
    ir::Value& x = named(graph, "x");
    ir::Node& relu = *named(graph, "a").producer();
    ir::Node& twice =
        graph.insert(relu, {.op_type = "Concat", .attribute = {make_attribute("axis", 0)}}, {&x, &x});
    CHECK(graph.replace_uses(x, *twice.output()));
    CHECK(named(graph, "y").shape().str() == "[2*N,3]");
}

TEST_CASE("a loop's body gets its shapes from the loop") {
    ir::Graph graph(parse_model(R"((float[3] x, int64 n, bool c) => (float[3] y) {
        y = Loop(n, c, x) <body = b (int64 i, bool go, float[?] v) => (bool on, float[?] w) {
            on = Identity(go) u = Neg(v) w = Abs(u) }> })"));
    CHECK(graph.blocks().at(1)->find("u")->shape().str() == "[3]");
}

TEST_CASE("a new name reaches subgraphs and declarations, and pushes an inner one aside") {
    ir::Graph graph(parse_model(branching));
    CHECK_FALSE(graph.try_rename(named(graph, "a"), "b"));
    graph.rename(named(graph, "a"), "s");
    CHECK(graph.unique_name("s") == "s_1");
    const ModelProto model = graph.finish();
    CHECK(listing(model) == "s=Relu(x) b=If(c) s_1=Add(s,w) p=Neg(s_1) s_2=Abs(s) q=Mul(s_2,s_2) y=Tanh(b)");
    CHECK(model.graph->value_info.at(0).name == "s");
}

TEST_CASE("after an edit, no subgraph shares a name with a later node around it") {
    ir::Graph graph(parse_model(R"((float[2] x, bool c) => (float[2] y) {
        a = If(c) <then_branch = t () => (float[2] p) { p = Neg(x) }, else_branch = e () => (float[2] q) { q = Abs(x) }>
        p = Relu(x) idle = Neg(x) y = Add(a, p) })"));
    graph.remove_unused();
    CHECK(finished(graph) == "a=If(c) p_1=Neg(x) q=Abs(x) p=Relu(x) y=Add(a,p)");
}

TEST_CASE("an output keeps its name, with an Identity where nothing else can bear it") {
    ir::Graph graph(
        parse_model("(float[2] x) => (float[2] y, float[2] z) { a = Relu(x) y = Neg(a) z = Abs(x) }"));
    CHECK(graph.bypass(*named(graph, "y").producer()));
    CHECK(graph.bypass(*named(graph, "z").producer()));
    CHECK(finished(graph) == "y=Relu(x) z=Identity(x)");
}

TEST_CASE("a patch changes nothing until it is committed, and then all or nothing") {
    const ModelProto model = parse_model(branching);
    ir::Graph graph(model);
    ir::Value& y = named(graph, "y");
    ir::Patch patch(*y.producer());
    ir::Value& sigmoid = patch.add("Sigmoid", {&named(graph, "b")});
    CHECK(sigmoid.shape().str() == "[N,3]");
    patch.replace(y, sigmoid).replace(named(graph, "a"), *graph.blocks().at(1)->find("s"));
    CHECK_FALSE(graph.commit(patch));
    CHECK(graph.finish() == model);
}

TEST_CASE("a branch moves out of its If") {
    ir::Graph graph(parse_model(branching));
    ir::Node& choice = *named(graph, "b").producer();
    ir::Patch patch(choice);
    patch.replace(*choice.output(), *patch.hoist(*choice.subgraph("else_branch")).at(0));
    CHECK(graph.commit(patch));
    CHECK(finished(graph) == "a=Relu(x) s_1=Abs(a) b=Mul(s_1,s_1) y=Tanh(b)");
}

TEST_CASE("a body in text takes the place of a node, in a function too") {
    const ModelProto body =
        parse_model("(v, low) => (w) <float half = {0.5}> { a = Mul(v, half) w = Clip(a, low) }");
    ir::Graph graph(parse_model(R"((float[2] x) => (float[2] y) { a = custom.F(x) y = Relu(a) }
        <domain: "custom", opset_import: ["": 18]> F (v) => (w) { w = Relu(v) })"));
    const auto expand = [&](ir::Node& node) -> std::optional<ir::Patch> {
        ir::Patch patch(node);
        return patch.replace(*node.output(), *patch.add_graph(*body.graph, node.inputs()).at(0));
    };
    const ir::RewriteReport report = ir::rewrite(graph, {{"expand", {"Relu"}, expand}});
    CHECK(report.is_at_rest);
    CHECK(report.counts.at("expand") == 2);
    const ModelProto model = graph.finish();
    CHECK_FALSE(has_errors(check(model)));
    CHECK(listing(model) == "a=F(x) a_1=Mul(a,half) y=Clip(a_1,)");
    CHECK(model.functions.at(0).node.at(0).op_type == "Constant");
}

TEST_CASE("rewrites that undo each other run out of budget") {
    ir::Graph graph(parse_model("(float[2] x) => (float[2] y) { y = Relu(x) }"));
    const auto again = [](ir::Node& node) -> std::optional<ir::Patch> {
        ir::Patch patch(node);
        patch.replace_node(node, node.proto(), node.inputs());
        return patch;
    };
    CHECK_FALSE(ir::rewrite(graph, {{"again", {}, again}}, {.offers_per_node = 1}).is_at_rest);
    CHECK(finished(graph) == "y=Relu(x)");
}

TEST_CASE("a pattern matches in either order of a commutative node, unless an inner value is needed") {
    const ir::Pattern x = ir::any_value("x");
    const ir::Pattern swish = ir::op("Mul", {x, ir::op("Sigmoid", {ir::op("Mul", {x, ir::scalar(2)})})});
    const auto matches = [&](const std::string& outputs, const std::string& last) {
        ir::Graph graph(parse_model("(float[2] x, float[2] other) => (" + outputs +
                                    ") <float two = {2}> { a = Mul(two, x) s = Sigmoid(a) y = " + last +
                                    " }"));
        const std::optional<ir::Match> found = ir::match(swish, *named(graph, "y").producer());
        return found && found->nodes.size() == 3 && (*found)["x"] == &named(graph, "x");
    };
    CHECK(matches("y", "Mul(x, s)"));
    CHECK(matches("y", "Mul(s, x)"));
    CHECK_FALSE(matches("y", "Mul(s, other)"));
    CHECK_FALSE(matches("y, s", "Mul(x, s)"));
}

TEST_CASE("a new input keeps its name when it stands in for another value") {
    ir::Graph graph(parse_model("(float[2] x) => (float[2] y) { a = Neg(x) y = Relu(a) }"));
    const auto add_input = [&](const String& name) -> ir::Value& {
        return graph.add_input(graph.main_block(), make_tensor_value_info(name, TensorProto::FLOAT, {2}));
    };
    CHECK(graph.replace_uses(named(graph, "a"), add_input("features")));
    graph.remove_unused();
    CHECK(graph.remove(named(graph, "x")));
    const ir::Value& again = add_input("x");
    CHECK(graph.main_block().find("x") == &again);
    add_input("y");

    const ModelProto model = graph.finish();
    CHECK(listing(model) == "y=Relu(features)");
    CHECK(model.graph->input.at(1).name == "x");
    CHECK(model.graph->input.at(2).name == "y_1");
}

TEST_CASE("a node that is not in the graph can be rewired, and marks a place") {
    ir::Graph graph(parse_model("(float[2] x) => (float[2] y) { a = Neg(x) y = Relu(a) }"));
    ir::Value& x = named(graph, "x");
    ir::Node& old = *graph.nodes().at(0);
    ir::Node& relu = *graph.nodes().at(1);
    CHECK(graph.bypass(old));
    graph.set_inputs(old, {&x});
    CHECK(x.uses().size() == 1);
    ir::Value* absolute = graph.insert(old, {.output = {"b"}, .op_type = "Abs"}, {&x}).output();

    ir::Patch patch(relu);
    graph.set_inputs(patch.replace_node(relu, {.op_type = "Tanh"}, {&x}), {absolute});
    CHECK(graph.commit(patch));
    CHECK(finished(graph) == "b=Abs(x) y=Tanh(b)");
}

TEST_CASE("a sparse initializer without values comes back without them") {
    ModelProto model = parse_model("(float[2] x) => (float[2] y) { y = Relu(x) }");
    model.graph.edit().sparse_initializer.emplace_back();
    model = ir::Graph(model).finish();
    CHECK_FALSE(model.graph->sparse_initializer.at(0).values.has_value());
}
