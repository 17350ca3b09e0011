#pragma once

// The classes of `ir/node.hpp`, which refer to each other.
namespace onnxio::ir {

class Block;
class Node;
class Value;
struct Use;

}  // namespace onnxio::ir
