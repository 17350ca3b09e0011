// onnxio's passes over a graph.
#include <onnxio/binary.hpp>
#include <onnxio/graph.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
    using namespace onnxio;
    const bench::Arguments args(argc, argv);
    if (args.operation == "lookup") {
        bench::measure([&] {
            bench::require(ops::Catalogue().find("", args.file, 21) != nullptr, "a known operator");
            return true;
        });
        return 0;
    }
    if (args.operation == "simplify-folder") {
        std::vector<ModelProto> models;
        for (const std::string& path : bench::models_under(args.file)) {
            models.push_back(load_binary<ModelProto>(path));
        }
        bench::measure([&] {
            std::size_t removed = 0;
            for (ModelProto& model : models) {
                const SimplifyReport report = simplify(model, {.passes = all_passes()});
                removed += report.nodes_before - report.nodes_after;
            }
            bench::require(removed != 0, "fewer nodes");
            return true;
        });
        return 0;
    }
    ModelProto model = load_binary<ModelProto>(args.file);

    if (args.operation == "check") {
        bench::measure([&] {
            bench::require(check(model).empty(), "a valid model");
            return true;
        });
    } else if (args.operation == "simplify") {
        bench::measure([&] {
            const SimplifyReport report = simplify(model);
            bench::require(report.operations_after < report.operations_before, "fewer nodes");
            return true;
        });
    } else if (args.operation == "diff") {
        // A node less at each end, so that all the others have to be matched by name.
        ModelProto other = load_binary<ModelProto>(args.file);
        std::vector<NodeProto>& nodes = other.graph.edit().node;
        nodes.erase(nodes.begin());
        nodes.pop_back();
        bench::measure([&] {
            bench::require(diff(model, other).size() == 2, "two differences");
            return true;
        });
    } else {
        bench::require(args.operation == "infer_shapes", "a known operation");
        bench::measure([&] {
            bench::require(infer_shapes(model).empty(), "no findings");
            bench::require(model.graph->value_info.size() + 1 == model.graph->node.size(),
                           "every value's type");
            return true;
        });
    }
}
