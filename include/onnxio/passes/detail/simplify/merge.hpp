#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/io/detail/derived_tensor.hpp"
#include "onnxio/passes/detail/simplify/remove.hpp"
#include "onnxio/shapes/detail/algebra.hpp"

// The passes that keep one of several equal things.
namespace onnxio::detail::simplifying {

inline std::size_t mixed(std::size_t hash, std::size_t part) noexcept {
    constexpr std::size_t odd = 0x9E3779B1;
    return (hash ^ part) * odd + (hash >> 7U);
}

inline std::size_t hash_of(std::string_view text) noexcept {
    return std::hash<std::string_view>()(text);
}

/// The first of the list that `is_equal`. If there is none, `value` joins the list. Only the latest few
/// are kept, which bounds the work where many values share a hash.
template <class IsEqual>
Value* find_or_enter(std::vector<Value*>& candidates, Value& value, IsEqual is_equal) {
    constexpr std::size_t most = 16;
    std::erase_if(candidates, [&](const Value* other) { return other->is_removed() || other == &value; });
    for (Value* other : candidates) {
        if (editing::encloses(other->block(), value.block()) && can_gain_readers(*other) &&
            is_equal(*other)) {
            return other;
        }
    }
    if (candidates.size() == most) {
        candidates.erase(candidates.begin());
    }
    candidates.push_back(&value);
    return nullptr;
}

/// Only a node that stands earlier is sure not to depend on the other.
inline bool stands_before(const Node& first, const Node& second) noexcept {
    return editing::parts(first).position < editing::parts(second).position;
}

/// Whether `kept` can serve the readers of `dropped` without an `Identity`.
inline bool can_stand_for(const Value& kept, const Value& dropped) noexcept {
    return !dropped.is_pinned() || editing::can_take_name(kept, dropped);
}

inline bool do_the_same(const Node& kept, const Node& dropped) {
    if (kept.op_type() != dropped.op_type() || kept.inputs() != dropped.inputs() ||
        kept.outputs().size() != dropped.outputs().size() || kept.proto().domain != dropped.proto().domain) {
        return false;
    }
    for (std::size_t i = 0; i < kept.outputs().size(); ++i) {
        if (dropped.output(i) != nullptr &&
            (kept.output(i) == nullptr || !can_stand_for(*kept.output(i), *dropped.output(i)))) {
            return false;
        }
    }
    return kept.proto().attribute == dropped.proto().attribute;
}

inline std::size_t hash_of(const Node& node) noexcept {
    std::size_t hash = hash_of(node.op_type());
    for (const Value* input : node.inputs()) {
        hash = mixed(hash, std::hash<const Value*>()(input));
    }
    for (const AttributeProto& attribute : node.proto().attribute) {
        hash = mixed(hash, static_cast<std::size_t>(attribute.i.value()));
        for (const std::int64_t number : attribute.ints) {
            hash = mixed(hash, static_cast<std::size_t>(number));
        }
    }
    return hash;
}

/// An earlier node that does the same, or null. It reads the same inputs, so the hash table is needed only
/// where each of those has many readers.
inline const Node* twin_of(Session& session, const Node& node) {
    constexpr std::size_t few = 8;
    const auto is_twin = [&](const Node& other) {
        return stands_before(other, node) && do_the_same(other, node);
    };
    for (const Value* input : node.inputs()) {
        if (input == nullptr || input->uses().size() > few) {
            continue;
        }
        for (const ir::Use& use : input->uses()) {
            if (is_twin(*use.node) && editing::encloses(use.node->block(), node.block()) &&
                can_gain_readers(*use.node->output())) {
                return use.node;
            }
        }
        return nullptr;
    }
    const Value* result = find_or_enter(session.results[hash_of(node)], *node.output(),
                                        [&](const Value& other) { return is_twin(*other.producer()); });
    return result != nullptr ? result->producer() : nullptr;
}

/// The catalogue must know the operator, or it might be random. `Constant` nodes are left to be lifted.
inline Rewritten merge_equal_nodes(Session& session, Node& node) {
    const bool is_mergeable = node.output() != nullptr && !node.inputs().empty() && node.blocks().empty() &&
                              node.proto().device_configurations.empty() &&
                              !editing::parts(node).is_redefined;
    const Node* twin = is_mergeable ? twin_of(session, node) : nullptr;
    if (twin == nullptr || node.view().signature() == nullptr || node.view().is(ops::Trait::random)) {
        return std::nullopt;
    }
    Patch patch(node);
    for (std::size_t i = 0; i < node.outputs().size(); ++i) {
        if (node.output(i) != nullptr) {
            patch.replace(*node.output(i), *twin->output(i));
        }
    }
    return patch;
}

/// Whether every element is known, as a number or an expression in sizes.
inline bool is_spelled_out(const shapes::Value& info) {
    const auto is_known = [](const inference::Element& element) { return element != inference::Element(); };
    return !info.elements.empty() && std::all_of(info.elements.begin(), info.elements.end(), is_known);
}

/// Two values that inference proves to hold the same sizes, however they were computed.
inline Rewritten merge_equal_sizes(Session& session, Node& node) {
    if (node.outputs().size() != 1 || node.output() == nullptr || !is_spelled_out(node.output()->info())) {
        return std::nullopt;
    }
    const shapes::Value info = node.output()->info();
    std::size_t hash =
        mixed(static_cast<std::size_t>(info.type.element), static_cast<std::size_t>(info.type.shape.size()));
    for (const inference::Element& element : info.elements) {
        hash = mixed(hash, hash_of(inference::as_dim(element).str()));
    }
    Value* twin = find_or_enter(session.sizes[hash], *node.output(), [&](const Value& other) {
        return stands_before(*other.producer(), node) && can_stand_for(other, *node.output()) &&
               other.info().type == info.type && other.info().elements == info.elements;
    });
    return twin != nullptr ? forward(node, *twin) : std::nullopt;
}

/// Reads only the ends of the data, since weights that differ mostly do so everywhere.
inline std::size_t hash_of(const Array& array) noexcept {
    constexpr std::size_t sample = 256;
    const std::string_view data = array.data.view();
    std::size_t hash = mixed(static_cast<std::size_t>(array.type), hash_of(data.substr(0, sample)));
    hash = mixed(hash, hash_of(data.substr(data.size() - (std::min)(data.size(), sample))));
    for (const std::int64_t size : array.dims) {
        hash = mixed(hash, static_cast<std::size_t>(size));
    }
    return hash;
}

/// An earlier initializer with the same contents, or null.
inline Value* equal_constant(Session& session, Value& value) {
    constexpr std::size_t largest_plain_constant = 256;
    const std::optional<Array> array = session.array_of(&value);
    if (!array) {
        return nullptr;
    }
    const bool waits = array->data.size() > largest_plain_constant && !session.merges_weights;
    Value* twin = find_or_enter(session.constants[hash_of(*array)], value, [&](const Value& other) {
        const Array theirs = *session.array_of(&other);
        const bool is_equal = theirs.type == array->type && theirs.dims == array->dims &&
                              (waits || theirs.data.view() == array->data.view());
        release_values(*other.constant());
        return is_equal;
    });
    release_values(*value.constant());
    session.has_equal_weights = session.has_equal_weights || (twin != nullptr && waits);
    return waits ? nullptr : twin;
}

inline Rewritten merge_equal_constants(Session& session, Node& node) {
    Rewritten patch;
    for (Value* input : node.inputs()) {
        if (input == nullptr || input->producer() != nullptr || input->is_pinned() ||
            input->constant() == nullptr || !session.compared.insert(input).second) {
            continue;
        }
        if (Value* twin = equal_constant(session, *input)) {
            (patch ? *patch : patch.emplace(node)).replace(*input, *twin);
        }
    }
    return patch;
}

}  // namespace onnxio::detail::simplifying
