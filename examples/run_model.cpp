// Builds a model that adds two vectors, runs it in ONNX Runtime, and prints the sums.
#include <iostream>
#include <onnxio/graph.hpp>
#include <onnxio/runtime.hpp>
#include <vector>

int main() {
    onnxio::Builder builder;
    const auto x = builder.input("x", onnxio::TensorProto::FLOAT, {"N"});
    const auto y = builder.input("y", onnxio::TensorProto::FLOAT, {"N"});
    builder.output("sum", builder.op("Add", {x, y}), onnxio::TensorProto::FLOAT, {"N"});

    const onnxio::runtime::Session session(builder.build());
    const std::vector<onnxio::TensorProto> results = session.run({
        onnxio::make_tensor("x", {3}, {1.0F, 2.0F, 3.0F}),
        onnxio::make_tensor("y", {3}, {10.0F, 20.0F, 30.0F}),
    });

    for (const float sum : onnxio::to_vector<float>(results[0])) {
        std::cout << sum << '\n';
    }
}
