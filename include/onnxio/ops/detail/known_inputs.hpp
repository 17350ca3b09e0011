#pragma once

#include <cstddef>
#include <optional>

#include "onnxio/schema/tensor.hpp"

namespace onnxio::ir {
class Node;
}  // namespace onnxio::ir

namespace onnxio::detail {

/// Tells a `NodeView` the constant inputs of a node that is not kept in a `GraphProto`. With a virtual
/// function in its place, g++ would optimise all of shape inference in every file that reads a node.
struct KnownInputs {
    const ir::Node* node = nullptr;
    std::optional<TensorProto> (*read)(const ir::Node&, std::size_t index) = nullptr;
};

}  // namespace onnxio::detail
