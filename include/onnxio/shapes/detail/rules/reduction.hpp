#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that sum up along axes, and the losses.
namespace onnxio::detail::inference {

inline Shape reduced_shape(Context& node, const List& listed) {
    const Shape& input = node.shape(0);
    const bool keeps = node.int_attribute("keepdims") != 0;
    if (listed.length() == 0 && node.int_attribute("noop_with_empty_axes") != 0) {
        return input;
    }
    const std::optional<Integers> axes = axes_of(node, listed, input);
    if (listed.length() == 0 || (!axes && listed.length() - input.rank() == 0)) {
        return keeps ? Shape::filled(input.rank(), 1) : Shape::scalar();
    }
    if (!keeps) {
        return axes ? without_axes(input, *axes) : Shape::filled(input.rank() - listed.length());
    }
    Shape shape = input;
    for (std::int64_t axis = 0; axis < input.size(); ++axis) {
        if (axes ? contains(*axes, axis) : input[axis] != 1) {
            shape.set(axis, axes ? 1 : Dim());
        }
    }
    return shape;
}

inline void reduce(Context& node) {
    node.set_output(0, node.type(0), reduced_shape(node, List(node, "axes")));
}

inline void arg_reduce(Context& node) {
    node.set_output(0, TensorProto::INT64, reduced_shape(node, List(Integers{node.int_attribute("axis")})));
}

inline void loss(Context& node) {
    const bool is_reduced = node.string_attribute_or_default("reduction") != "none";
    node.set_output(0, node.type(0),
                    is_reduced ? Shape::scalar() : node.same(node.shape(0).without(1), node.shape(1)));
    node.set_output(1, node.type(0), node.shape(0));
}

inline constexpr BuiltIn reduction_rules[] = {
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare", reduce},
    {"ReduceMax ReduceMin ReduceProd ReduceSum", reduce},
    {"ArgMax ArgMin", arg_reduce},
    {"CumProd CumSum", like_input},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", loss},
};

}  // namespace onnxio::detail::inference
