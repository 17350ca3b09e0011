#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/domain.hpp"
#include "onnxio/ir/detail/parts.hpp"
#include "onnxio/ops/node_view.hpp"

// The values, nodes and blocks of an `ir::Graph`. They are only read here; the graph and its patches make
// the changes. Each keeps its address for as long as the graph lives, even once it has been removed.
namespace onnxio::ir {

/// An input, an initializer or a node's output.
class Value {
public:
    Value() = default;
    Value(const Value&) = delete;
    Value& operator=(const Value&) = delete;

    /// That of a new value is only a suggestion, which `Graph::finish` makes unique.
    const String& name() const noexcept { return parts_.label->name; }
    Block& block() const noexcept { return *parts_.block; }
    /// Null for an input or an initializer.
    Node* producer() const noexcept { return parts_.producer; }

    /// At any depth, in no order. A block's output counts as a use by the block's exit.
    std::span<const Use> uses() const noexcept { return parts_.uses; }
    bool is_input() const noexcept { return parts_.is_input && !parts_.is_constant; }
    bool is_output() const noexcept { return parts_.output_uses != 0; }
    /// Whether its name must go on to exist, as that of an output or in an annotation.
    bool is_pinned() const noexcept { return is_output() || parts_.label->is_annotated; }
    bool is_used() const noexcept { return !parts_.uses.empty() || is_pinned(); }
    /// Whether one node reads it, once, and nothing else needs it.
    bool has_one_reader() const noexcept { return parts_.uses.size() == 1 && !is_pinned(); }
    bool is_removed() const noexcept { return parts_.is_removed; }
    /// False for a name that a broken model reads and nothing defines.
    bool is_defined() const noexcept { return producer() != nullptr || parts_.is_input || is_initializer(); }
    /// Dense or sparse, and also where it is only the default of an input.
    bool is_initializer() const noexcept { return initializer() != nullptr || parts_.sparse != nullptr; }

    /// The tensor of a dense initializer that no caller can override, or of a `Constant` node; else null.
    ONNXIO_API const TensorProto* constant() const;
    /// That, or a small tensor whose elements inference knows.
    ONNXIO_API std::optional<TensorProto> known() const;
    /// The dense initializer, even where it is only the default of an input; else null.
    const TensorProto* initializer() const noexcept {
        return producer() == nullptr ? parts_.tensor : nullptr;
    }

    /// What inference proves of it. It is computed when asked for, and the reference lasts until an edit.
    ONNXIO_API const shapes::Value& info() const;
    const shapes::Shape& shape() const { return info().type.shape; }
    TensorProto::DataType element_type() const { return info().type.element; }
    /// What the model declares, which may be stale; null where it declares nothing.
    ONNXIO_API const TypeProto* declared_type() const noexcept;

private:
    friend detail::editing::Access;
    mutable detail::editing::ValueParts parts_;
};

class Node {
public:
    Node() = default;
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;

    /// The operator and its attributes. Its subgraphs and its names of values are stale after an edit.
    const NodeProto& proto() const noexcept { return *parts_.proto; }
    const String& op_type() const noexcept { return parts_.proto->op_type; }
    /// Whether it is an operator of the default domain, which no function of the model redefines.
    bool is_standard() const noexcept {
        return is_default_domain(proto().domain) && !parts_.is_redefined && !is_exit();
    }
    bool is(std::string_view op) const noexcept { return op_type() == op && is_standard(); }
    /// The version of its domain by which it is read; zero where that is not imported.
    std::int64_t opset() const noexcept { return parts_.opset; }
    /// Reads arguments by name. An input counts as constant where `Value::known` gives it.
    ONNXIO_API ops::NodeView view() const;

    /// An entry is null where the node omits an optional value.
    const std::vector<Value*>& inputs() const noexcept { return parts_.inputs; }
    const std::vector<Value*>& outputs() const noexcept { return parts_.outputs; }
    /// Null also beyond the end.
    Value* input(std::size_t index) const noexcept { return entry(inputs(), index); }
    Value* output(std::size_t index = 0) const noexcept { return entry(outputs(), index); }

    Block& block() const noexcept { return *parts_.block; }
    /// Its subgraphs, in the order of the attributes.
    const std::vector<Block*>& blocks() const noexcept { return parts_.blocks; }
    /// The subgraph in the attribute of this name, or null.
    ONNXIO_API Block* subgraph(std::string_view attribute) const noexcept;

    /// Why inference holds that it cannot run; otherwise empty.
    ONNXIO_API std::string_view failure() const;
    /// A block's exit is the node without an operator whose inputs are the block's outputs.
    bool is_exit() const noexcept { return parts_.is_exit; }
    bool is_removed() const noexcept { return parts_.is_removed; }

private:
    friend detail::editing::Access;

    static Value* entry(const std::vector<Value*>& values, std::size_t index) noexcept {
        return index < values.size() ? values[index] : nullptr;
    }

    mutable detail::editing::NodeParts parts_;
};

/// A list of nodes: the main graph, a subgraph, a training graph or the body of a function.
class Block {
public:
    Block() = default;
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    /// Its own nodes as they are now, so it is safe to edit while going through the list.
    ONNXIO_API std::vector<Node*> nodes() const;
    /// Insert before it to add a node at the end.
    Node& exit() const noexcept { return *parts_.exit; }

    /// Without the constants that a model below IR version 4 lists as inputs.
    ONNXIO_API std::vector<Value*> inputs() const;
    const std::vector<Value*>& outputs() const noexcept { return exit().inputs(); }
    /// Dense and sparse.
    ONNXIO_API std::vector<Value*> initializers() const;

    /// The node that holds a subgraph; else null.
    Node* owner() const noexcept { return parts_.owner; }
    /// The block whose values it sees, or null.
    Block* parent() const noexcept { return parts_.parent; }
    /// The function that it is, or lies in; else null.
    const FunctionProto* function() const noexcept { return parts_.root->parts_.function; }

    /// The value that a name means here, or null. A new value has no name to be found by until it is renamed.
    ONNXIO_API Value* find(std::string_view name) const noexcept;

private:
    friend detail::editing::Access;
    mutable detail::editing::BlockParts parts_;
};

}  // namespace onnxio::ir
