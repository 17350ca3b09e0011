#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/ir/forward.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/shapes/value.hpp"

// What the public classes of `ir` hold. Nodes point at values instead of naming them, so an edit takes
// constant time for each use that it changes.
namespace onnxio::detail::editing {

struct State;

/// A name and what the model says under it. It passes from a value to the one that takes its place.
struct Label {
    ir::Value* value = nullptr;
    String stored{};  ///< The name by which the model's messages still refer to it.
    String name{};
    const ValueInfoProto* declaration = nullptr;
    Box<TypeProto> new_type{};    ///< To be written into every declaration.
    bool is_provisional = false;  ///< `name` is only the stem of a name that is yet to be made.
    bool is_contested = false;    ///< It may have come into view where another value has the same name.
    bool is_annotated = false;    ///< An annotation or a training binding mentions it.
};

struct ValueParts {
    Label* label = nullptr;
    ir::Block* block = nullptr;
    ir::Node* producer = nullptr;
    std::vector<ir::Use> uses{};
    std::size_t output_uses = 0;    ///< How many of the uses are outputs of blocks.
    TensorProto* tensor = nullptr;  ///< Of an initializer, or of a `Constant` once it has been asked for.
    SparseTensorProto* sparse = nullptr;
    std::optional<shapes::Value> info{};
    bool is_input = false;
    bool is_constant = false;  ///< An initializer that nothing can override.
    bool is_removed = false;
};

enum class Inference : std::uint8_t { stale, open, fresh };

struct NodeParts {
    NodeProto* proto = nullptr;
    ir::Block* block = nullptr;
    const ir::Block* origin = nullptr;  ///< Where the names in its message were read.
    ir::Node* previous = nullptr;       ///< The nodes of a block form a ring, which its exit closes.
    ir::Node* next = nullptr;
    std::vector<ir::Value*> inputs{};
    std::vector<std::size_t> use_positions{};  ///< For each input, the node's place among that value's uses.
    std::vector<ir::Value*> outputs{};
    std::vector<ir::Block*> blocks{};
    std::int64_t opset = 0;
    std::size_t position = 0;  ///< In the worklist's last sweep. A new node shares that of the one after it.
    std::string failure{};
    Inference inference = Inference::stale;
    bool is_attached = false;   ///< Its inputs list it among their uses.
    bool is_redefined = false;  ///< The model has a function of its operator's name in the default domain.
    bool is_exit = false;
    bool is_new = false;  ///< It was not read with the model, so its name may be taken.
    bool is_removed = false;
    bool is_queued = false;
    bool is_spared = false;  ///< It belongs to the patch that is being committed.
};

struct BlockParts {
    State* state = nullptr;
    GraphProto* graph = nullptr;  ///< One of these two is set.
    FunctionProto* function = nullptr;
    ir::Block* parent = nullptr;
    const ir::Block* read_in = nullptr;  ///< The parent that it had when its names were read.
    ir::Block* root = nullptr;           ///< The main graph or the function that it lies in.
    ir::Node* owner = nullptr;
    ir::Node* exit = nullptr;
    NameMap<Label*> stored = NameMap<Label*>();  ///< By the names that were read; null for an omitted input.
    NameMap<Label*> renamed = NameMap<Label*>();
    std::vector<ir::Value*> inputs{};
    std::vector<const ValueInfoProto*> input_declarations{};  ///< For each input; null for a new one.
    std::vector<const ValueInfoProto*> output_declarations{};
    std::vector<ir::Value*> initializers{};
    std::vector<ir::Block*> absorbed{};  ///< Blocks that were dissolved into it, for their declarations.
    bool has_bound_inputs = false;       ///< Inference has given the inputs their types.
    bool is_flawed = false;              ///< Of a root: a name in it is not defined, or defined twice.
    bool is_edited = false;              ///< Its nodes are no longer just those that were read.
};

struct Access {
    template <class Handle>
    static auto& parts(Handle& handle) noexcept {
        return handle.parts_;
    }
};

template <class Handle>
auto& parts(Handle& handle) noexcept {
    return Access::parts(handle);
}

/// Edits that wait to be committed. Their nodes and values exist, but the graph does not know of them yet.
struct PatchParts {
    ir::Node* anchor = nullptr;
    std::int64_t opset = 0;
    std::vector<ir::Node*> added{};
    std::vector<ir::Value*> constants{};
    std::vector<ir::Block*> spliced{};
    std::vector<std::pair<ir::Value*, ir::Value*>> replacements{};
    std::vector<ir::Node*> needless{};
};

}  // namespace onnxio::detail::editing
