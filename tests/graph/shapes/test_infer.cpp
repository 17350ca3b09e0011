#include <string>
#include <vector>

#include "onnxio/graph.hpp"
#include "onnxio/onnxio.hpp"
#include "onnxio/shapes/detail/declarations.hpp"
#include "support/support.hpp"

using namespace onnxio;
using shapes::Dim;
using shapes::Shape;

namespace {

struct Inferred {
    ModelProto model;
    std::string findings;  ///< One on each line.

    /// The type that the main graph or a subgraph states for a name.
    std::string operator[](std::string_view name) const {
        std::string text = "none";
        for_each_graph(model, [&](const GraphProto& graph) {
            for (const auto* infos : {&graph.output, &graph.value_info}) {
                for (const ValueInfoProto& info : *infos) {
                    text = info.name == name ? detail::inference::declared_type(*info.type).str() : text;
                }
            }
        });
        return text;
    }
};

Inferred infer_model(const std::string& text, const InferOptions& options = {}) {
    Inferred result{load_model_from_string(text, {.format = "onnxtxt"}), {}};
    for (const Finding& finding : infer_shapes(result.model, options)) {
        result.findings += to_string(finding) + '\n';
    }
    return result;
}

std::string header(int opset = 21) {
    return detail::concat(R"(<ir_version: 10, opset_import: ["" : )", opset,
                          R"(, "my" : 2, "com.microsoft" : 1]> g )");
}

/// A graph whose output is `y`.
Inferred infer(const std::string& inputs, const std::string& nodes, int opset = 21) {
    return infer_model(header(opset) + "(" + inputs + ") => (y) {" + nodes + "}");
}

/// The type of `y`, or the findings if there are any.
std::string outcome(const std::string& inputs, const std::string& nodes, int opset = 21) {
    const Inferred result = infer(inputs, nodes, opset);
    return result.findings.empty() ? result["y"] : result.findings;
}

/// The type of `y` with its expressions, or the findings if there are any.
std::string formula(const std::string& inputs, const std::string& nodes, int opset = 21) {
    const Inferred result =
        infer_model(header(opset) + "(" + inputs + ") => (y) {" + nodes + "}", {.expressions = true});
    return result.findings.empty() ? result["y"] : result.findings;
}

std::string ints(const std::string& name, const std::string& values) {
    return " " + name + " = Constant<value_ints = [" + values + "]>() ";
}

std::string scalar(const std::string& name, int value) {
    return detail::concat(' ', name, " = Constant<value_int = ", value, ">() ");
}

std::string function(const std::string& text) {
    return R"( <domain: "my", opset_import: ["" : 21, "my" : 2]> )" + text;
}

}  // namespace

TEST_CASE("an axis that does not exist gives an unknown shape") {
    const Shape shape{2, Dim("N"), 4};
    CHECK(shape.with(-1, 5).str() == "[2,N,5]");
    CHECK(shape.without(0).inserted(-1, 1).str() == "[N,4,1]");
    CHECK(shape.slice(-100, 100) == shape);
    CHECK(shape.count().str() == "8*N");
    CHECK_FALSE(shape[3].is_known());
    for (const Shape& unknown : {shape.with(3, 1), shape.without(-4), shape.inserted(4, 1), shape + Shape(),
                                 shape + Shape::filled(Shape::max_rank), Shape::filled(-1)}) {
        CHECK_FALSE(unknown.has_rank());
    }
}

TEST_CASE("symbols survive") {
    CHECK(outcome("float[N,1,3] a, float[M,3] b", "y = Add(a, b)") == "float[N,M,3]");
    CHECK(outcome("float[N,K] a, float[M,5] b", "y = Add(a, b)") == "float[?,5]");
    CHECK(outcome("float[B,S,8] a, float[8,2] b", "y = MatMul(a, b)") == "float[B,S,2]");
    CHECK(outcome("float[N,3,H,W] x, float[8,3,3,3] w", "y = Conv<pads = [1,1,1,1]>(x, w)") ==
          "float[N,8,H,W]");
    CHECK(outcome("float[N,4] x", "t = Concat<axis = 0>(x, x) y, z = Split<num_outputs = 2>(t)") ==
          "float[N,4]");
    CHECK(outcome("float[B,S,3,4] x", ints("s", "0,0,-1") + "y = Reshape(x, s)") == "float[B,S,12]");
    CHECK(outcome("float[N,3,4] x", ints("s", "-1,12") + "y = Reshape(x, s)") == "float[N,12]");
    CHECK(outcome("float[N] x", ints("a", "0") + ints("b", "9223372036854775807") + "y = Slice(x, a, b)") ==
          "float[N]");
    CHECK(outcome("float[N] x", ints("a", "0") + ints("b", "5") + "y = Slice(x, a, b)") == "float[?]");
}

TEST_CASE("computed shapes resolve") {
    const std::string view = "s = Shape(x)" + scalar("i", 0) + ints("front", "0") + ints("rest", "-1") +
                             "n = Gather(s, i) u = Unsqueeze(n, front) t = Concat<axis = 0>(u, rest)"
                             "y = Reshape(x, t)";
    CHECK(outcome("float[N,3,4] x", view) == "float[N,12]");
    CHECK(outcome("float[?,3,4] x", view) == "float[?,12]");

    const std::string expand =
        "s = Shape(x)" + ints("m", "-1") + ints("one", "1") +
        "t = Concat<axis = 0>(s, m) e = Equal(t, m) w = Where(e, one, t) y = Expand(v, w)";
    CHECK(outcome("float[B,S] x, float[7] v", expand) == "float[B,S,7]");

    const std::string interpolate =
        "s = Shape(x) f = Cast<to = 1>(s) k = Constant<value_floats = [1.0, 1.5]>()"
        "m = Mul(f, k) d = Floor(m) t = Cast<to = 7>(d) y = Resize(x, , , t)";
    CHECK(outcome("float[2,5] x", interpolate) == "float[2,7]");
    CHECK(outcome("float[N] x", "n = Size(x)" + scalar("a", 0) + scalar("d", 1) + "y = Range(a, n, d)") ==
          "int64[N]");
}

TEST_CASE("sizes are written as expressions on request") {
    const std::string stride = "Conv<strides = [2], pads = [1, 1]>";
    const std::string layers = "t = " + stride + "(x, w) u = " + stride + "(t, w) y = " + stride + "(u, w)";
    CHECK(formula("float[N,1,H] x, float[1,1,3] w", layers) == "float[N,1,(H+7)//8]");
    CHECK(outcome("float[N,1,H] x, float[1,1,3] w", layers) == "float[N,1,?]");
    const std::string join = "y = Concat<axis = 0>(a, b)";
    CHECK(formula("float[past] a, float[sequence] b", join) == "float[past+sequence]");
    CHECK(formula("float[B,S,8] x", ints("s", "-1,4") + "y = Reshape(x, s)") == "float[2*B*S,4]");
    CHECK(formula("float[B,S] x", "k = Constant<value_floats = [1.0, 1.5]>() y = Resize(x, , k)") ==
          "float[B,S+S//2]");

    SUBCASE("only in the names of inputs that can stand bare") {
        CHECK(formula(R"(float["past + 1"] a, float[N] b)", join) == "float[?]");
        CHECK(formula(R"(float["past + 1"] a)", "y = Relu(a)") == "float[past + 1]");
        CHECK(formula(R"(float[N] a, float[1] b, float["N+1"] c)", join) == "float[?]");
        CHECK(formula("float[?] a, float[N] b", join) == "float[?]");
    }
    SUBCASE("in place of names that no input has") {
        const std::string model = header() + R"((float[N,M] x) => (float[made_up,M] y, float[?,?] z)
            { y = Concat<axis = 0>(x, x) z = Relu(y) })";
        CHECK(infer_model(model)["z"] == "float[made_up,M]");
        const Inferred result = infer_model(model, {.expressions = true});
        CHECK(result["y"] == "float[2*N,M]");
        CHECK(result["z"] == "float[2*N,M]");
        ModelProto again = result.model;
        infer_shapes(again, {.expressions = true});
        CHECK(again == result.model);
    }
}

TEST_CASE("a clamp or a broadcast is resolved where every run agrees") {
    const std::string length = "n = Shape(x)" + ints("zero", "0");
    CHECK(formula("float[S] x, float[64] w", length + "y = Slice(w, zero, n)") == "float[min(S,64)]");
    CHECK(outcome("float[S] x, float[64] w", length + "t = Slice(w, zero, n) y = Add(t, x)") == "float[S]");
    CHECK(outcome("float[S] x, float[P] p", length + "t = Concat<axis = 0>(p, x) y = Slice(t, zero, n)") ==
          "float[S]");
    CHECK(outcome("float[S] x", length + ints("end", "2147483647") + "m = Neg(n) y = Slice(x, m, end)") ==
          "float[S]");
    CHECK(formula("float[N] a, float[M] b", "t = Add(a, b) y = Mul(t, a)") == "float[max(M,N)*min(M,N,1)]");
    CHECK(formula("float[N] x", ints("a", "-9") + ints("b", "0") + ints("s", "-1") +
                                    "y = Slice(x, a, a, b, s)") != "float[0]");

    const std::string tail = ints("a", "-2") + ints("b", "9223372036854775807") + ints("c", "2");
    const std::string inputs = "float[1,1,H] x, float[1,1,3] w, bool go";
    CHECK(formula(inputs, tail + "y = Slice(x, a, b, c)") == "float[1,1,min(H,2)]");
    const std::string convolve = " v = Conv(x, w)" + ints("p", "0,0,1,0,0,1") + "t = Pad(v, p) ";
    CHECK(formula(inputs, tail + convolve + "y = Slice(t, a, b, c)") == "float[1,1,2]");
    // A branch that may not run proves nothing about H.
    CHECK(formula(inputs, tail + "u = If(go) <then_branch = f () => (t) {" + convolve +
                              "}, else_branch = g () => (r) { r = Relu(x) }> y = Slice(u, a, b, c)") ==
          "float[1,1,min(H,2)]");
}

TEST_CASE("every value's type can be had without changing the model") {
    const ModelProto model = load_model_from_string(header() + R"((float[N,H] x, bool go) => (y) {
        flat = Flatten<axis = 0>(x) size = Shape(flat) found = NonZero(x) y = Transpose(found)
        distinct, first, inverse, counts = Unique(x)
        z = If(go) <then_branch = t () => (p) { p = Neg(flat) }, else_branch = e () => (q) { q = Abs(flat) }> })",
                                                    {.format = "onnxtxt"});
    const InferredValues values(model);
    CHECK(values.findings().empty());
    CHECK(values["flat"].type.str() == "float[1,H*N]");
    CHECK(values["flat"].type.shape.evaluate({{"N", 2}, {"H", 5}}) == Shape{1, 10});
    CHECK(std::get<Dim>(values["size"].elements.at(1)) == Dim("N") * Dim("H"));
    CHECK(values["y"].type.shape[0] - values["found"].type.shape[1] == 0);
    CHECK(values["distinct"].type.shape[0] - values["counts"].type.shape[0] == 0);
    CHECK(values["distinct"].type.shape[0] != values["y"].type.shape[0]);
    CHECK(values["p"].type == shapes::Type());
    CHECK(values.in(*model.graph->node.back().attribute[0].g, "p").type == values["z"].type);
}

TEST_CASE("the sizes of scales, biases and weights are checked") {
    const auto reason = [](const std::string& nodes) {
        const std::string text =
            outcome("float[2,3,4] x, float[2,3] m, float[3] c, float[5] s, float[4,4,1] w", nodes);
        return text.substr(text.rfind(": ") + 2);
    };
    CHECK(reason("y = BatchNormalization(x, s, c, c, c)") == "the length of the scale is 5, but must be 3\n");
    CHECK(reason("y = InstanceNormalization(x, c, s)") == "the length of the bias is 5, but must be 3\n");
    CHECK(reason("y = LayerNormalization(x, s)") == "the scale is [5], which does not stretch to [2,3,4]\n");
    CHECK(reason("y = Gemm<transB = 1>(m, m, c)") == "the bias is [3], which does not stretch to [2,2]\n");
    CHECK(reason("y = ConvTranspose(w, w, c)") == "the bias has 3 elements for 4 channels\n");
    CHECK(reason("y = PRelu(x, c)") == "the shapes [2,3,4] and [3] do not broadcast\n");
}

TEST_CASE("the operators of ONNX Runtime pass shapes on") {
    CHECK(outcome("float[B,S,8] x, float[8] g", "y = SimplifiedLayerNormalization(x, g)") == "float[B,S,8]");
    CHECK(outcome("float[B,S,8] x, float[8] g", "t, y = SimplifiedLayerNormalization<axis = 1>(x, g)") ==
          "float[B,1,1]");
    CHECK(outcome("uint8[N,1] a, uint8[3] b, float s, uint8 z",
                  "y = com.microsoft.QLinearAdd(a, s, z, b, s, z, s, z)") == "uint8[N,3]");
    CHECK(outcome("float[B,S,64] x, uint8[32,2,16] w, float[64] s",
                  "y = com.microsoft.MatMulNBits<K = 64, N = 32, block_size = 32>(x, w, s)") ==
          "float[B,S,32]");
    CHECK(formula("float[B,S,8] x, float[8,24] w, float[2,B,2,P,4] past",
                  "t, y = com.microsoft.Attention<num_heads = 2>(x, w, , , past)") == "float[2,B,2,P+S,4]");
}

TEST_CASE("nothing is guessed") {
    CHECK(outcome("float[2] x", "k = Constant<value = bool[3] {1, 0, 1}>() y = Compress(x, k)") ==
          "float[1]");
    CHECK(outcome("float[4,2] x", scalar("n", 1) + "y = SplitToSequence<keepdims = 0>(x, n)") ==
          "seq(float[...])");
    CHECK(outcome("float[N,1] x", "y = Squeeze(x)") == "float[...]");
    CHECK(outcome("float[2,3] x, int64[3] s", "y = Reshape(x, s)") == "float[?,?,?]");
    CHECK(outcome("float[-1,3] x", "y = Concat<axis = 0>(x, x)") == "float[?,3]");
    CHECK(outcome("float[2,3] x", "y = ReduceSum<axes = [0]>(x)") == "float[?,?]");
    CHECK(outcome("", ints("a", "300") + "b = Cast<to = 2>(a) s = Cast<to = 7>(b) y = ConstantOfShape(s)") ==
          "float[?]");

    SUBCASE("a default may be overridden") {
        const std::string graph = "g (float[6] x, int64[2] s = {2, 3}) => (y) { y = Reshape(x, s) }";
        CHECK(infer_model(R"(<ir_version: 4, opset_import: ["" : 9]>)" + graph)["y"] == "float[?,?]");
        CHECK(infer_model(R"(<ir_version: 3, opset_import: ["" : 8]>)" + graph)["y"] == "float[2,3]");
    }
    SUBCASE("a name is defined twice") {
        const Inferred result = infer("", ints("s", "2") + "y = ConstantOfShape(s)" + ints("s", "3"));
        CHECK(result["y"] == "float[...]");
        CHECK(result.findings == "warning: graph.node[0]: 's' is defined twice, so it is not inferred\n");
    }
    SUBCASE("the items of a sequence differ") {
        CHECK(
            outcome("seq(float[?]) q, int64 i, int64 j",
                    "r = SequenceMap<body = b (e) => (f) { f = Relu(e) }>(q) a = SequenceAt(r, i)"
                    "b = SequenceAt(r, j) m = Shape(a) n = Shape(b) s = Sub(m, n) y = ConstantOfShape(s)") ==
            "float[?]");
    }
}

TEST_CASE("each operator follows its version") {
    CHECK(outcome("float[2,3] x", "y = ReduceSum<axes = [0]>(x)", 12) == "float[1,3]");
    CHECK(outcome("float[2,3] x", ints("a", "0") + "y = ReduceSum(x, a)", 13) == "float[1,3]");
    CHECK(outcome("float[2,3] x", "y = ReduceMax<axes = [0]>(x)", 17) == "float[1,3]");
    CHECK(outcome("float[2,3,4] a, float[3] b", "y = Add<broadcast = 1, axis = 1>(a, b)", 6) ==
          "float[2,3,4]");
    CHECK(outcome("float[2] x", "d, y = Dropout(x)", 9) == "float[2]");
    CHECK(outcome("float[2] x", "d, y = Dropout(x)", 10) == "bool[2]");
    CHECK(outcome("float[2] x", R"(y = Cast<to = "INT32">(x))", 5) == "int32[2]");
    CHECK(outcome("float[6] x", "y = Reshape<shape = [2, -1]>(x)", 4) == "float[2,3]");
    CHECK(outcome("float[6] x", "y = Slice<starts = [1], ends = [-1]>(x)", 9) == "float[4]");
    CHECK(outcome("float[6] x", "y = Pad<paddings = [1, 2]>(x)", 1) == "float[9]");
    CHECK(outcome("float[6] x", "y, i = TopK<k = 2>(x)", 9) == "float[2]");
    CHECK(outcome("float[2,3] x", "y = Upsample<scales = [1.0, 2.5]>(x)", 7) == "float[2,7]");
    const std::string pool = "y = MaxPool<kernel_shape = [1], strides = [2], ceil_mode = 1>(x)";
    CHECK(outcome("float[1,1,4] x", pool, 22) == "float[1,1,2]");
    CHECK(outcome("float[1,1,4] x", pool, 21) == "float[1,1,?]");
    const std::string same =
        R"(y = MaxPool<kernel_shape = [3, 3], dilations = [1, 2], auto_pad = "SAME_UPPER">(x))";
    CHECK(outcome("float[1,1,7,7] x", same, 22) == "float[1,1,7,?]");
}

TEST_CASE("a node that cannot run is reported once, and keeps its element type") {
    const Inferred result = infer("float[2,3] a, float[4] b", "t = Add(a, b) y = Relu(t)");
    CHECK(result.findings == "error: graph.node[0]: Add: the shapes [2,3] and [4] do not broadcast\n");
    CHECK(result["y"] == "float[...]");

    const auto reason = [](const std::string& nodes) {
        const std::string text = outcome("float[1,2,4] x", nodes);
        return text.substr(text.rfind(": ") + 2);
    };
    CHECK(reason("y = Concat<axis = 3>(x, x)") == "there is no axis 3 at rank 3\n");
    CHECK(reason("y = MaxPool<kernel_shape = [2], strides = [0]>(x)") ==
          "a stride must be positive, but is 0\n");
    CHECK(reason("y = Gemm(x, x)") == "input 0 is [1,2,4], but must have rank 2\n");
    CHECK(reason("y = Transpose<perm = [0, 0, 1]>(x)") == "perm leaves out axis 2\n");
    CHECK(reason("y = Flatten<axis = 1.0>(x)") == "attribute 'axis' has the wrong type\n");
    CHECK(reason(ints("s", "3,-1") + "y = Reshape(x, s)") == "the size 8 is no multiple of 3\n");
    CHECK(reason(ints("p", "0,0,0,0,0,-5") + "y = Pad(x, p)") == "output 0 would have the shape [1,2,-1]\n");
}

TEST_CASE("declarations are refined, used and checked, but never replaced") {
    const Inferred result = infer_model(header() + R"((float[N,3] x) => (float[batch,?] y, float[N,4] z)
        <int32[5] u> { y = Relu(x) z = Neg(x) t = my.Op(x) u = my.Op(x) v = Abs(u) w = Shape(t) })");
    CHECK(result["y"] == "float[batch,3]");
    CHECK(result["z"] == "float[N,4]");
    CHECK(result["t"] == "none");
    CHECK(result["v"] == "int32[5]");
    CHECK(result["w"] == "int64[?]");
    CHECK(result.findings ==
          "error: graph.node[1]: 'z' is declared as float[N,4], but is float[N,3]\n"
          "warning: graph.node[2]: no rule infers 'Op' of domain 'my'\n");

    ModelProto again = result.model;
    infer_shapes(again);
    CHECK(again == result.model);
}

TEST_CASE("nodes may stand out of order") {
    CHECK(outcome("float[2] x", "y = Relu(t) t = Neg(x)") == "float[2]");
    CHECK(outcome("float[2] x", "y = Relu(t) t = Neg(y)") == "?");
}

TEST_CASE("If") {
    const std::string choose = R"(y = If(c) <then_branch = t () => (p) { p = Relu(a) },
                                             else_branch = e () => (q) { q = Concat<axis = 1>(a, b) }>)";
    const Inferred open = infer("bool c, float[N,2] a, float[N,3] b", choose);
    CHECK(open["y"] == "float[N,?]");
    CHECK(open["q"] == "float[N,5]");
    CHECK(outcome("bool c, float[N,2] a, float[3] b", choose)
              .starts_with("error: graph.node[0].attribute[1].g.node[0]"));
    CHECK(outcome("float[N,2] a, float[3] b", "c = Constant<value = bool {1}>()" + choose) == "float[N,2]");
}

TEST_CASE("no shape is written that would make a runtime refuse a branch") {
    const Inferred result = infer("float[2,3] x", ints("one", "1") + R"(apart = Neg(x) t = Relu(x) v = Abs(t)
        c = Constant<value = bool {0}>()
        y = If(c) <then_branch = t () => (o) { o = Squeeze(v, one) }, else_branch = e () => (p) { p = Relu(v) }>)");
    CHECK(result.findings.empty());
    CHECK(result["o"] == "?");
    CHECK(result["v"] == "float[...]");
    CHECK(result["t"] == "float[...]");
    CHECK(result["apart"] == "float[2,3]");
    CHECK(result["y"] == "float[2,3]");
}

TEST_CASE("a rank that a runtime refuses does not reach a branch") {
    for (const char* node : {"Softmax<axis = 1>(v)", "Trilu(v)", "ReverseSequence(v, lengths)",
                             "com.microsoft.MultiHeadAttention<num_heads = 1>(v, v, v)"}) {
        CAPTURE(node);
        const Inferred result = infer("float[6] x, int64[1] lengths",
                                      detail::concat(R"(v = Relu(x)
            c = Constant<value = bool {0}>() y = If(c) <then_branch = t () => (o) { o = )",
                                                     node, " }, else_branch = e () => (p) { p = Relu(v) }>"));
        CHECK(result["v"] == "float[...]");
        CHECK(result["y"] == "float[6]");
    }
    CHECK(outcome("float[6] x", "y = Softmax(x)", 10) == "float[6]");
}

TEST_CASE("a loop's condition keeps the rank that it is given") {
    const auto condition = [](const std::string& given, const std::string& next) {
        return infer(given + " go, bool[1] list, float x",
                     "y = Loop<body = b (i, c, v) => (d, w) { d = Identity(" + next +
                         ") k = Not(c) w = Neg(v) }>(, go, x)")["k"];
    };
    CHECK(condition("bool", "c") == "bool[]");
    CHECK(condition("bool[1]", "c") == "bool[1]");
    CHECK(condition("bool", "list") == "bool[...]");
}

TEST_CASE("Loop") {
    const auto loop = [](const std::string& body, const std::string& condition = "Identity(c)") {
        return infer("float[1,3] x, bool stop", scalar("n", 5) +
                                                    "y, all = Loop<body = b (i, c, v) => (d, w, s) {" + body +
                                                    " s = Identity(x) d = " + condition + "}>(n, , x)");
    };
    CHECK(loop("w = Add(v, x)")["y"] == "float[1,3]");
    CHECK(loop("w = Add(v, x)")["all"] == "float[5,1,3]");
    CHECK(loop("w = Add(v, x)", "Not(stop)")["all"] == "float[?,1,3]");

    const Inferred growing = loop("w = Concat<axis = 0>(v, x)");
    CHECK(growing["y"] == "float[?,3]");
    CHECK(growing["w"] == "float[?,3]");
    CHECK(growing.findings.empty());
    CHECK(loop(ints("a", "0") + "w = Unsqueeze(v, a)")["y"] == "float[...]");

    CHECK(outcome("float[2] x, int64 n", R"(e = SequenceEmpty()
        y = Loop<body = b (i, c, v) => (d, w) { d = Identity(c) w = SequenceInsert(v, x) }>(n, , e))") ==
          "seq(float[2])");
}

TEST_CASE("Scan") {
    CHECK(outcome("float[3] s, float[3,T] x", R"(f, y = Scan<num_scan_inputs = 1, scan_input_axes = [-1],
        scan_output_axes = [1], body = b (a, e) => (t, u) { t = Add(a, e) u = Concat<axis = 0>(a, e) }>(s, x))") ==
          "float[6,T]");
}

TEST_CASE("a function is inferred for each call") {
    const Inferred result =
        infer_model(header() +
                    "(float[N,2] x, float[3] v) => (y) { y = my.Outer<along = 1>(x) z = my.Outer(x) bad = "
                    "my.Join<a = 1>(v)"
                    " q = my.Quantize(x, v) }" +
                    function("Outer <along: int = 0> (p) => (r) { r = my.Join<a: int = @along>(p) }") +
                    function("Join <a> (p) => (r) { r = Concat<axis: int = @a>(p, p) }") +
                    function("Quantize (p, scale, zero) => (r) { r = QuantizeLinear(p, scale, zero) }"));
    CHECK(result["y"] == "float[N,4]");
    CHECK(result["z"] == "float[?,2]");
    CHECK(result["q"] == "uint8[N,2]");
    CHECK(
        result.findings ==
        "error: functions[1].node[0]: Concat: there is no axis 1 at rank 1 (in the call at graph.node[2])\n");
}

TEST_CASE("work is bounded") {
    std::string text = header() + "(float[2] x) => (y) { t = my.F0(x) y = Relu(x) }";
    const auto chain = [&](int length, const std::string& body) {
        for (int i = 0; i < length; ++i) {
            std::string calls = body;
            for (std::size_t at = calls.find('#'); at != std::string::npos; at = calls.find('#')) {
                calls.replace(at, 1, detail::concat("my.F", i + 1));
            }
            text += function(detail::concat('F', i, " (p) => (r) {", calls, '}'));
        }
        text += function(detail::concat('F', length, " (p) => (r) { r = Relu(p) }"));
    };
    std::string warning;
    SUBCASE("by recursion") {
        text += function("F0 (p) => (r) { q = my.F0(p) r = my.F0(q) }");
        warning = "calls itself";
    }
    SUBCASE("by doubling") {
        chain(50, "q = #(p) r = #(q)");
        warning = "multiply the work";
    }
    SUBCASE("by depth") {
        chain(100, "r = Loop<body = b (i, c, v) => (c, w) { w = #(v) }>(, , p)");
        warning = "levels deep";
    }
    const Inferred result = infer_model(text);
    CHECK(result.findings.find(warning) != std::string::npos);
    CHECK(result.findings.find("error") == std::string::npos);
    CHECK(result["y"] == "float[2]");
}

TEST_CASE("a user's rule") {
    const auto repeat = [](shapes::Context& node) {
        const Shape input = node.shape(0, 2);
        node.set_output(0, node.type(0),
                        input.with(-1, input[-1] * node.int_attribute("times", node.opset())));
    };
    const InferOptions options{{{"my", "Repeat", repeat}, {"ai.onnx", "Relu", repeat}}};
    const Inferred result = infer_model(
        header() +
            "(float[N,3] x, float[3] v) => (y) { t = my.Repeat(x) y = Relu<times = 5>(t) u = my.Repeat(v) }",
        options);
    CHECK(result["y"] == "float[N,30]");
    CHECK(result.findings == "error: graph.node[2]: Repeat: input 0 is [3], but must have rank 2\n");
}

TEST_CASE("a user's signature gives types without a rule, and defaults to a rule") {
    InferOptions options;
    options.catalogue.add("my", R"(
        Above { 1: (a b: floats) -> (y: bool); is elementwise }
        Pick { 1: (x: T) -> (y: T); T = basic }
        Repeat { 1: (x: floats) -> (y: floats); times: int = 2  2: times: int = 4 })");
    options.rules = {{"my", "Repeat", [](shapes::Context& node) {
                          node.set_output(0, node.type(0), {node.shape(0)[0] * node.int_attribute("times")});
                      }}};
    const Inferred result = infer_model(
        header() + "(float[N,1] x, float[3] v) => (y) { y = my.Above(x, v) p = my.Pick(v) r = my.Repeat(v) }",
        options);
    CHECK(result["y"] == "bool[N,3]");
    CHECK(result["p"].starts_with("float"));
    CHECK(result["r"] == "float[12]");
    CHECK(result.findings == "warning: graph.node[1]: no rule infers 'Pick' of domain 'my'\n");
}
