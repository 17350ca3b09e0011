#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/ir/node.hpp"
#include "onnxio/ir/patch.hpp"

namespace onnxio::ir {

struct GraphOptions {
    ops::Catalogue catalogue{};  ///< Lets it follow types and shapes through your own operators.
    /// Lets declarations such as `value_info` fill in what inference cannot tell. Runtimes check only the
    /// model's inputs, so the others can be stale in a model that runs well.
    bool trust_declarations = false;
};

/// A model while it is being edited, with its subgraphs and functions. `finish` gives the model back, and
/// what was not touched comes back as it was.
class Graph {
public:
    /// It takes any model. See `flaw` for one that is broken.
    ONNXIO_API explicit Graph(ModelProto model, const GraphOptions& options = {});
    ONNXIO_API Graph(Graph&& other) noexcept;
    ONNXIO_API Graph& operator=(Graph&& other) noexcept;
    ONNXIO_API ~Graph();

    /// Settles the names of new values, and sorts the nodes of each block that was edited. The graph, its
    /// nodes and its values are of no use afterwards.
    [[nodiscard]] ONNXIO_API ModelProto finish();

    /// The first name that is not defined, or defined twice. Reading the former gives a value that nothing
    /// makes, and the latter the definition before it.
    ONNXIO_API const std::optional<Error>& flaw() const noexcept;

    /// For editing the metadata and the like. Its graphs and the bodies of its functions are stale until
    /// `finish`: do not change or move them.
    ONNXIO_API ModelProto& model() noexcept;
    ONNXIO_API Block& main_block() const noexcept;
    /// The main graph, the training graphs and the functions, each followed by its subgraphs.
    ONNXIO_API std::vector<Block*> blocks() const;
    /// In the same order, with the nodes of a subgraph after its owner.
    ONNXIO_API std::vector<Node*> nodes() const;

    /// Applies the whole patch, or nothing if it uses a node or value that is gone or out of sight.
    ONNXIO_API bool commit(Patch patch);

    /// Puts a node before another, or where a removed one stood. Its outputs are as for `Patch::add_node`.
    ONNXIO_API Node& insert(Node& before, NodeProto proto, std::vector<Value*> inputs);
    /// A constant that `block` can read. The tensor's name is a suggestion for the value's.
    ONNXIO_API Value& add_constant(Block& block, TensorProto tensor);
    /// Imports a domain, for new nodes in `block`, unless it is imported already.
    ONNXIO_API void import_domain(Block& block, std::string_view domain, std::int64_t version);

    /// Removes a node, unless an output is used. The constants that only it read go too.
    ONNXIO_API bool remove(Node& node);
    /// The same for an initializer or an input.
    ONNXIO_API bool remove(Value& value);
    /// Lets the readers of a node's first output read its first input, and removes the node. It is false,
    /// and does nothing, if another output is used.
    ONNXIO_API bool bypass(Node& node);
    /// Removes every node and constant that no output depends on.
    ONNXIO_API void remove_unused();

    /// Whatever reads `from` reads `to` instead, except the producer of `to`. If `from` is pinned, `to` takes
    /// over its name or, where it cannot, an `Identity` does. It is false, and does nothing, if `to` is out
    /// of sight of `from`.
    ONNXIO_API bool replace_uses(Value& from, Value& to);
    /// An entry is null to omit an optional input. A constant that loses its last reader is removed.
    ONNXIO_API void set_inputs(Node& node, std::vector<Value*> inputs);
    /// Leaves a node its first `count` outputs. It is false, and does nothing, if a later one is used.
    ONNXIO_API bool trim_outputs(Node& node, std::size_t count);
    /// For changing the operator or the attributes in place, but not the subgraphs. Do so before you ask for
    /// any type. `opset` gives the node another version of its domain.
    ONNXIO_API NodeProto& edit(Node& node, std::optional<std::int64_t> opset = {});
    /// Gives an initializer other contents.
    ONNXIO_API void set_initializer(Value& value, TensorProto tensor);

    /// The name changes in subgraphs and annotations too. It fails if the name is empty or taken.
    ONNXIO_API Result<void> try_rename(Value& value, const String& name);
    void rename(Value& value, const String& name) { try_rename(value, name).value(); }
    /// `stem`, or `stem` with a number, such that no value has it and no other call gave it.
    ONNXIO_API String unique_name(const String& stem);

    /// Adds a last input. It gets the name in `declaration`, with a number after it if another value has
    /// that.
    ONNXIO_API Value& add_input(Block& block, ValueInfoProto declaration);
    /// An output that has no declaration gets one from inference.
    ONNXIO_API void set_outputs(Block& block, const std::vector<Value*>& outputs);
    /// Makes values of the main graph its first inputs and its outputs, and removes whatever those outputs do
    /// not need, even if it is annotated. The subgraphs of the nodes that stay are left as they are.
    ONNXIO_API void cut(const std::vector<Value*>& inputs, const std::vector<Value*>& outputs);
    /// Changes the type wherever the model declares the value.
    ONNXIO_API void declare(Value& value, TypeProto type);

private:
    friend detail::editing::Access;
    // Not a shared_ptr: g++ optimises all that its deleter can reach, even in a file that makes no graph.
    std::unique_ptr<detail::editing::State> parts_;
};

}  // namespace onnxio::ir
