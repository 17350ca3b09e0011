#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/ir/node.hpp"

namespace onnxio::ir {

/// New nodes, constants and replacements, which change nothing until `Graph::commit` applies them all.
/// The new values have their types meanwhile, so a patch can be looked at before it is committed.
class Patch {
public:
    /// The new nodes will stand before `anchor`, and see what it sees.
    ONNXIO_API explicit Patch(Node& anchor);

    Node& anchor() const noexcept { return *parts_.anchor; }

    /// The nodes that it adds, without those in their subgraphs.
    const std::vector<Node*>& nodes() const noexcept { return parts_.added; }

    /// The standard operators that are added from now on are of this opset. At first it is the anchor's.
    void set_opset(std::int64_t version) noexcept { parts_.opset = version; }

    /// Adds a standard operator, and gives its one output.
    ONNXIO_API Value& add(String op_type, std::vector<Value*> inputs,
                          std::vector<AttributeProto> attributes = {});
    /// Adds any node, with as many outputs as `proto` names, or one if it names none. Those names are
    /// suggestions, and an empty one omits its output. `inputs` stand for the names of its inputs.
    ONNXIO_API Node& add_node(NodeProto proto, std::vector<Value*> inputs);
    /// The tensor's name is a suggestion for the value's.
    ONNXIO_API Value& add_constant(TensorProto tensor);

    /// Adds the nodes and initializers of `body`, with `inputs` for its inputs, and gives its outputs.
    /// A null or missing input is omitted wherever it is read. Other names are looked up at the anchor.
    ONNXIO_API std::vector<Value*> add_graph(GraphProto body, const std::vector<Value*>& inputs);
    /// The same for the body of a function, which sees no value but its inputs. The names of its values and
    /// nodes, at any depth, get `prefix` in front.
    ONNXIO_API std::vector<Value*> add_body(GraphProto body, const std::vector<Value*>& inputs,
                                            std::string_view prefix);
    /// Takes all that is in a subgraph of the anchor, which has no inputs, and gives its outputs.
    /// The patch must replace every output of the anchor that is used.
    ONNXIO_API std::vector<Value*> hoist(Block& subgraph);

    /// `to` takes the place of `from`, as in `Graph::replace_uses`, but not for the nodes of this patch.
    /// The producer of `from` goes if nothing else needs it.
    Patch& replace(Value& from, Value& to) {
        parts_.replacements.emplace_back(&from, &to);
        return *this;
    }
    /// Adds `proto` with as many outputs as `node` has, each of which it replaces. `node` has no subgraphs.
    ONNXIO_API Node& replace_node(Node& node, NodeProto proto, std::vector<Value*> inputs);

    /// The node goes too, if the patch leaves its outputs unused.
    Patch& remove(Node& node) {
        parts_.needless.push_back(&node);
        return *this;
    }

private:
    friend detail::editing::Access;
    detail::editing::PatchParts parts_;
};

}  // namespace onnxio::ir
