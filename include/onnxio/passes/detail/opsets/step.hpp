#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/text.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/tensor/make_tensor.hpp"

namespace onnxio::detail::opsets {

using DataType = TensorProto::DataType;
using Ints = std::vector<std::int64_t>;
using shapes::Dim;
using shapes::Shape;

/// The numbers from `first` up to `stop`.
inline Ints counting(std::int64_t first, std::int64_t stop) {
    Ints numbers;
    for (std::int64_t number = first; number < stop; ++number) {
        numbers.push_back(number);
    }
    return numbers;
}

inline bool are_equal(const Dim& a, const Dim& b) {
    return a - b == 0;
}

/// Removes the nodes that were needed only for these values, if nothing reads those any more.
inline void remove_sources(ir::Graph& graph, std::vector<ir::Value*> values) {
    while (!values.empty()) {
        ir::Value* value = values.back();
        values.pop_back();
        ir::Node* producer = value != nullptr ? value->producer() : nullptr;
        if (producer != nullptr && producer->is_standard() && graph.remove(*producer)) {
            values.insert(values.end(), producer->inputs().begin(), producer->inputs().end());
        }
    }
}

/// One node on its way from one version of its operator to the next, up or down. It collects changes, and
/// `commit` makes them. A question that has no answer refuses the step, and gets a harmless one.
class Step {
public:
    /// `next` is `present` where the node is to be replaced and not to move.
    Step(ir::Graph& edited, ir::Node& subject, const ops::Signature& present, const ops::Signature& next,
         std::int64_t last_opset)
        : graph(edited),
          node(subject),
          from(present),
          to(next),
          target(last_opset),
          inputs(subject.inputs()) {
        for (std::size_t i = 0; i < from.inputs.size(); ++i) {
            if (input(i) == nullptr && !from.inputs[i].is_optional) {
                refuse(concat("it lacks its input ", quote(from.inputs[i].name)));
            }
        }
    }

    ir::Graph& graph;
    ir::Node& node;
    const ops::Signature& from;
    const ops::Signature& to;
    std::int64_t target;  ///< The opset at which the last step ends.

    std::vector<ir::Value*> inputs;  ///< As they will be.
    NodeProto settings{};            ///< Holds the attributes that have been set.
    std::vector<String> dropped{};
    std::string refusal{};
    std::string_view assumption{};   ///< What must hold for the step to be right, and is not proved.
    std::vector<ir::Node*> added{};  ///< New nodes, which have yet to be converted.
    bool is_replaced = false;

    bool is_up() const noexcept { return to.since > from.since; }
    const ops::Signature& newer() const noexcept { return is_up() ? to : from; }
    bool is_refused() const noexcept { return !refusal.empty(); }

    /// The first reason counts.
    void refuse(std::string_view reason) {
        if (!is_refused()) {
            refusal = reason;
        }
    }

    bool require(bool holds, std::string_view reason) {
        if (!holds) {
            refuse(reason);
        }
        return !is_refused();
    }

    ir::Value* input(std::size_t position) const noexcept {
        return position < inputs.size() ? inputs[position] : nullptr;
    }
    Shape shape(std::size_t position = 0) const {
        return input(position) != nullptr ? input(position)->shape() : Shape();
    }
    std::optional<TensorProto> known(std::size_t position) const {
        return input(position) != nullptr ? input(position)->known() : std::nullopt;
    }
    bool uses_output(std::size_t position) const noexcept {
        return node.output(position) != nullptr && node.output(position)->is_used();
    }

    DataType type(std::size_t position = 0) {
        const DataType element = input(position) != nullptr ? input(position)->element_type() : DataType();
        require(element != TensorProto::UNDEFINED, "the type of its input is not known");
        return element;
    }

    std::int64_t rank(std::size_t position = 0) {
        require(shape(position).has_rank(), "the rank of its input is not known");
        return shape(position).size();
    }

    /// The axis counted from the front, in the first input with `extra` more dimensions.
    std::int64_t from_front(std::int64_t axis, std::int64_t extra = 0) {
        const std::int64_t count = rank() + extra;
        const bool exists = require(axis >= -count && axis < count, concat("it has no axis ", axis));
        return exists ? (axis + count) % count : 0;
    }

    /// These read the node as it was before the step.
    bool has(std::string_view name) const { return node.view().has(name); }
    std::int64_t integer(std::string_view name) { return argument<std::int64_t>(name); }
    float real(std::string_view name) { return argument<float>(name); }
    std::string word(std::string_view name) { return argument<std::string>(name); }
    Ints integers(std::string_view name) { return argument<Ints>(name); }
    std::vector<float> reals(std::string_view name) { return argument<std::vector<float>>(name); }

    void set(AttributeProto attribute) { set_attribute(settings, std::move(attribute)); }
    /// The attribute has no meaning at the next version, or none for this node.
    void drop(std::string_view name) { dropped.emplace_back(name); }
    bool is_settled(std::string_view name) const {
        return find_attribute(settings, name) != nullptr ||
               std::find(dropped.begin(), dropped.end(), name) != dropped.end();
    }

    void set_input(std::size_t position, ir::Value* value) {
        inputs.resize((std::max)(inputs.size(), position + 1));
        inputs[position] = value;
    }

    /// A new constant, or null if the tensor could not be made.
    ir::Value* constant(Result<TensorProto> tensor, std::string_view role) {
        if (!tensor) {
            refuse(tensor.error().cause());
            return nullptr;
        }
        tensor->name = name_for(role);
        return constants_.emplace_back(&graph.add_constant(node.block(), *std::move(tensor)));
    }

    /// A suggestion for the name of a new value.
    String name_for(std::string_view role) const {
        const std::string_view stem = node.output() != nullptr ? node.output()->name() : node.op_type();
        return concat(stem.substr(0, 200), '_', to_lower(role));
    }

    /// Gives a node the attributes that the step has left it with.
    void write_attributes(NodeProto& proto) const {
        std::erase_if(proto.attribute, [&](const AttributeProto& old) { return is_settled(old.name); });
        proto.attribute.insert(proto.attribute.end(), settings.attribute.begin(), settings.attribute.end());
    }

    void commit() {
        std::vector<ir::Value*> former = node.inputs();
        if (!is_refused() && !is_replaced) {
            move_node();
        }
        for (std::size_t i = added.size(); i-- > 0;) {
            graph.remove(*added[i]);
        }
        for (ir::Value* value : constants_) {
            graph.remove(*value);
        }
        remove_sources(graph, std::move(former));
    }

private:
    /// Zero or empty for an argument that has neither a value nor a default.
    template <class T>
    T argument(std::string_view name) {
        Result<T> value = node.view().try_get<T>(name, T());
        if (!value) {
            refuse(concat("the value of ", quote(name), " is not known before the model runs"));
        }
        return std::move(value).value_or(T());
    }

    void move_node() {
        while (!inputs.empty() && inputs.back() == nullptr && inputs.size() > 1) {
            inputs.pop_back();
        }
        NodeProto& proto = graph.edit(node, is_up() ? to.since : from.since - 1);
        write_attributes(proto);
        if (proto.op_type != to.name) {
            proto.op_type = to.name;
        }
        if (inputs != node.inputs()) {
            graph.set_inputs(node, inputs);
        }
    }

    std::vector<ir::Value*> constants_;
};

/// What an operator needs, beyond what follows from its signatures, at the step between version `since` and
/// the one before it. Either function may be null.
struct Adapter {
    std::string_view op_types;  ///< Separated by spaces.
    std::int64_t since;
    void (*up)(Step&);
    void (*down)(Step&);
};

/// Replaces a node, of whichever version, by other operators.
struct Expansion {
    std::string_view op_types;
    void (*expand)(Step&);
};

inline bool is_listed(std::string_view word, std::string_view words) noexcept {
    while (!words.empty()) {
        if (take_until(words, " ") == word && !word.empty()) {
            return true;
        }
    }
    return false;
}

}  // namespace onnxio::detail::opsets
