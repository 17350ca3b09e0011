// Builds a one-layer classifier from plain structs, and saves it in the format of the file's extension.
#include <cstdint>
#include <iostream>
#include <onnxio/onnxio.hpp>
#include <vector>

namespace {

onnxio::ValueInfoProto batch_of(const char* name, std::int64_t width) {
    onnxio::ValueInfoProto value{.name = name};
    auto& tensor = value.type.edit().edit_tensor_type();
    tensor.elem_type = onnxio::TensorProto::FLOAT;
    tensor.shape.edit().dim = {{.value = "batch"}, {.value = width}};
    return value;
}

onnxio::ModelProto classifier() {
    const std::vector<float> weights = {0.5F, -1, 0.25F, 2, -0.75F, 1.5F};
    const std::vector<float> bias = {0.125F, -0.125F};

    onnxio::ModelProto model{.ir_version = 10, .producer_name = "make_sample"};
    model.opset_import = {{.domain = "", .version = 21}};

    onnxio::GraphProto& graph = model.graph.edit();
    graph.name = "classifier";
    graph.input = {batch_of("features", 3)};
    graph.output = {batch_of("probabilities", 2)};
    graph.initializer = {onnxio::make_tensor("weights", {3, 2}, weights),
                         onnxio::make_tensor("bias", {2}, bias)};
    graph.node = {
        {.input = {"features", "weights", "bias"}, .output = {"scores"}, .op_type = "Gemm"},
        {.input = {"scores"}, .output = {"probabilities"}, .op_type = "Softmax"},
    };
    return model;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: make_sample OUTPUT\n";
        return 2;
    }
    try {
        onnxio::save_model(classifier(), argv[1]);
    } catch (const onnxio::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
