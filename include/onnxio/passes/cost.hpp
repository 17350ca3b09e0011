#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/shapes/dim.hpp"
#include "onnxio/shapes/infer.hpp"

namespace onnxio {

/// What one run of a model costs. A `Dim` is a number, an expression in the inputs' symbols, or unknown
/// where that expression would be too long. `macs` are the multiply-accumulates of convolutions, matrix
/// products, attention and recurrent layers, without biases.
struct ModelCost {
    struct Node {
        String name{};    ///< Its own, or else that of its first output.
        String domain{};  ///< Empty for the standard operators.
        String op_type{};
        shapes::Dim macs = 0;  ///< In a loop, those of all iterations.
        /// Of the weights that it is the first to read, itself or through nodes that read only constants.
        std::uint64_t parameter_bytes = 0;
        std::string uncounted{};  ///< Why `macs` leaves out some or all of its work. Usually it is empty.
    };

    struct Operator {
        String domain{};
        String op_type{};
        std::uint64_t nodes = 0;
        shapes::Dim macs = 0;
        std::uint64_t parameter_bytes = 0;
    };

    shapes::Dim macs = 0;
    std::uint64_t parameter_bytes = 0;  ///< Of the weights that the nodes read.
    /// The most bytes that inputs and computed values take at once, when the nodes run in their order.
    shapes::Dim peak_activation_bytes = 0;
    String peak_node{};  ///< Where that is, unless it depends on the sizes.

    std::vector<Node> nodes{};             ///< Those of subgraphs and functions too, the costliest first.
    std::vector<Operator> operators{};     ///< The costliest first.
    std::vector<String> unsized_values{};  ///< The peak leaves these out, as their sizes are unknown.
    std::vector<Finding> findings{};       ///< Those of shape inference.
};

/// Counts from inferred shapes, and needs no values of large weights. It never fails: what it cannot count
/// is marked in `nodes` or listed in `unsized_values`.
ONNXIO_API ModelCost cost_of(const ModelProto& model, const InferOptions& options = {});

}  // namespace onnxio
