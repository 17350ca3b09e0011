// Writes models for the reference to judge: `rewrite sum|choice OUT`, or `rewrite inline [IN OUT]...`.
#include <string_view>

#include "onnxio/graph.hpp"
#include "onnxio/onnxio.hpp"

using namespace onnxio;

namespace {

ModelProto sum() {
    Builder builder;
    const auto a = builder.input("a", TensorProto::FLOAT, {1, 2, 32, 32});
    const auto b = builder.input("b", TensorProto::FLOAT, {1, 2, 32, 32});
    builder.output("sum", builder.op("Add", {a, b}));
    return builder.build();
}

/// y = flag ? 2 x : x
ModelProto choice() {
    Builder builder;
    const auto flag = builder.input("flag", TensorProto::BOOL, {});
    const auto x = builder.input("x", TensorProto::FLOAT, {"N"});
    Builder twice = builder.subgraph("twice");
    twice.output("result", twice.op("Mul", {x, twice.constant(2.0F)}));
    Builder once = builder.subgraph("once");
    once.output("result", x);
    builder.output("y", builder.op("If", {flag},
                                   {make_attribute("then_branch", twice.graph()),
                                    make_attribute("else_branch", once.graph())}));
    return builder.build();
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view operation = argc > 2 ? argv[1] : "";
    if (operation == "sum" || operation == "choice") {
        save_model(operation == "sum" ? sum() : choice(), argv[2]);
        return 0;
    }
    for (int i = 2; operation == "inline" && i + 1 < argc; i += 2) {
        ModelProto model = load_model(argv[i]);
        inline_functions(model);
        save_model(model, argv[i + 1], {.sync = false});
    }
    return operation == "inline" ? 0 : 2;
}
