#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/mobile.hpp"
#include "support/model_text.hpp"
#include "support/support.hpp"

using namespace onnxio;
using mobile::Verdict;
using support::parse_model;

namespace {

/// On an accelerator that has Relu and Add.
mobile::Assessment assess(const ModelProto& model, mobile::Rules rules = mobile::Rules::v1_26) {
    const mobile::Options options{
        .rules = rules, .providers = {mobile::parse_provider("DSP", "Relu\nAdd")}, .skip_simplify = true};
    return mobile::analyze(model, options).providers.at(0).as_is;
}

/// A chain with a Relu for each `+`, a Neg for each `-` and an Abs for each `|`.
ModelProto chain(std::string_view steps) {
    std::string graph = detail::concat("(float[2] v0) => (float[2] v", steps.size(), ") {");
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const char* unsupported = steps[i] == '-' ? "Neg" : "Abs";
        graph += detail::concat(" v", i + 1, " = ", steps[i] == '+' ? "Relu" : unsupported, "(v", i, ')');
    }
    return parse_model(graph + "}");
}

}  // namespace

TEST_CASE("the verdict follows the partitions and their share") {
    CHECK(assess(chain("++++-")).verdict == Verdict::yes);
    CHECK(assess(chain("+++-")).verdict == Verdict::maybe);
    CHECK(assess(chain("++--")).verdict == Verdict::no);
    CHECK(assess(chain("++-++")).verdict == Verdict::maybe);
    CHECK(assess(chain("++-+")).verdict == Verdict::no);
    CHECK(assess(chain("++++-++++-++++")).verdict == Verdict::no);
}

TEST_CASE("a function counts as its body, unless the model is taken as stored") {
    const ModelProto model = parse_model(R"((float[2] x) => (float[2] y) { y = custom.Block(x) }
        <domain: "custom", opset_import: ["": 18]> Block (v) => (w) { r = Relu(v) w = Add(r, v) })");
    const mobile::Report report = mobile::analyze(model);
    CHECK(report.nodes == 2);
    CHECK(report.verdict() == Verdict::yes);
    CHECK(assess(model).unsupported_operators.contains("custom:Block"));
}

TEST_CASE("nodes of one level share a partition, connected or not") {
    const mobile::Assessment result = assess(parse_model(R"((float[2] x) => (float[2] y) {
        a = Relu(x)
        b = Neg(a)
        c = Neg(x)
        d = Relu(c)
        y = Add(b, d)
    })"));
    CHECK(result.partitions == std::vector<mobile::Partition>{{0, 3}, {4}});
    CHECK(result.percent == 60);
}

TEST_CASE("a value that a subgraph reads is a dependency of its owner") {
    const ModelProto model = parse_model(R"((float[2] x, bool c) => (float[2] y) {
        a = Relu(x)
        b = If(c) <then_branch = t () => (float[2] p) { p = Relu(a) }, else_branch = e () => (float[2] q) { q = Neg(x) }>
        y = Relu(b)
    })");
    CHECK(assess(model).partitions == std::vector<mobile::Partition>{{0}, {4}, {2}});
    CHECK(assess(model, mobile::Rules::v2022).partitions == std::vector<mobile::Partition>{{0}, {4}});
    CHECK(assess(model, mobile::Rules::v2022).percent == 40);
}

TEST_CASE("a node had one reason for refusal in 2022") {
    const ModelProto model = parse_model("(float[N] x) => (float[N] y) { a = Relu(x) y = Neg(a) }");
    CHECK(assess(model).refused_for_shape == 2);
    CHECK(assess(model, mobile::Rules::v2022).refused_for_shape == 1);
}

TEST_CASE("replacements are ranked by gain, not by count") {
    const mobile::Assessment result = assess(chain("--+++++|+++++"));
    REQUIRE(result.replacements.size() == 2);
    CHECK(result.replacements[0].op == "ai.onnx:Abs");
    CHECK(result.replacements[0].supported == 11);
    CHECK(result.replacements[0].verdict == Verdict::yes);
    CHECK(result.replacements[1].partitions == 2);
}

TEST_CASE("Core ML refuses rank 6, even for a Transpose without perm") {
    const mobile::Report report =
        mobile::analyze(parse_model("(float[1,1,1,1,2,3] x) => (float[3,2,1,1,1,1] y) { y = Transpose(x) }"));
    CHECK(report.providers.at(0).verdict() == Verdict::yes);
    CHECK(report.providers.at(1).verdict() == Verdict::no);
    CHECK(report.providers.at(1).as_is.refused_for_rank == 1);
}

TEST_CASE("an empty graph has a verdict, and a missing or cyclic one is an error") {
    const mobile::Assessment empty = assess(chain(""));
    CHECK(empty.verdict == Verdict::no);
    CHECK(empty.percent == 0);
    CHECK_FALSE(mobile::try_analyze({}));
    CHECK_FALSE(mobile::try_analyze(parse_model("() => (float y) { a = Relu(y) y = Relu(a) }")));
}

TEST_CASE("names from the model stay text in the advice") {
    ModelProto model = parse_model("(float[N] x) => (float[?] y) { y = Relu(x) }");
    model.graph.edit().input[0].type.edit().edit_tensor_type().shape.edit().dim[0].value = "$(it's)\x1b";
    std::string text;
    mobile::explain(mobile::analyze(model),
                    {[&](LogLevel, std::string_view line) { text += line; }, LogLevel::debug});
    CHECK(text.find(R"(--dim '$(it'\''s)\x1b'=N)") != text.npos);
    CHECK(text.find('\x1b') == text.npos);
}

TEST_CASE("a list of operators has comments, domains and caveats") {
    const mobile::Provider provider =
        mobile::parse_provider("DSP", "# ours\r\n\r\n Conv  2D only \r\ncustom:Op");
    CHECK(provider.operators == decltype(provider.operators){{"ai.onnx:Conv", "2D only"}, {"custom:Op", ""}});
    CHECK(mobile::try_parse_provider("DSP", "Conv\nai.onnx.ReduceSum").error().location().line == 2);
    CHECK_FALSE(mobile::try_parse_provider("DSP", "# nothing"));
}

TEST_CASE("the tables have the published operators, and those that typos lost") {
    const auto lists = support::models_under(support::corpus_folder("mobile/ops"), ".txt");
    const auto old = mobile::default_providers(mobile::Rules::v2022);
    const auto current = mobile::default_providers();
    const mobile::Provider tables[] = {old[1], current[2], current[1], current[0],
                                       old[0]};  // as the files sort
    for (std::size_t i = 0; i < lists.size() && i < std::size(tables); ++i) {
        auto published = mobile::parse_provider("", support::read_file(lists[i])).operators;
        if (tables[i].name == "CoreML MLProgram") {
            published.erase("ai.onnx:Argmax");
            published["ai.onnx:ArgMax"];
        } else if (tables[i].name == "CoreML NeuralNetwork") {
            published["ai.onnx:ReduceSum"];
        }
        auto ours = tables[i].operators;
        for (auto& entry : ours) {
            entry.second.clear();
        }
        CHECK_MESSAGE(ours == published, tables[i].name);
    }
}
