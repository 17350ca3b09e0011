// What `check` and `Builder` make of operators' signatures.
#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph.hpp"
#include "onnxio/onnxio.hpp"

using namespace onnxio;

namespace {

/// The findings on nodes in onnxtxt, one a line, without the path of the first node.
std::string misfits(int opset, std::string_view nodes, std::string_view functions = "",
                    const CheckOptions& options = {}) {
    const std::string text = detail::concat(
        R"(<ir_version: 10, opset_import: ["": )", opset,
        R"(, "com.microsoft": 1, "ai.onnx.ml": 1, "my": 1]>)",
        "g (float[2] x, int64[1] n, bool c, seq(float[2]) s) => (float[2] x) <float[2] declared> {", nodes,
        '}', functions);
    std::vector<std::string> lines;
    for (Finding finding : check_with(load_model_from_string(text, {.format = "onnxtxt"}), options)) {
        if (finding.path == "graph.node[0]" || finding.path == "graph.node[0].attribute[0]") {
            finding.path.clear();
        }
        lines.push_back(to_string(finding));
    }
    return detail::join(lines, "\n");
}

struct Case {
    int opset;
    const char* nodes;
    const char* findings;
};

void expect_all(std::initializer_list<Case> cases) {
    for (const Case& example : cases) {
        INFO(std::string(example.nodes));
        CHECK(misfits(example.opset, example.nodes) == example.findings);
    }
}

}  // namespace

TEST_CASE("check knows which operators an opset has") {
    expect_all({
        {19, "y = Gelu(x)", "error: Gelu needs opset 20, but the import is of 19"},
        {19, "y = Rellu(x) z = Rellu(y)",
         "warning: domain 'ai.onnx' has no operator 'Rellu'; did you mean 'Relu'?"},
        {19, "y = Scaler(x)",
         "warning: domain 'ai.onnx' has no operator 'Scaler'; it belongs to domain 'ai.onnx.ml'"},
        {19, "y = Plugin(x) z = ai.onnx.ml.Plugin(x)",
         "warning: domain 'ai.onnx' has no operator 'Plugin'\n"
         "warning: graph.node[1]: domain 'ai.onnx.ml' has no operator 'Plugin'"},
        {9, "y = ImageScaler(x)",
         "warning: domain 'ai.onnx' has no operator 'ImageScaler'; it was experimental, and the standard has "
         "dropped it"},
        {10, "y = Upsample(x, x)", "error: Upsample is deprecated from opset 10 on; use Resize"},
        {20, "y = GroupNormalization<num_groups = 1>(x, x, x)",
         "warning: GroupNormalization is deprecated from opset 18 on; opset 21 has a new version"},
        {12, "y = LayerNormalization(x, x)",
         "warning: LayerNormalization needs opset 17; before that it is ONNX Runtime's own"},
        {99, "y = Relu(x, x)", "warning: Relu has at most 1 input, but the node lists 2"},
        {19, "y = my.Anything(x) z = com.microsoft.Anything(x)", ""},
    });
}

TEST_CASE("check counts inputs and outputs") {
    expect_all({
        {19, "y = Conv(x)", "error: Conv lacks its input 'W'"},
        {19, "y = Conv(x, , x)", "error: Conv lacks its input 'W'"},
        {19, "y = TopK(x, n)", "error: TopK lacks its output 'Indices'"},
        {17, "y = ReduceMean(x, n)",
         "error: ReduceMean has at most 1 input, but the node lists 2; 'axes' is an attribute before opset "
         "18"},
        {7, "y, i = MaxPool<kernel_shape = [1]>(x)",
         "error: MaxPool has at most 1 output, but the node lists 2; opset 8 allows that"},
        {15, "y, m = BatchNormalization(x, x, x, x, x)",
         "error: BatchNormalization has 1 or 3 outputs, but the node lists 2"},
        {19, "y = Clip(x, , x) z = Sum(x, x, x, x)", ""},
    });
}

TEST_CASE("check reads attributes") {
    expect_all({
        {18, "y = ReduceMean<axes = [0]>(x)", "error: 'axes' is an input of ReduceMean from opset 18 on"},
        {18, "y = Pad<value = 1.0>(x, n)",
         "error: 'value' is an input of Pad, called 'constant_value', from opset 11 on"},
        {18, "y = Conv<kernel_size = [1]>(x, x)",
         "error: Conv has no attribute 'kernel_size'; did you mean 'kernel_shape'?"},
        {13, "y = Reshape<allowzero = 0>(x, n)",
         "error: Reshape has no attribute 'allowzero' before opset 14"},
        {13, "y = Add<broadcast = 1>(x, x)", "error: Add has no attribute 'broadcast' from opset 7 on"},
        {18, "y = Concat(x)", "error: Concat lacks its attribute 'axis'"},
        {18, "y = Elu<alpha = 1>(x)", "error: attribute 'alpha' of Elu has type INT, but must have FLOAT"},
        {18, R"(y = Pad<mode = "wrap">(x, n))",
         "warning: attribute 'mode' of Pad is 'wrap', but must be 'constant', 'reflect' or 'edge'; opset 19 "
         "allows it"},
        {18, "y = LayerNormalization<odd = 1>(x, x)", "warning: LayerNormalization has no attribute 'odd'"},
        {18, "y = Relu<__note = 1>(x)", ""},
    });
}

TEST_CASE("check follows element types") {
    const char* const not_bool = "error: graph.node[1]: input 'y' is int64, but 'X' of Not must be bool";
    expect_all({
        {12, "y = Relu(n)",
         "error: input 'n' is int64, but 'X' of Relu must be float, float16 or double; opset 14 allows it"},
        {18, "y = Not(n) z = Not(y)", "error: input 'n' is int64, but 'X' of Not must be bool"},
        {18, "y = Add(x, n)", "error: inputs 'x' and 'n' of Add must have one type, but are float and int64"},
        {18, "y = Max(x, x, n)",
         "error: inputs 'x' and 'n' of Max must have one type, but are float and int64"},
        {18, "declared = Shape(x)", "error: output 'declared' is declared as float, but Shape gives int64"},
        {18, "y = Cast<to = 7>(x) z = Not(y)", not_bool},
        {18, "y = Cast<to = 99>(x)", "error: Cast gives output 'y' the unknown element type 99"},
        {18, "y = Constant<value_int = 1>() z = Not(y)", not_bool},
        {18,
         "y = If<then_branch = t () => (a) { a = Neg(n) }, else_branch = e () => (b) { b = Abs(n) }>(c) z = "
         "Not(y)",
         not_bool},
        {18, "y = Loop<body = b (i, bool go) => (go, a) { a = Neg(n) }>(n, c) z = Not(y)", not_bool},
        {18, "y = If<then_branch = t () => (a) { a = Neg(n) }, else_branch = e () => (b) { b = Abs(x) }>(c)",
         "error: the branches give int64 and float for output 0"},
        {18, "y = SequenceAt(s, n) z = Not(y)",
         "error: graph.node[1]: input 'y' is float, but 'X' of Not must be bool"},
        {18, "y = Shape(s)", "error: input 's' is seq(float), but 'data' of Shape cannot be"},
        {18, "y = my.Anything(x) z = Not(y) q = QuantizeLinear(x, x, y) r = Add(q, n)", ""},
    });
}

TEST_CASE("check lets ONNX Runtime's operators grow") {
    expect_all({
        {18, "y, z = com.microsoft.Gelu<newer = 1>(n, x)", ""},
        {18, "y = com.microsoft.Attention(x, x)", "warning: Attention lacks its attribute 'num_heads'"},
    });
}

TEST_CASE("check reads the nodes of subgraphs and functions") {
    CHECK(misfits(18, "y = Loop<body = b (i, bool go) => (go, a) { a = Not(x) }>(n, c)") ==
          "error: graph.node[0].attribute[0].g.node[0]: input 'x' is float, but 'X' of Not must be bool");
    const std::string function = R"(<domain: "my", opset_import: ["": 18]>
        F <k> (a) => (b) { t = Cast<to: int = @k>(a) b = Concat(t) })";
    const std::string finding = ": functions[0].node[1]: Concat lacks its attribute 'axis'";
    CHECK(misfits(18, "y = my.F<k = 1>(x)", function) == "error" + finding);
    CHECK(misfits(18, "y = Neg(x)", function) == "warning" + finding);
}

TEST_CASE("check holds nodes against a user's signatures") {
    CheckOptions options;
    options.catalogue.add("my", "Blur { 1: (image: floats) -> (blurred: floats); radius: int }");
    CHECK(misfits(18, "y = my.Blur<radius = 1>(x)", "", options) == "");
    CHECK(misfits(18, "y = my.Blur(x)", "", options) == "error: Blur lacks its attribute 'radius'");
    CHECK(misfits(18, "y = my.Blurr(x)", "", options) ==
          "warning: domain 'my' has no operator 'Blurr'; did you mean 'Blur'?");
}

TEST_CASE("check can be passed by its name") {
    std::vector<Finding> (*const pointer)(const ModelProto&) = check;
    const std::function<std::vector<Finding>(const ModelProto&)> wrapper = check;
    const ModelProto empty;
    CHECK(has_errors(pointer(empty)));
    CHECK(has_errors(wrapper(empty)));
    CHECK(has_errors(std::invoke(check, empty)));
}

TEST_CASE("the builder logs what does not fit a signature, or fails on it") {
    std::vector<std::string> logged;
    BuilderOptions options{
        .log = [&](LogLevel /*level*/, std::string_view line) { logged.emplace_back(line); }};
    options.catalogue.add("my", "Twice { 1: (x: floats) -> (y: floats); is elementwise }");
    const auto build = [&] {
        Builder builder(options);
        builder.import_opset("my", 1);
        const String twice = builder.op("my.Twice", {builder.input("x", TensorProto::FLOAT, {2})});
        builder.output("y", builder.op("Elu", {twice}, {make_attribute("alfa", 2.0F)}));
        return builder.try_build();
    };
    const std::string misfit =
        "graph.node[1].attribute[0]: Elu has no attribute 'alfa'; did you mean 'alpha'?";
    const ModelProto model = build().value();
    CHECK(to_string(*model.graph->output[0].type) == "float[2]");
    CHECK(logged == std::vector{misfit});
    options.strict = true;
    const Result<ModelProto> refused = build();
    REQUIRE(!refused);
    CHECK(refused.error().what() == misfit);
}
