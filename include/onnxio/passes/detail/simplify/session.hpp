#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/allowance.hpp"
#include "onnxio/graph/detail/constants.hpp"
#include "onnxio/ir/detail/state.hpp"
#include "onnxio/ir/patch.hpp"
#include "onnxio/passes/detail/simplify/clean_up.hpp"

// What the rules of `simplify` share. A rule is a function from the session and a node to a `Rewritten`. It
// is offered only plain nodes, and a patch that it returns is committed.
namespace onnxio::detail::simplifying {

using eval::Allowance;
using eval::Array;
using eval::Dims;
using ir::Node;
using ir::Patch;
using ir::Value;
using shapes::Dim;
using shapes::Shape;

using Rewritten = std::optional<Patch>;

/// Values by a hash of what they hold. An entry may have been removed or changed since.
using Candidates = std::unordered_map<std::size_t, std::vector<Value*>>;

/// One call of `simplify`.
struct Session {
    Allowance allowance;
    Aim aim = Aim::saving;
    std::unordered_map<const Value*, std::optional<Array>> typed_arrays{};
    Candidates results{};
    Candidates sizes{};
    Candidates constants{};
    std::unordered_set<const Value*> compared{};  ///< The constants that have been looked up among those.
    /// Weights that are shared cost room to fuse, so equal ones are merged only once all else is at rest.
    bool merges_weights = false;
    bool has_equal_weights = false;

    /// The value as a constant that the evaluator can read. Values outside `raw_data` are converted once.
    std::optional<Array> array_of(const Value* value) {
        const TensorProto* tensor = value != nullptr ? value->constant() : nullptr;
        if (tensor == nullptr || tensor->raw_data.has_value()) {
            return tensor != nullptr ? eval::to_array(*tensor) : std::nullopt;
        }
        const auto [entry, is_new] = typed_arrays.try_emplace(value);
        if (is_new) {
            entry->second = eval::to_array(*tensor);
        }
        return entry->second;
    }
};

/// A standard operator that can be copied: it has no subgraph, and nothing else in it names its values.
inline bool is_plain(const Node& node) noexcept {
    return node.is_standard() && node.blocks().empty() && node.proto().device_configurations.empty();
}

/// Whether it has a first input and a first output, at most `most_inputs`, and no other output.
inline bool is_simple(const Node& node, std::size_t most_inputs) noexcept {
    if (node.input(0) == nullptr || node.inputs().size() > most_inputs || node.output() == nullptr) {
        return false;
    }
    return std::all_of(node.outputs().begin() + 1, node.outputs().end(),
                       [](const Value* value) { return value == nullptr; });
}

/// The plain node of the same block that makes an input, or null.
inline Node* producer_of(const Node& node, std::size_t index) noexcept {
    Node* producer = node.input(index) != nullptr ? node.input(index)->producer() : nullptr;
    return producer != nullptr && is_plain(*producer) && &producer->block() == &node.block() ? producer
                                                                                             : nullptr;
}

/// The same, if it makes the input for this node alone.
inline Node* sole_producer(const Node& node, std::size_t index) noexcept {
    Node* producer = producer_of(node, index);
    return producer != nullptr && node.input(index)->has_one_reader() ? producer : nullptr;
}

/// A file repeats a name for each reader, so a value with a huge one must not gain readers.
inline bool can_gain_readers(const Value& value) noexcept {
    return value.name().size() <= 4096;
}

/// Below IR version 4 a subgraph holds no initializer, so none can be its output.
inline bool can_become_constant(const Value& value) noexcept {
    return !value.is_pinned() || value.block().parent() == nullptr ||
           !editing::lists_initializers(editing::state_of(value.block()).model);
}

/// Lets the readers of the node's first output read `source`, which equals it.
inline Rewritten forward(Node& node, Value& source) {
    return can_gain_readers(source) ? Rewritten(Patch(node).replace(*node.output(), source)) : std::nullopt;
}

/// Puts another standard operator in the node's place.
inline void put_in_place(Patch& patch, String op_type, std::vector<Value*> inputs,
                         std::vector<AttributeProto> attributes = {}) {
    patch.replace(*patch.anchor().output(),
                  patch.add(std::move(op_type), std::move(inputs), std::move(attributes)));
}

inline Value& add_list(Patch& patch, const Dims& list) {
    return patch.add_constant(list_tensor(list));
}

/// An integer argument or its default; nothing where it is computed or has another type.
inline std::optional<std::int64_t> integer_of(const Node& node, std::string_view name) {
    const Result<std::int64_t> value = node.view().try_get<std::int64_t>(name);
    return value ? std::optional(*value) : std::nullopt;
}

inline std::optional<Dims> list_of(const Node& node, std::string_view name) {
    Result<Dims> list = node.view().try_get<Dims>(name);
    return list ? std::optional(*std::move(list)) : std::nullopt;
}

/// Whether two values are proved to have one shape.
inline bool have_one_shape(const Value& a, const Value& b) {
    return a.shape().has_rank() && a.shape() == b.shape();
}

}  // namespace onnxio::detail::simplifying
