#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "onnxio/graph/make.hpp"
#include "onnxio/ops.hpp"
#include "onnxio/ops/detail/built_in.hpp"
#include "onnxio/ops/detail/parser.hpp"
#include "support/model_text.hpp"

using namespace onnxio;

namespace {

using Sizes = std::vector<std::int64_t>;

template <class T>
std::string cause_of(const Result<T>& result) {
    return result ? "no failure" : result.error().what();
}

/// Reads an argument of the last node of a graph in onnxtxt.
template <class T>
Result<T> argument(std::string_view name, int opset, std::string_view nodes) {
    const ModelProto model = support::parse_model(
        detail::concat("(float[2,3] x, int64[1] n) => (float y) <int64[1] one = {1}, float half = {0.5}> {",
                       nodes, '}'),
        opset);
    const ops::GraphView graph(model);
    return ops::NodeView(model.graph->node.back(), graph).try_get<T>(name);
}

}  // namespace

TEST_CASE("the built-in texts have no mistake, and fit a literal of MSVC") {
    namespace signatures = detail::signatures;
    signatures::Outline outline;
    signatures::Mistake mistake;
    for (const signatures::Family& family : signatures::families) {
        CHECK(family.text.size() < 16000);
        outline.read(family.domain, family.text, mistake);
    }
    for (const signatures::Outline::Entry& entry : outline.entries()) {
        INFO(entry.name);
        CHECK((entry.is_piece() || !signatures::HistoryReader(outline, entry, mistake).read().empty()));
        REQUIRE_MESSAGE(mistake.cause.empty(), mistake.cause);
    }
}

TEST_CASE("a lookup gives the version that holds at an opset") {
    const ops::Catalogue catalogue;
    CHECK(catalogue.find("", "Softmax", 12)->since == 11);
    CHECK(catalogue.find("ai.onnx", "Softmax", 99)->since == 13);
    CHECK(catalogue.find("", "Gelu", 19) == nullptr);
    CHECK(catalogue.find("com.microsoft", "Gelu", 1)->is(ops::Trait::unofficial));
    CHECK(catalogue.find("", "@window", 20) == nullptr);
    CHECK(catalogue.find("elsewhere", "Relu", 20) == nullptr);
    CHECK(catalogue.newest_opset("ai.onnx.ml") == 5);
    CHECK(!catalogue.newest_opset("elsewhere"));

    CHECK(!catalogue.find("", "Add", 6)->is(ops::Trait::commutative));
    CHECK(catalogue.find("", "Add", 7)->is(ops::Trait::commutative));
    CHECK(catalogue.find("", "Upsample", 10)->successor == "Resize");
    CHECK(!catalogue.find("", "GroupNormalization", 21)->is(ops::Trait::deprecated));

    const ops::Signature& top_k = *catalogue.find("", "TopK", 1);
    REQUIRE(top_k.moves.size() == 1);
    CHECK((top_k.moves[0].to == "K" && top_k.moves[0].since == 10 && top_k.moves[0].input == 1U));
}

TEST_CASE("a set of types has room for element types to come") {
    const auto next = static_cast<TensorProto::DataType>(29);
    ops::TypeSet types;
    types.insert({next});
    CHECK(types.common() == ops::ValueType{next});
    types.insert({TensorProto::FLOAT, ops::Container::string_map_sequence});
    CHECK((types.contains(next) && !types.contains(TensorProto::FLOAT) && !types.common().is_known()));
    CHECK(!types.contains(static_cast<TensorProto::DataType>(-1)));
    CHECK(to_string(types.members().back()) == "seq(map(string,float))");
}

TEST_CASE("an addition changes one catalogue, and hides what it had") {
    ops::Catalogue catalogue;
    const ops::Catalogue before = catalogue;
    catalogue.add("mine", std::string(R"(
        @gain { gain: float = 2 }  # a comment
        Blur "blur::fast" {
            1: (X: T) -> (Y: T); T = floats; @gain; radii: ints = (1 1); edge: string(zero "same as") = zero
            3: add (radii: int64?); move radii
        })"));
    catalogue.add("", "Relu { 1: (X: bool) -> (Y: bool) }");
    CHECK(before.versions("mine", "Blur").empty());
    CHECK(catalogue.op_types("mine") == std::vector<std::string_view>{"Blur", "blur::fast"});
    CHECK(catalogue.newest_opset("mine") == 3);
    CHECK(catalogue.versions("", "Relu").size() == 1);
    CHECK(catalogue.op_types("").size() == before.op_types("").size());

    const NodeProto node = make_node("blur::fast", {"x"}, {"y"}, {}, "", "mine");
    CHECK(ops::NodeView(node, 2, catalogue).get<Sizes>("radii") == Sizes{1, 1});
    CHECK(ops::NodeView(node, 3, catalogue).locate("radii").input == 1U);
    CHECK(ops::NodeView(node, 3, catalogue).get<float>("gain") == 2);
}

TEST_CASE("a mistake in the notation is named with its place") {
    const std::pair<const char*, const char*> cases[] = {
        {"A", "1:2: expected '{'"},
        {"A { 1:", "1:3: this '{' is never closed"},
        {"A { 1: } A { 1: }", "1:10: 'A' is defined twice"},
        {"A { }", "1:1: 'A' has no version"},
        {"A { is random }", "1:5: expected a version, such as '1:'"},
        {"A { 2: 2: }", "1:9: the version must be above 2"},
        {"A {\n 1: (x: T) }", "2:9: 'T' is not a type, and the version does not define it"},
        {"A { 1: T = flaot }", "1:12: 'flaot' is not a type or a group of types"},
        {"A { 1: T = seq(seq(float)) }", "1:16: no type starts with 'seq(seq('"},
        {"A { 1: (x: float..., y: float) }", "1:22: 'y' follows a variadic one"},
        {"A { 1: n: integer }", "1:11: 'integer' is not a type of attribute"},
        {"A { 1: n: int = 0.5 }", "1:17: '0.5' is not a whole number that fits"},
        {"A { 1: n: int(one two) }", "1:8: 'n' is no string, so it cannot list words"},
        {"A { 1: m: string(up) = pu }", "1:8: 'm' has a default that is not among its words"},
        {"A { 1: m: strings(up) = (up pu) }", "1:8: 'm' has a default that is not among its words"},
        {"A { 1: drop n }", "1:13: 'n' is not an attribute"},
        {"A { 1: n: int 2: move n }", "1:23: 'n' is neither an input nor an attribute"},
        {"A { 1: T = bool; T from n }", "1:25: 'n' is not an attribute, a variable or an element type"},
        {"A { 1: is odd }", "1:11: 'odd' is not a trait"},
        {"A { 1: remove n }", "1:8: 'remove' does not start a clause"},
        {"A { 1: @b }", "1:8: '@b' is not defined"},
        {"@b { @b } A { 1: @b }", "1:6: '@b' stands too deep within other pieces"},
    };
    for (const auto& [text, message] : cases) {
        ops::Catalogue catalogue;
        CHECK(cause_of(catalogue.try_add("mine", text)) == message);
        CHECK(catalogue.op_types("mine").empty());
    }
}

TEST_CASE("a text with any one character removed or changed is read or refused") {
    const std::string text =
        "@p { a: floats = (1 2) } A { 1: (x: T, z: M...? mixed) -> (y: T?); T = seq(bool); yields 1 or 2\n"
        "M = map(int64, float); m: string(\"u\" v) = v; @p 2: (a: T? = 1); move a; deprecated for B }";
    REQUIRE(cause_of(ops::Catalogue().try_add("mine", text)) == "no failure");
    for (std::size_t at = 0; at < text.size(); ++at) {
        for (const std::string_view other : {"", "\"", "(", "@", "\n", "-", "}"}) {
            const Result<void> added =
                ops::Catalogue().try_add("mine", std::string(text).replace(at, 1, other));
            CHECK((added || added.error().location().line != 0));
        }
    }
}

TEST_CASE("a view gives the default of the model's opset") {
    CHECK(argument<int>("axis", 11, "y = Softmax(x)").value() == 1);
    CHECK(argument<int>("axis", 13, "y = Softmax(x)").value() == -1);
    CHECK(argument<int>("axis", 13, "y = Softmax<axis = 0>(x)").value() == 0);
    CHECK(argument<int>("axis", 17, "y = DFT(x)").value() == 1);
    CHECK(argument<int>("axis", 20, "y = DFT(x)").value() == -2);
    // Versions from before an attribute came.
    CHECK(argument<int>("allowzero", 5, "y = Reshape(x, one)").value() == 0);
    CHECK(argument<std::string>("coordinate_transformation_mode", 10, "y = Resize(x, half)").value() ==
          "asymmetric");
}

TEST_CASE("a view reads an argument in either form") {
    CHECK(argument<Sizes>("axes", 17, "y = ReduceMean<axes = [1]>(x)").value() == Sizes{1});
    CHECK(argument<Sizes>("axes", 18, "y = ReduceMean(x, one)").value() == Sizes{1});
    CHECK(argument<Sizes>("axes", 18, "c = Constant<value_ints = [0]>() y = Squeeze(x, c)").value() ==
          Sizes{0});
    CHECK(argument<float>("max", 6, "y = Clip<max = 0.5>(x)").value() == 0.5F);
    CHECK(argument<float>("max", 11, "y = Clip(x, , half)").value() == 0.5F);
    CHECK(argument<Sizes>("pads", 1, "y = Pad<paddings = [1]>(x)").value() == Sizes{1});
    CHECK(argument<float>("constant_value", 2, "y = Pad<value = 0.5>(x)").value() == 0.5F);
    CHECK(argument<float>("value", 11, "y = Pad(x, one)").value() == 0);
    CHECK(argument<int>("k", 11, "y, i = TopK(x, one)").value() == 1);
    CHECK(argument<Sizes>("split", 1, "y = Split(x, one)").value() == Sizes{1});
    CHECK(argument<Sizes>("split", 1, "y = Split<split = [2]>(x)").value() == Sizes{2});
}

TEST_CASE("a view says why it cannot read an argument") {
    const std::string node = " of the Squeeze node of output 'y' ";
    CHECK(cause_of(argument<Sizes>("axes", 13, "y = Squeeze(x, n)")) ==
          "input 'axes'" + node + "is not a constant");
    CHECK(cause_of(argument<Sizes>("axes", 13, "y = Squeeze(x)")) == "input 'axes'" + node + "is missing");
    CHECK(cause_of(argument<Sizes>("axes", 11, "y = Squeeze(x)")) ==
          "attribute 'axes'" + node + "is missing");
    CHECK(cause_of(argument<Sizes>("axes", 13, "y = Squeeze<axes = [0]>(x)")) ==
          "input 'axes'" + node + "has a form that opset 13 does not allow");
    CHECK(cause_of(argument<Sizes>("axes", 11, "y = Squeeze(x, one)")) ==
          "attribute 'axes'" + node + "has a form that opset 11 does not allow");
    CHECK(!argument<Sizes>("axes", 13, "y = Squeeze(x, half)"));
    CHECK(!argument<GraphProto>("axes", 13, "y = Squeeze(x, one)"));

    const NodeProto squeeze = make_node("Squeeze", {"x"}, {"y"});
    CHECK(ops::NodeView(squeeze, 13).get("axes", Sizes{7}) == Sizes{7});
    CHECK(ops::NodeView(squeeze, 13).get("mode", "none") == "none");
    CHECK(!ops::NodeView(squeeze, 13).has("axes"));
}

TEST_CASE("a view of a subgraph sees outer constants, unless its own names hide them") {
    const ModelProto model =
        support::parse_model(R"((float[1] x) => (float y) <int64[1] a = {0}, int64[1] b = {0}> {
        y = Loop(, ) <body = body (int64 b) => (float v) { u = Squeeze(x, a) v = Squeeze(x, b) }> })");
    const ops::GraphView outer(model);
    const GraphProto& body = *model.graph->node[0].attribute[0].g;
    const ops::GraphView inner(body, outer);
    CHECK(ops::NodeView(body.node[0], inner).get<Sizes>("axes") == Sizes{0});
    CHECK(!ops::NodeView(body.node[1], inner).try_get<Sizes>("axes"));
}
