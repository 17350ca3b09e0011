#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/allowance.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/symbols.hpp"
#include "onnxio/graph/dimensions.hpp"
#include "onnxio/schema/model.hpp"

// A model while it is being rewritten. Nodes point at values instead of naming them, so a rewrite takes
// constant time however many readers a value has. A value keeps its meaning, and so its type, for life.
namespace onnxio::detail::simplifying {

using eval::Allowance;
using eval::Array;
using eval::Dims;

struct Node;
struct Scope;

struct Value {
    String name{};
    String stored_name{};  ///< The name that the model has for it, which `name` may have left behind.
    Scope* scope = nullptr;
    Node* producer = nullptr;
    Value* replacement = nullptr;     ///< Where its readers have been sent.
    TensorProto* tensor = nullptr;    ///< Of a dense initializer.
    const TypeProto* type = nullptr;  ///< Only what follows from the model's inputs.
    std::unique_ptr<Array> array{};   ///< The tensor, once it has been read.
    std::size_t reads = 0;            ///< By nodes, at any depth.
    bool is_input = false;
    bool is_constant = false;  ///< An initializer that no caller can override.
    bool is_pinned = false;    ///< It must stay, under its name: a graph output, or annotated.
    bool is_shadowed = false;  ///< A nested graph has a value of the same name.
    bool is_removed = false;

    bool is_used() const noexcept { return reads != 0 || is_pinned; }
    bool has_one_reader() const noexcept { return reads == 1 && !is_pinned; }
    /// A file repeats a name for each reader, so such a value must not gain readers.
    bool has_huge_name() const noexcept { return name.size() > 4096; }
};

struct Node {
    NodeProto* proto = nullptr;  ///< Its lists of names are stale until the draft is written back.
    Scope* scope = nullptr;
    std::vector<Value*> inputs{};  ///< Null where omitted; read them through `input`.
    std::vector<Value*> outputs{};
    std::vector<Scope*> subgraphs{};
    bool is_standard = false;  ///< An operator of the default domain, without subgraphs.
    bool is_removed = false;

    bool is(std::string_view op_type) const noexcept { return is_standard && proto->op_type == op_type; }

    Value* input(std::size_t index) const noexcept {
        Value* value = index < inputs.size() ? inputs[index] : nullptr;
        while (value != nullptr && value->replacement != nullptr) {
            value = value->replacement;
        }
        return value;
    }

    /// Whether it has a first input and a first output, at most `most_inputs`, and no other output.
    bool is_simple(std::size_t most_inputs) const noexcept {
        if (input(0) == nullptr || inputs.size() > most_inputs || outputs.empty() || outputs[0] == nullptr) {
            return false;
        }
        return std::all_of(outputs.begin() + 1, outputs.end(), [](Value* value) { return value == nullptr; });
    }

    /// The node of this graph that makes an input for this node alone, or null.
    Node* sole_producer(std::size_t index) const noexcept {
        const Value* value = input(index);
        return value != nullptr && value->has_one_reader() && value->scope == scope ? value->producer
                                                                                    : nullptr;
    }
};

struct Scope {
    GraphProto* graph = nullptr;
    Scope* parent = nullptr;
    NameMap<Value*> names = NameMap<Value*>();  ///< By stored name.
    std::vector<Node*> nodes{};
    std::vector<Value*> initializers{};  ///< The dense ones.
    bool is_removed = false;

    /// The value that a stored name means here, or null.
    Value* find(std::string_view name) const noexcept {
        for (const Scope* scope = this; scope != nullptr; scope = scope->parent) {
            if (Value* const* value = scope->names.find(name)) {
                return *value;
            }
        }
        return nullptr;
    }
};

struct Draft {
    std::deque<Scope> scopes{};  ///< The main graph first.
    std::deque<Node> nodes{};    ///< In order, each before the nodes of its subgraphs.
    std::deque<Value> values{};
    std::deque<TensorProto> new_tensors{};
    /// Below IR version 4, every initializer is listed as an input and is constant all the same.
    bool lists_initializers = false;
};

/// The value as a constant that the evaluator can read, or null.
inline const Array* array_of(Value* value) {
    if (value == nullptr || !value->is_constant) {
        return nullptr;
    }
    if (value->array == nullptr) {
        value->array = std::make_unique<Array>(eval::to_array(*value->tensor).value_or(Array()));
    }
    return value->array->type != TensorProto::UNDEFINED ? value->array.get() : nullptr;
}

/// A size, a symbol, or neither.
struct Extent {
    std::int64_t size = -1;
    std::string_view symbol{};
};

/// The shape of a tensor whose rank is known and modest.
inline std::optional<std::vector<Extent>> extents_of(const Value* value) {
    std::vector<Extent> extents;
    if (value != nullptr && value->is_constant && eval::count_of(value->tensor->dims)) {
        for (const std::int64_t size : value->tensor->dims) {
            extents.push_back({size});
        }
        return extents;
    }
    if (value == nullptr || value->type == nullptr) {
        return std::nullopt;
    }
    const Box<TensorShapeProto>& shape = value->type->tensor_type().shape;
    if (!shape.has_value() || shape->dim.size() > eval::most_axes) {
        return std::nullopt;
    }
    for (const TensorShapeProto::Dimension& dim : shape->dim) {
        extents.push_back({dim.has_dim_value() && dim.dim_value() >= 0 ? dim.dim_value() : -1,
                           is_symbol(dim) ? dim.dim_param().view() : std::string_view()});
    }
    return extents;
}

inline TensorProto::DataType element_type_in(const Value& value) noexcept {
    if (value.is_constant) {
        return value.tensor->data_type;
    }
    return value.type != nullptr ? value.type->tensor_type().elem_type.value() : TensorProto::UNDEFINED;
}

}  // namespace onnxio::detail::simplifying
