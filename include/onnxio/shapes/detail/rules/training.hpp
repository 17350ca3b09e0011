#pragma once

#include <cstddef>

#include "onnxio/shapes/detail/rules/common.hpp"

// The operators of `ai.onnx.preview.training`.
namespace onnxio::detail::inference {

/// After rate and step come the tensors, their gradients, and `states` more groups of the same length.
/// Every group but the gradients comes out again.
template <std::size_t states>
void optimizer(Context& node) {
    const std::size_t tensors = node.output_count() / (states + 1);
    require_length(node, "the list of inputs", node.input_count(), 2 + tensors + node.output_count());
    for (std::size_t i = 0; i < node.output_count(); ++i) {
        node.set_output(i, node.input(2 + i + (i < tensors ? 0 : tensors)).type);
    }
}

inline void gradient(Context& node) {
    for (std::size_t i = 0; i < node.output_count(); ++i) {
        node.set_output(i, node.input(i).type);
    }
}

inline constexpr BuiltIn training_rules[] = {
    {"Adagrad Momentum", optimizer<1>},
    {"Adam", optimizer<2>},
    {"Gradient", gradient},
};

}  // namespace onnxio::detail::inference
