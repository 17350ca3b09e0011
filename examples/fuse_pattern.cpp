// Turns each x * Sigmoid(1.702 * x) into QuickGelu, a custom operator that ONNX Runtime has.
//
// usage: fuse_pattern IN OUT
#include <cstdio>
#include <onnxio/edit.hpp>
#include <onnxio/onnxio.hpp>

namespace ir = onnxio::ir;

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::fputs("usage: fuse_pattern IN OUT\n", stderr);
        return 2;
    }
    ir::Graph graph(onnxio::load_model(argv[1]));
    const ir::Pattern x = ir::any_value("x");
    const ir::Pattern gate = ir::op("Sigmoid", {ir::op("Mul", {x, ir::scalar(1.702)})});

    const auto fuse = [&](ir::Node& node) -> std::optional<ir::Patch> {
        const std::optional<ir::Match> found = ir::match(ir::op("Mul", {x, gate}), node);
        if (!found || (*found)["x"]->shape() != node.output()->shape()) {
            return std::nullopt;
        }
        graph.import_domain(node.block(), "com.microsoft", 1);
        ir::Patch patch(node);
        patch.replace_node(node, {.op_type = "QuickGelu", .domain = "com.microsoft"}, {(*found)["x"]});
        return patch.remove(*found->nodes[1]).remove(*found->nodes[2]);
    };
    ir::RewriteReport report = ir::rewrite(graph, {{"quick_gelu", {"Mul"}, fuse}});
    onnxio::save_model(graph.finish(), argv[2]);
    std::printf("fused %zu\n", report.counts["quick_gelu"]);
    return 0;
} catch (const onnxio::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
