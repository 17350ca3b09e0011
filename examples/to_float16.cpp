// Stores a model's float weights as float16, one tensor at a time, so the model may be larger than memory.
// A Cast after each keeps the graph valid, and its inputs and outputs as they were.
//
// usage: to_float16 IN OUT
#include <cstdio>
#include <onnxio/binary.hpp>
#include <set>
#include <string>
#include <vector>

using onnxio::TensorProto;

onnxio::NodeProto cast_to_float(const onnxio::String& input, const onnxio::String& output) {
    onnxio::NodeProto node{.input = {input}, .output = {output}, .op_type = "Cast"};
    node.attribute.push_back({.name = "to", .i = TensorProto::FLOAT, .type = onnxio::AttributeProto::INT});
    return node;
}

/// Returns how many tensors it converted.
std::size_t convert(const char* from, const char* to) {
    onnxio::ModelProto model = onnxio::load_binary(from);  // maps the weights, and reads none
    onnxio::ModelWriter writer(to);
    onnxio::GraphProto& graph = model.graph.edit();

    // An initializer that is also an input is a default, which must keep the input's name and type.
    std::set<onnxio::String> inputs;
    for (const onnxio::ValueInfoProto& input : graph.input) {
        inputs.insert(input.name);
    }

    std::vector<onnxio::NodeProto> casts;
    for (TensorProto& tensor : graph.initializer) {
        const bool is_weight = tensor.data_type == TensorProto::FLOAT && tensor.dims.size() >= 2;
        if (is_weight && !inputs.contains(tensor.name)) {
            const onnxio::String name = tensor.name + ":float16";
            casts.push_back(cast_to_float(name, tensor.name));
            tensor = writer.add(
                onnxio::make_tensor(name, TensorProto::FLOAT16, tensor.dims, onnxio::view_of<float>(tensor)));
        }
    }
    graph.node.insert(graph.node.begin(), casts.begin(), casts.end());
    writer.finish(model);
    return casts.size();
}

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: to_float16 IN OUT\n", stderr);
        return 2;
    }
    try {
        std::printf("converted %zu tensors\n", convert(argv[1], argv[2]));
        return 0;
    } catch (const onnxio::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
