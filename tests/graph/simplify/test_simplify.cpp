#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph.hpp"
#include "onnxio/tensor/access.hpp"
#include "support/model_text.hpp"
#include "support/support.hpp"

using namespace onnxio;
using support::listing;
using support::parse_model;

namespace {

/// Simplifies a valid model, which has to stay valid and then be at rest.
ModelProto simplified(ModelProto model, const SimplifyOptions& options = {}) {
    REQUIRE_FALSE(has_errors(check(model)));
    simplify(model, options);
    CHECK_FALSE(has_errors(check(model)));
    ModelProto again = model;
    CHECK(simplify(again, options).rewrites.empty());
    return model;
}

std::string after(std::string_view graph, int opset = 18, int ir_version = 8) {
    return listing(simplified(parse_model(graph, opset, ir_version)));
}

bool stays(std::string_view graph, int opset = 18) {
    const ModelProto model = parse_model(graph, opset);
    return simplified(model) == model;
}

/// The operators that are left, at any depth.
std::string operators(std::string_view graph, int opset = 18) {
    const ModelProto model = simplified(parse_model(graph, opset));
    std::string text;
    for_each_node(model, [&](const NodeProto& node) { text += (text.empty() ? "" : " ") + node.op_type; });
    return text;
}

template <class Item>
std::string names(const std::vector<Item>& items) {
    std::string text;
    for (const Item& item : items) {
        text += (text.empty() ? "" : " ") + item.name;
    }
    return text;
}

template <class T>
std::vector<T> constant(const ModelProto& model, std::string_view name) {
    return to_vector<T>(find_constant(*model.graph, name).value());
}

}  // namespace

TEST_CASE("an Identity goes unless an output needs its own name") {
    CHECK(
        after(
            "(float[2] x) => (float[2] y) { a = Identity(x) b = Relu(a) c = Identity(b) y = Identity(c) }") ==
        "y=Relu(x)");
    CHECK(stays("(float[2] x) => (float[2] y) { y = Identity(x) }"));
    CHECK(stays("(float[2] x) => (float[2] y, float[2] z) { y = Relu(x) z = Identity(y) }"));
    CHECK(after("(float[2] x) => (float[2] y, float[2] z) { a = Relu(x) y = Identity(a) z = Neg(a) }") ==
          "y=Relu(x) z=Neg(y)");
    CHECK(stays("(float[2] x) => (float[2] y) { a = custom.Identity(x) y = Relu(a) }"));
}

TEST_CASE("a Constant that lacks its tensor becomes no initializer") {
    ModelProto model =
        parse_model("(float[2] x) => (float[2] y) { c = Constant<value = float {1}>() y = Add(x, c) }");
    model.graph.edit().node[0].attribute[0].t.reset();
    CHECK(!find_constant(*model.graph, "c"));
    CHECK(simplified(model) == model);
}

TEST_CASE("a Dropout goes only at inference, with its mask unused") {
    CHECK(after("(float[2] x) => (float[2] y) { a, mask = Dropout(x) y = Relu(a) }") == "y=Relu(x)");
    CHECK(after("(float[2] x) => (float[2] y) <bool t = {0}> { a = Dropout(x, , t) y = Relu(a) }") ==
          "y=Relu(x)");
    CHECK(stays("(float[2] x) => (float[2] y) <bool t = {1}> { a = Dropout(x, , t) y = Relu(a) }"));
    CHECK(stays("(float[2] x, bool t) => (float[2] y) { a = Dropout(x, , t) y = Relu(a) }"));
    CHECK(stays("(float[2] x) => (float[2] y, bool[2] mask) { a, mask = Dropout(x) y = Relu(a) }"));
    CHECK(stays("(float[2] x) => (float[2] y) { a = Dropout(x) y = Relu(a) }", 6));
    CHECK(after("(float[2] x) => (float[2] y) { a = Dropout<is_test = 1>(x) y = Relu(a) }", 6) ==
          "y=Relu(x)");
}

TEST_CASE("dead nodes go with their constants and declarations") {
    const ModelProto model = simplified(parse_model(R"((float[2] x, bool c) => (float[2] y)
        <float[2] w = {1, 2}, float[2] idle = {3, 4}, float[2] a, float[2] kept> {
        a = Add(x, w)
        b = If(c) <then_branch = t () => (float[2] p) { p = Neg(a) }, else_branch = e () => (float[2] q) { q = Abs(w) }>
        kept = Neg(x)
        y = Relu(kept)
    })"));
    CHECK(listing(model) == "kept=Neg(x) y=Relu(kept)");
    CHECK(model.graph->initializer.empty());
    CHECK(names(model.graph->value_info) == "kept");
    CHECK(names(model.graph->input) == "x c");
}

TEST_CASE("an overridable initializer is no constant, except below IR version 4") {
    const std::string_view graph =
        R"((float[2] x, float[2] w = {1, 2}, float[2] idle = {0, 0}) => (float[2] y) {
        v = Neg(w)
        y = Add(x, v)
    })";
    CHECK(stays(graph));
    const ModelProto old = simplified(parse_model(graph, 8, 3));
    CHECK(constant<float>(old, "v") == std::vector<float>{-1, -2});
    CHECK(names(old.graph->input) == "x v");
    CHECK(names(old.graph->initializer) == "v");
}

TEST_CASE("a shape folds only where the inputs prove it") {
    const ModelProto fixed = simplified(
        parse_model("(float[2,3] x) => (int64[2] s, int64 n) { a = Relu(x) s = Shape(a) n = Size(a) }"));
    CHECK(fixed.graph->node.empty());
    CHECK(constant<int>(fixed, "s") == std::vector{2, 3});
    CHECK(constant<int>(fixed, "n") == std::vector{6});
    CHECK(stays("(float[N,3] x) => (int64[2] s) <float[1,3] a> { a = Relu(x) s = Shape(a) }"));
    CHECK(stays("(float[6] x, int64[2] to = {2, 3}) => (int64[2] s) { a = Reshape(x, to) s = Shape(a) }"));
}

TEST_CASE("what a body or a function declares proves no shape") {
    CHECK(stays(R"((float[1] x, int64 n, bool c) => (int64[?,1] each, int64[1] last) {
        y, each = Loop(n, c, x) <body = b (int64 i, bool go, float[1] v) => (bool on, float[?] w, int64[1] s) {
            on = Identity(go)
            w = Concat<axis = 0>(v, v)
            s = Shape(v)
        }>
        last = Shape(y)
    })"));
    CHECK(stays(R"((float[2,N] x) => (int64[2,1] y) {
        y = Scan(x) <num_scan_inputs = 1, body = b (float[1] v) => (int64[1] s) { s = Shape(v) }>
    })"));
    CHECK(stays(R"((float[N] x) => (int64[1] s) { a = custom.Twice(x) s = Shape(a) }
        <domain: "custom", opset_import: ["": 18]> Twice (v) => (w) <float[2] w> { w = Concat<axis = 0>(v, v) })"));
}

TEST_CASE("a body's shapes fold where its owner proves them") {
    const ModelProto model = simplified(parse_model(R"((float[3] x, int64 n, bool c) => (int64[?,2] y) {
        last, y = Loop(n, c, x) <body = b (int64[1] i, bool go, float[?] v) => (bool on, float[?] w, int64[2] s) {
            on = Identity(go)
            w = Neg(v)
            p = Shape(i)
            q = Shape(v)
            s = Concat<axis = 0>(p, q)
        }>
    })"));
    const GraphProto& body = *model.graph->node.at(0).attribute.at(0).g;
    CHECK(to_vector<int>(find_constant(body, "s").value()) == std::vector{1, 3});
}

TEST_CASE("the fixed part of a shape folds") {
    const std::string_view graph = "(float[N,3] x) => (int64[1] s) { s = Shape<start = 1>(x) }";
    CHECK(after(graph).empty());
    CHECK(simplified(parse_model(graph), {.passes = {Pass::fold_shapes}}) == parse_model(graph));
    const ModelProto model = simplified(parse_model(graph), {.passes = {Pass::fold_partial_shapes}});
    CHECK(constant<int>(model, "s") == std::vector{3});
}

TEST_CASE("a shape that is computed from a folded one folds in a later round") {
    const ModelProto model = simplified(parse_model(R"((float[9] x) => (int64[1] y) {
        s = Shape(x)
        f = Cast<to = 1>(s)
        r = Sqrt(f)
        n = Cast<to = 7>(r)
        a = Tile(x, n)
        y = Shape(a)
    })"));
    CHECK(constant<int>(model, "y") == std::vector{27});
}

TEST_CASE("a declared size of 0 is a size like any other") {
    const ModelProto model = simplified(parse_model("(float[0,3] x) => (int64[2] s) { s = Shape(x) }"));
    CHECK(constant<std::int64_t>(model, "s") == std::vector<std::int64_t>{0, 3});
}

TEST_CASE("inference computes what folding does, so a long chain of sizes takes one call") {
    std::string graph = "(float[16] x0) => (float[16] x70) <float half = {0.5}> {";
    for (int i = 0; i < 70; ++i) {
        graph += detail::concat(" s", i, " = Shape(x", i, ") f", i, " = Cast<to = 1>(s", i, ") r", i,
                                " = Pow(f", i, ", half)");
        graph += detail::concat(" n", i, " = Cast<to = 7>(r", i, ") m", i, " = Mul(n", i, ", n", i, ")");
        graph += detail::concat(" x", i + 1, " = Reshape(x", i, ", m", i, ")");
    }
    const ModelProto model = simplified(parse_model(graph + "}"));
    CHECK(listing(model) == "x70=Identity(x0)");
}

TEST_CASE("a long integer is rounded to a float once") {
    const ModelProto model = simplified(parse_model(
        "() => (int64 y) <int64 a = {9007199791611905}> { f = Cast<to = 1>(a) y = Cast<to = 7>(f) }"));
    CHECK(constant<std::int64_t>(model, "y") == std::vector<std::int64_t>{9007200328482816});
}

TEST_CASE("results that a runtime might not share are not folded") {
    CHECK(stays("() => (int64 y) <int64 a = {1}, int64 b = {0}> { y = Div(a, b) }"));
    CHECK(stays("() => (int64 y) <int64 a = {9223372036854775807}> { y = Add(a, a) }"));
    CHECK(stays("() => (uint8 y) <uint8 a = {200}> { y = Mul(a, a) }"));
    CHECK(stays("() => (int8 y) <float a = {300}> { y = Cast<to = 3>(a) }"));
    CHECK(stays("() => (int64 y) <int64[2] a = {1, 2}, int64 i = {2}> { y = Gather(a, i) }"));
    CHECK(stays("() => (float[?] y) <float a = {0}, float b = {1}, float c = {0.1}> { y = Range(a, b, c) }"));
    CHECK(stays("() => (float[2] y) <float[2] a = {1, 2}> { y = RandomUniformLike(a) }"));
    CHECK(stays("() => (float[2] y) <int8[2] a = {1, 2}, float s = {2}> { y = DequantizeLinear(a, s) }"));
}

TEST_CASE("folds share one cap on growth, and are credited with what they replace") {
    const ModelProto model =
        parse_model(R"(() => (float[1000] a, float[1,1000] b) <int64[1] n = {1000}, int64[2] m = {1, 1000}> {
        zeros = ConstantOfShape(n)
        a = Cos(zeros)
        b = ConstantOfShape(m)
    })");
    CHECK(simplified(model, {.max_growth = 3900}) == model);
    CHECK(listing(simplified(model, {.max_growth = 8000})) == "");
    ModelProto once = model;
    simplify(once, {.max_growth = 4000});
    CHECK(listing(once) == "b=ConstantOfShape(m)");
    CHECK(stays("() => (float[?,?] y) <int64[2] n = {4000000000, 4000000000}> { y = ConstantOfShape(n) }"));
}

TEST_CASE("subgraphs are rewritten, and follow the outer graph") {
    const std::string_view graph = R"((float[2] x, bool c) => (float[2] y) {
        a = Identity(x)
        k = Constant<value = float[2] {1, 2}>()
        y = If(c) <
            then_branch = t () => (float[2] p) { m = Neg(k) p = Add(a, m) },
            else_branch = e () => (float[2] q) { q = Identity(a) }>
    })";
    CHECK(after(graph) == "y=If(c) p=Add(x,m) q=Identity(x)");

    // A branch takes no inputs, so it cannot list an initializer.
    const ModelProto old = simplified(parse_model(graph, 9, 3));
    CHECK(listing(old) == "y=If(c) p=Add(x,m_1) q=Identity(x)");
    CHECK(names(old.graph->input) == "x c m_1");
}

TEST_CASE("a subgraph gives up a name that comes into its view") {
    CHECK(after(R"((float[2] x, bool c) => (float[2] y, float[2] z) {
        a = Relu(x)
        b = If(c) <then_branch = t () => (float[2] y) { y = Neg(x) }, else_branch = e () => (float[2] k) { k = Abs(x) }>
        y = Identity(a)
        k = Constant<value = float[2] {1, 2}>()
        z = Add(b, k)
    })") == "y=Relu(x) b=If(c) y_1=Neg(x) k_1=Abs(x) z=Add(b,k)");

    ModelProto model = parse_model(R"((float[2] x, float[3,2] rows) => (float[3,2] y) {
        a = Identity(x)
        y = Scan(rows) <num_scan_inputs = 1, body = b (float[2] x) => (float[2] sum) { sum = Add(a, x) }>
    })");
    simplify(model);
    CHECK(listing(model) == "y=Scan(rows) sum=Add(x,x_1)");
}

TEST_CASE("a fusion leaves shared values as they were") {
    const ModelProto model = simplified(parse_model(R"((float[1,1,4] x) => (float[1,1,4] y, float[1,1,4] z)
        <float[1,1,1] w = {2}, float k = {3}> {
        a = Conv(x, w)
        y = Mul(a, k)
        z = Conv(x, w)
    })"));
    CHECK(listing(model) == "y=Conv(x,y_weights) z=Conv(x,w)");
    CHECK(constant<float>(model, "y_weights") == std::vector<float>{6});
    CHECK(constant<float>(model, "w") == std::vector<float>{2});
    CHECK(
        stays("(float[1,1,4] x) => (float[1,1,4] a, float[1,1,4] y) <float[1,1,1] w = {2}, float k = {3}>"
              "{ a = Conv(x, w) y = Mul(a, k) }"));
    CHECK(
        stays("(float[1,1,4] x) => (float[1,1,4] y) <float[1,1,1] w = {1e30}, float k = {1e30}>"
              "{ a = Conv(x, w) y = Mul(a, k) }"));
}

TEST_CASE("Gemm needs matrices of floats, and an addend that fits") {
    const std::string body = " => (float[?,?] y) { p = MatMul(a, b) y = Add(c, p) }";
    CHECK(after("(float[N,2] a, float[2,3] b, float[N,3] c)" + body) == "y=Gemm(a,b,c)");
    CHECK(stays("(float[N,2] a, float[2,3] b, float[M,3] c)" + body));
    CHECK(stays("(float[None,2] a, float[2,3] b, float[None,3] c)" + body));
    CHECK(stays("(float[1,2] a, float[2,3] b, float[4,3] c)" + body));
    CHECK(stays("(float[2] a, float[2,3] b, float[1,3] c)" + body));
    CHECK(stays(
        "(int32[1,2] a, int32[2,3] b, int32[3] c) => (int32[1,3] y) { p = MatMul(a, b) y = Add(p, c) }"));
}

TEST_CASE("transposes cancel, with or without perm") {
    CHECK(after("(float[2,3] x) => (float[2,3] y) { a = Transpose(x) b = Transpose(a) y = Relu(b) }") ==
          "y=Relu(x)");
    CHECK(after("(float[2,3] x) => (float[2,3] y) { a = Transpose<perm = [1, 0]>(x) y = Transpose(a) }") ==
          "y=Identity(x)");
}

TEST_CASE("equal nodes and constants merge, unless they are random or both outputs") {
    CHECK(after("(float[2] x) => (float[2] y) <float p = {2}, float q = {2}> { a = Mul(x, p) b = Mul(x, q) y "
                "= Sub(a, b) }") == "a=Mul(x,p) y=Sub(a,a)");
    CHECK(stays(
        "(float[2] x) => (float[2] y) { a = Elu<alpha = 1.0>(x) b = Elu<alpha = 2.0>(x) y = Sub(a, b) }"));
    CHECK(stays(
        "(float[2] x) => (float[2] y) { a = RandomUniformLike(x) b = RandomUniformLike(x) y = Sub(a, b) }"));
    CHECK(stays("(float[2] x) => (float[2] y) { a = custom.Draw(x) b = custom.Draw(x) y = Sub(a, b) }"));
    CHECK(stays("(float[2] x) => (float[2] y, float[2] z) { y = Neg(x) z = Neg(x) }"));
}

TEST_CASE("equal weights merge, and weights that differ only in the middle do not") {
    const auto weights_left = [](float middle) {
        ModelProto model = parse_model("(float[999] x) => (float[999] y) { a = Add(x, v) y = Mul(a, w) }");
        std::vector<float> values(999, 2);
        model.graph.edit().initializer.push_back(make_tensor("v", {999}, values));
        values[500] = middle;
        model.graph.edit().initializer.push_back(make_tensor("w", {999}, values));
        model = simplified(model);
        return names(model.graph->initializer);
    };
    CHECK(weights_left(2) == "v");
    CHECK(weights_left(3) == "v w");
}

TEST_CASE("sizes that are computed twice are kept once") {
    CHECK(after("(float[N,3] x) => (int64[2] y) { s = Shape(x) a = Relu(x) t = Shape(a) y = Add(s, t) }") ==
          "s=Shape(x) y=Add(s,s)");
    CHECK(stays("(float[?,3] x, float[?,3] z) => (int64[2] y) { s = Shape(x) t = Shape(z) y = Add(s, t) }"));
}

TEST_CASE("what changes nothing goes, and what only looks so stays") {
    const auto left = [](const std::string& nodes) {
        return operators(
            R"((float[N,3] x) => (float[?,?] y) <float one = {1}, float[1] zero = {0}, float[2,1] ones = {1, 1},
            int64[1] first = {0}, int64[1] far = {9223372036854775807}, int64[1] back = {-1}, int64[1] before = {-9},
            int64[1] second = {1}, int64[4] none = {0, 0, 0, 0}, int64[4] shift = {0, 1, 0, -1}, int64[2] same = {0, 3}> { )" +
            nodes + " y = Relu(a) }");
    };
    for (const char* idle : {"a = Cast<to = 1>(x)", "a = CastLike(x, one)", "a = Mul(one, x)",
                             "a = Add(x, zero)", "a = Div(x, one)", "a = Reshape(x, same)",
                             "a = Slice(x, first, far, first)", "a = Expand(x, second)", "a = Pad(x, none)",
                             "a = Concat<axis = 0>(x)", "b = Cast<to = 11>(x) a = Cast<to = 1>(b)",
                             "b = Slice(x, first, first, second) a = Concat<axis = 1>(x, b)"}) {
        CHECK_MESSAGE(left(idle) == "Relu", idle);
    }
    CHECK(left("a = Div(one, x)") == "Div Relu");
    CHECK(left("a = Mul(x, ones)") == "Mul Relu");
    CHECK(left("a = Pad(x, shift)") == "Pad Relu");
    CHECK(left("a = Slice(x, back, before, second, back)") == "Slice Relu");
    CHECK(left("b = Cast<to = 10>(x) a = Cast<to = 1>(b)") == "Cast Cast Relu");
}

TEST_CASE("a computed target of a Reshape becomes a constant with 0 and -1") {
    const auto reshaped = [](const std::string& input, const std::string& target) {
        return simplified(parse_model(
            "(" + input + R"() => (float[?,?,?] y) <int64[1] i = {0}, int64[1] j = {1}, int64[1] two = {2}> {
            s = Shape(x) n = Gather(s, i) m = Gather(s, j) t = Concat<axis = 0>()" +
            target + ") y = Reshape(x, t) }"));
    };
    const ModelProto model = reshaped("float[N,M,2] x", "n, two, m");
    REQUIRE(model.graph->node.size() == 1);
    CHECK(constant<int>(model, model.graph->node[0].input.at(1)) == std::vector{0, 2, -1});
    CHECK(listing(reshaped("float[N,M,2] x", "two, n, m")).ends_with("y=Reshape(x,t)"));
}

TEST_CASE("no -1 stands beside the length of a cache, which may be empty") {
    CHECK(operators(R"((float[B,P,H] x) => (float[?,?,?,2] y) <int64[3] by = {1, 1, 2}, int64[1] two = {2}> {
        s = Shape(x) h = Div(s, by) t = Concat<axis = 0>(h, two) y = Reshape(x, t) })") ==
          "Shape Div Concat Reshape");
}

TEST_CASE("no -1 stands beside a size that the data may make zero") {
    CHECK(
        operators(
            R"((float[K] v, float[M] w) => (float[?,?,?] y) <int64[1] i = {0}, int64[1] j = {1}, int64[1] one = {1}> {
        found = NonZero(v) column = Transpose(found) rows = Cast<to = 1>(column) x = Mul(rows, w)
        s = Shape(x) n = Gather(s, i) m = Gather(s, j) t = Concat<axis = 0>(n, one, m) y = Reshape<allowzero = 1>(x, t) })")
            .ends_with("Concat Reshape"));
}

TEST_CASE("chains of reshapes, slices and gathers merge") {
    const auto left = [](const std::string& nodes) {
        return operators(
            "(float[N,6,4] x) => (float[?] z) <int64[1] a = {0}, int64[1] b = {1}, int64[1] c = {2}, "
            "int64[1] d = {5}, "
            "int64[3] p = {3, 1, 2}, int64 q = {1}> { " +
            nodes + " z = custom.Use(y) }");
    };
    CHECK(left("u = Unsqueeze(x, a) y = Squeeze(u, a)") == "Use");
    CHECK(left("u = Unsqueeze(x, a) y = Unsqueeze(u, c)") == "Unsqueeze Use");
    CHECK(left("u = Unsqueeze(x, b) y = Flatten<axis = 2>(u)") == "Reshape Use");
    CHECK(left("u = Slice(x, b, d, b) v = Slice(u, b, c, b) y = Slice(v, a, c, c)") == "Slice Use");
    CHECK(left("u = Gather<axis = 1>(x, p) y = Gather<axis = 1>(u, q)") == "Gather Use");
    CHECK(left("u = Slice(x, b, c, b) y = Squeeze(u, b)") == "Gather Use");
    CHECK(left("u = ReduceMax(x, b) y = Squeeze(u, b)") == "ReduceMax Use");
    CHECK(left("u = Gather<axis = 1>(x, p) y = Gather<axis = 2>(u, q)") == "Gather Gather Use");
}

TEST_CASE("an If whose condition is known becomes its branch, and the other may be impossible") {
    CHECK(after(R"((float[2,3] x) => (float[?,?] y) <int64[1] one = {1}> {
        s = Shape(x) d = Gather(s, one) c = Equal(d, one)
        q = If(c) <then_branch = t () => (float[?] o) { o = Squeeze(x, one) }, else_branch = e () => (float[?,?] p) { p = Neg(x) }>
        y = Relu(q) })") == "q=Neg(x) y=Relu(q)");

    ModelProto model = parse_model(R"((float[2] x, bool c) => (float[2] y) {
        y = If(c) <then_branch = t () => (float[2] o) { o = Abs(x) }, else_branch = e () => (float[2] p) { p = Neg(x) }> })");
    CHECK_FALSE(try_fix_input_value(model, make_tensor("c", {}, {1.0F})));
    fix_input_value(model, make_tensor("c", {}, {true}));
    model = simplified(model);
    CHECK(listing(model) == "y=Abs(x)");
    CHECK(names(model.graph->input) == "x");
}

TEST_CASE("annotated values keep their names") {
    ModelProto model =
        parse_model("(float[2] x) => (float[2] y) <float scale = {2}> { a = Identity(x) y = Relu(a) }");
    model.graph.edit().quantization_annotation.push_back({"a", {{"SCALE_TENSOR", "scale"}}});
    CHECK(simplified(model) == model);
}

TEST_CASE("a model that cannot be understood is left alone, with a warning") {
    ModelProto training = parse_model("(float[2] x) => (float[2] y) { a = Identity(x) y = Relu(a) }");
    training.training_info.emplace_back();
    for (const ModelProto& model : {
             training,
             parse_model("(float[2] x) => (float[2] y) { a = Identity(missing) y = Relu(a) }"),
             parse_model("(float[2] x) => (float[2] y) { a = Identity(x) a = Neg(x) y = Relu(a) }"),
             parse_model("(float[2] x) => (float[2] y) { a = Identity(y) y = Identity(a) }"),
         }) {
        int warnings = 0;
        ModelProto copy = model;
        simplify(copy, {.log = [&](LogLevel, std::string_view) { ++warnings; }});
        CHECK(copy == model);
        CHECK(warnings == 1);
    }
}

TEST_CASE("a branch that cannot run is reported, unless it is known not to be taken") {
    const std::string body = R"({
        y = If(c) <then_branch = t () => (float[?] p) { p = ReduceSum<keepdims = 0>(x, axes) },
                   else_branch = e () => (float[?] q) { q = Squeeze(x, axes) }>
    })";
    int warnings = 0;
    const SimplifyOptions options{.log = [&](LogLevel, std::string_view) { ++warnings; }};
    ModelProto known =
        parse_model("(float[N,4] x) => (float[?] y) <bool c = {1}, int64[1] axes = {1}>" + body);
    CHECK(simplify(known, options).failures.empty());
    CHECK(warnings == 0);

    ModelProto open = parse_model("(float[N,4] x, bool c) => (float[?] y) <int64[1] axes = {1}>" + body);
    const SimplifyReport report = simplify(open, options);
    REQUIRE(report.failures.size() == 1);
    CHECK(report.failures[0].path == "graph.node[0].attribute[1].g.node[0]");
    CHECK(warnings == 1);
}

TEST_CASE("an infinity is not folded through the omitted bound of a Clip") {
    const std::string head = "() => (float[2] y) <float[2] w = {-5, inf}, float zero = {0}> ";
    CHECK(operators(head + "{ y = Clip(w, zero) }") == "Clip");
    CHECK(operators(head + "{ y = Clip(w, , zero) }").empty());
}

TEST_CASE("a long chain falls in one sweep") {
    constexpr std::size_t length = 20000;
    ModelProto model = parse_model("(float[2] x) => (float[2] y) { v0 = Relu(x) }");
    for (std::size_t i = 1; i <= length; ++i) {
        const std::string output = i == length ? "y" : detail::concat('v', i);
        model.graph.edit().node.push_back(make_node("Identity", {detail::concat('v', i - 1)}, {output}));
    }
    const SimplifyReport report = simplify(model);
    CHECK(listing(model) == "y=Relu(x)");
    CHECK(report.nodes_before == length + 1);
    CHECK(report.rewrites.at(Pass::remove_identities) == length);
}

TEST_CASE("nodes with absurd arguments leave every name defined") {
    const std::vector<String> operators = {"Add",        "BatchNormalization",
                                           "Cast",       "Concat",
                                           "Constant",   "ConstantOfShape",
                                           "Conv",       "Div",
                                           "Dropout",    "Expand",
                                           "Flatten",    "Gather",
                                           "Identity",   "MatMul",
                                           "Mod",        "Mul",
                                           "Pow",        "Range",
                                           "ReduceProd", "Reshape",
                                           "Shape",      "Size",
                                           "Slice",      "Split",
                                           "Squeeze",    "Tile",
                                           "Transpose",  "Unsqueeze",
                                           "Where"};
    const std::vector<String> attributes = {"axes", "axis", "keepdims", "perm", "start", "to", "value_ints"};
    constexpr std::int64_t huge = detail::max_of<std::int64_t>;
    const std::vector<std::int64_t> numbers = {0, 0, 1, 1, 2, 3, -1, -2, 1 << 30, huge, -huge - 1};
    const ModelProto start =
        parse_model(R"((float[1,2,2] x) => () <float[2,2,1] w = {1, 2, 3, 4}, float[2] b = {1, 0},
        float[0,1000000000,3] none = {}, bool t = {1}, int64 one = {1}> {})");

    std::mt19937 random(1);
    const auto any = [&](const auto& list) { return list[random() % list.size()]; };
    const auto some_numbers = [&] {
        std::vector<std::int64_t> list(random() % 4);
        for (std::int64_t& number : list) {
            number = any(numbers);
        }
        return list;
    };
    std::size_t rewrites = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        ModelProto model = start;
        GraphProto& graph = model.graph.edit();
        std::vector<String> values = {"", "x", "w", "b", "none", "t", "one"};
        for (int i = 0; i < 8; ++i) {
            const std::vector<std::int64_t> list = some_numbers();
            values.emplace_back(detail::concat('c', i));
            graph.initializer.push_back(
                make_tensor(values.back(), {static_cast<std::int64_t>(list.size())}, list));
            NodeProto node = make_node(any(operators), {}, {detail::concat('v', i)});
            for (auto count = random() % 5; count > 0; --count) {
                node.input.push_back(any(values));
            }
            node.attribute.push_back(random() % 2 == 0 ? make_attribute(any(attributes), any(numbers))
                                                       : make_attribute(any(attributes), some_numbers()));
            values.push_back(node.output[0]);
            if (random() % 2 == 0) {
                graph.output.push_back({.name = node.output[0]});
            }
            graph.node.push_back(node);
        }
        const std::string outputs = names(graph.output);
        rewrites +=
            simplify(model, {.passes = all_passes(), .max_growth = 4096}).rewrites[Pass::fold_constants];
        REQUIRE(outer_values(graph).empty());
        REQUIRE(names(graph.output) == outputs);
    }
    CHECK(rewrites > 100);
}

TEST_CASE("dimensions called None are not tied to each other") {
    ModelProto model = parse_model("(float[None,None] x, float[None] w) => (y) { y = Relu(w) }");
    fix_input_shape(model, "x", {2, 5});
    CHECK(model == parse_model("(float[2,5] x, float[None] w) => (y) { y = Relu(w) }"));
    CHECK(infer_shapes(model).empty());
    CHECK_FALSE(model.graph->output[0].type->tensor_type().shape->dim.at(0).has_dim_param());
}

TEST_CASE("dimensions are fixed by name or by input") {
    ModelProto model = parse_model("(float[N,?,3] x, float[N] w) => (float[N] y) { y = Relu(w) }");
    const ModelProto before = model;
    CHECK_FALSE(try_fix_dimension(model, "M", 2));
    CHECK_FALSE(try_fix_dimension(model, "N", -1));
    CHECK_FALSE(try_fix_input_shape(model, "x", {2, 5, 4}));
    CHECK(model == before);

    fix_input_shape(model, "x", {2, 5, 3});
    CHECK(model == parse_model("(float[2,5,3] x, float[2] w) => (float[2] y) { y = Relu(w) }"));
}
