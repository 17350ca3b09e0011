// Edits a classifier for serving: adds a Softmax after its first output, and records that in the metadata.
//
// usage: edit_model IN OUT
#include <iostream>
#include <onnxio/graph.hpp>
#include <onnxio/onnxio.hpp>
#include <string>

namespace {

void append_softmax(onnxio::GraphProto& graph) {
    onnxio::ValueInfoProto& output = graph.output.at(0);
    const onnxio::GraphIndex index(graph);
    std::string name = "probabilities";
    while (index.defines(name)) {
        name += '_';
    }
    // The classes follow the batch. They are not last where a model gives [N,1000,1,1].
    const onnxio::AttributeProto axis = onnxio::make_attribute("axis", 1);
    graph.node.push_back(onnxio::make_node("Softmax", {output.name}, {name}, {axis}));
    output.name = name;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: edit_model IN OUT\n";
        return 2;
    }
    onnxio::ModelProto model = onnxio::load_model(argv[1]);
    append_softmax(model.graph.edit());
    model.metadata_props.push_back({.key = "postprocessing", .value = "softmax"});

    const auto findings = onnxio::check(model);
    for (const onnxio::Finding& finding : findings) {
        std::cerr << to_string(finding) << '\n';
    }
    if (onnxio::has_errors(findings)) {
        return 1;
    }
    onnxio::save_model(model, argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
