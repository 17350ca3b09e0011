// A small importer: runs the model zoo's MNIST classifier with its own kernels, and prints the ten scores.
// `simplify` folds the model down to five operators, `infer_shapes` sizes every buffer, and `NodeView` reads
// each node's arguments with their defaults.
//
// usage: mnist MODEL IMAGE.npy      the image has 28 by 28 numbers
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <limits>
#include <map>
#include <onnxio/graph.hpp>
#include <onnxio/npy.hpp>
#include <onnxio/onnxio.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Index = std::int64_t;
using Sizes = std::vector<Index>;

struct Array {
    Sizes dims;
    std::vector<float> values;

    const float& at(Index position) const { return values.at(static_cast<std::size_t>(position)); }

    /// One pixel of an image in NCHW layout, or `outside` beyond its edges.
    float pixel(Index plane, Index row, Index column, float outside) const {
        const bool is_inside = row >= 0 && row < dims.at(2) && column >= 0 && column < dims.at(3);
        return is_inside ? at((plane * dims[2] + row) * dims[3] + column) : outside;
    }
};

using Inputs = std::vector<const Array*>;
using Node = onnxio::ops::NodeView;

/// Fills one image with `compute(channel, row, column)`.
void for_each_pixel(Array& image, const auto& compute) {
    for (Index channel = 0; channel < image.dims.at(1); ++channel) {
        for (Index row = 0; row < image.dims.at(2); ++row) {
            for (Index column = 0; column < image.dims.at(3); ++column) {
                image.values.push_back(compute(channel, row, column));
            }
        }
    }
}

void conv(const Node& node, const Inputs& inputs, Array& output) {
    const Array& image = *inputs.at(0);
    const Array& weights = *inputs.at(1);
    if (node.get<std::string>("auto_pad") != "SAME_UPPER" || node.get<Index>("group") != 1 ||
        output.dims.at(2) != image.dims.at(2)) {
        throw std::runtime_error("only a Conv of one group that keeps the image's size is supported");
    }
    const Index channels = weights.dims.at(1);
    const Index size = weights.dims.at(2);
    const Index pad = (size - 1) / 2;
    for_each_pixel(output, [&](Index filter, Index row, Index column) {
        float sum = inputs.size() > 2 ? inputs[2]->at(filter) : 0;
        for (Index channel = 0; channel < channels; ++channel) {
            for (Index tap = 0; tap < size * size; ++tap) {
                const float pixel =
                    image.pixel(channel, row + tap / size - pad, column + tap % size - pad, 0);
                sum += pixel * weights.at((filter * channels + channel) * size * size + tap);
            }
        }
        return sum;
    });
}

void max_pool(const Node& node, const Inputs& inputs, Array& output) {
    const Index size = node.get<Sizes>("kernel_shape").at(0);
    const Index stride = node.get("strides", Sizes{1}).at(0);
    for_each_pixel(output, [&](Index channel, Index row, Index column) {
        float best = std::numeric_limits<float>::lowest();
        for (Index tap = 0; tap < size * size; ++tap) {
            best = std::max(best, inputs.at(0)->pixel(channel, row * stride + tap / size,
                                                      column * stride + tap % size, best));
        }
        return best;
    });
}

void relu(const Node& /*node*/, const Inputs& inputs, Array& output) {
    for (const float value : inputs.at(0)->values) {
        output.values.push_back(std::max(value, 0.0F));
    }
}

void reshape(const Node& /*node*/, const Inputs& inputs, Array& output) {
    output.values = inputs.at(0)->values;
}

/// One row, times a matrix, plus a bias.
void gemm(const Node& node, const Inputs& inputs, Array& output) {
    const auto alpha = node.get<float>("alpha");
    const auto beta = node.get<float>("beta");
    const bool is_transposed = node.get<bool>("transB");
    const Index depth = inputs.at(0)->dims.at(1);
    const Index width = output.dims.at(1);
    for (Index column = 0; column < width; ++column) {
        float sum = 0;
        for (Index row = 0; row < depth; ++row) {
            sum += inputs[0]->at(row) *
                   inputs.at(1)->at(is_transposed ? column * depth + row : row * width + column);
        }
        output.values.push_back(alpha * sum + beta * inputs.at(2)->at(column));
    }
}

Sizes sizes_of(const onnxio::ValueInfoProto* value) {
    if (value == nullptr) {
        throw std::runtime_error("a value has no known shape");
    }
    Sizes sizes;
    for (const auto& dim : value->type->tensor_type().shape->dim) {
        sizes.push_back(dim.dim_value());
    }
    return sizes;
}

Array run(const onnxio::ModelProto& model, const onnxio::TensorProto& image) {
    const std::map<onnxio::String, decltype(&conv)> kernels = {
        {"Conv", conv}, {"Gemm", gemm}, {"MaxPool", max_pool}, {"Relu", relu}, {"Reshape", reshape}};
    const onnxio::GraphProto& graph = *model.graph;
    const onnxio::ops::GraphView view(model);
    std::map<onnxio::String, Array> values;
    for (const onnxio::TensorProto& weight : graph.initializer) {
        values[weight.name] = {weight.dims, onnxio::to_vector<float>(weight)};
    }
    const onnxio::ValueInfoProto input = onnxio::real_inputs(graph).at(0);
    if (onnxio::element_count(image.dims) != onnxio::element_count(sizes_of(&input))) {
        throw std::runtime_error("the image does not fit " + to_string(*input.type));
    }
    values[input.name] = {sizes_of(&input), onnxio::to_vector<float>(image)};

    for (const onnxio::NodeProto& node : graph.node) {
        if (!kernels.contains(node.op_type)) {
            throw std::runtime_error("there is no kernel for " + node.op_type);
        }
        Inputs inputs;
        for (const onnxio::String& name : node.input) {
            inputs.push_back(&values.at(name));
        }
        Array& output = values[node.output.at(0)];
        output.dims = sizes_of(view.index().value_info(node.output[0]));
        kernels.at(node.op_type)(Node(node, view), inputs, output);
    }
    return values.at(graph.output.at(0).name);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: mnist MODEL IMAGE.npy\n";
        return 2;
    }
    onnxio::ModelProto model = onnxio::load_model(argv[1]);
    onnxio::simplify(model);
    if (onnxio::has_errors(onnxio::infer_shapes(model))) {
        throw std::runtime_error("the model's shapes contradict each other");
    }
    for (const float score : run(model, onnxio::load_npy(argv[2])).values) {
        std::cout << score << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
