// Stores a model's float weights as float16, one tensor at a time, so the model may be larger than memory.
// A Cast after each, as opset 6 and later spell it, keeps the model's inputs and outputs as they were.
//
// usage: to_float16 IN OUT
#include <cstdio>
#include <map>
#include <onnxio/binary.hpp>
#include <string>
#include <vector>

namespace {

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

    std::map<onnxio::String, onnxio::ValueInfoProto*> inputs;
    for (onnxio::ValueInfoProto& input : graph.input) {
        inputs[input.name] = &input;
    }

    std::vector<onnxio::NodeProto> casts;
    for (TensorProto& tensor : graph.initializer) {
        // Below IR version 4 every weight is listed as an input. Since then such a one is a default, which
        // must keep the input's name and type.
        const auto input = inputs.find(tensor.name);
        const bool is_default = input != inputs.end() && model.ir_version >= 4;
        if (tensor.data_type != TensorProto::FLOAT || tensor.dims.size() < 2 || is_default) {
            continue;
        }
        const onnxio::String name = tensor.name + ":float16";
        casts.push_back(cast_to_float(name, tensor.name));
        const auto values = onnxio::view_of<float>(tensor);
        tensor = writer.add(onnxio::make_tensor<onnxio::Float16>(name, tensor.dims, values));
        if (input != inputs.end()) {
            *input->second = {.name = name, .type = onnxio::type_of(tensor)};
        }
    }
    graph.node.insert(graph.node.begin(), casts.begin(), casts.end());
    writer.finish(model);
    return casts.size();
}

}  // namespace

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
