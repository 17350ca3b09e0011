#pragma once

#include <cstddef>

// The classes of `ir/node.hpp`, which refer to each other.
namespace onnxio::ir {

class Block;
class Node;
class Value;

/// A node's reading of a value as its input number `index`.
struct Use {
    Node* node = nullptr;
    std::size_t index = 0;
};

}  // namespace onnxio::ir
