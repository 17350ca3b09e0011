#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/ir/detail/replace.hpp"
#include "onnxio/passes/detail/simplify/session.hpp"
#include "onnxio/shapes/detail/algebra.hpp"

// The passes that drop nodes, and inputs, which change nothing.
namespace onnxio::detail::simplifying {

inline bool is_one_of(const Node& node, std::initializer_list<std::string_view> op_types) noexcept {
    return node.is_standard() &&
           std::find(op_types.begin(), op_types.end(), node.op_type().view()) != op_types.end();
}

/// Whether a small constant has this number in every element.
inline bool is_all(Session& session, const Value* value, double number) {
    constexpr std::size_t most = 1U << 16U;
    const std::optional<Array> array = session.array_of(value);
    if (!array || array->size() > most || element_type(array->type).kind == ElementKind::complex) {
        return false;
    }
    for (std::size_t i = 0; i < array->size(); ++i) {
        if ((*array)[i].real != number) {
            return false;
        }
    }
    return true;
}

/// Whether broadcasting the node's other inputs leaves `kept` as it is.
inline bool sets_the_shape(const Node& node, const Value& kept) {
    const auto is_single = [&](const Value* input) {
        return input == &kept || (input != nullptr && input->shape().rank() == 0);
    };
    return std::all_of(node.inputs().begin(), node.inputs().end(), is_single) ||
           have_one_shape(kept, *node.output());
}

/// The operand that an operator with its neutral element gives back.
inline Value* neutral_operand(Session& session, const Node& node) {
    const bool is_commutative = is_one_of(node, {"Add", "Mul", "And", "Or", "Xor"});
    if (node.inputs().size() != 2 || node.input(1) == nullptr || node.opset() < 7 ||
        (!is_commutative && !is_one_of(node, {"Sub", "Div", "Pow"}))) {
        return nullptr;
    }
    const double neutral = is_one_of(node, {"Mul", "Div", "Pow", "And"}) ? 1 : 0;
    for (std::size_t side = 0; side < (is_commutative ? 2U : 1U); ++side) {
        if (is_all(session, node.input(1 - side), neutral) && sets_the_shape(node, *node.input(side))) {
            return node.input(side);
        }
    }
    return nullptr;
}

inline Value* chosen_operand(Session& session, const Node& where) {
    for (const std::size_t side : {std::size_t{1}, std::size_t{2}}) {
        const bool is_chosen =
            where.input(1) == where.input(2) || is_all(session, where.input(0), side == 1 ? 1 : 0);
        if (is_chosen && where.input(side) != nullptr && sets_the_shape(where, *where.input(side))) {
            return where.input(side);
        }
    }
    return nullptr;
}

inline bool has_only(const std::optional<Dims>& list, std::int64_t number) {
    return list &&
           std::all_of(list->begin(), list->end(), [&](std::int64_t entry) { return entry == number; });
}

/// Whether the node gives its first input back. One that only moves elements does where the shape stays.
inline bool keeps_its_input(const Node& node) {
    const Value& input = *node.input(0);
    if (node.is("Cast")) {
        const TensorProto::DataType type = input.element_type();
        // A cast to an 8-bit float may also saturate.
        return bit_width(type) != 0 && integer_of(node, "to") == type &&
               (bit_width(type) > 8 || inference::is_integer(type));
    }
    if (node.is("Pad")) {
        return has_only(list_of(node, "pads"), 0);
    }
    if (node.is("Slice")) {
        return (!node.view().has("steps") || has_only(list_of(node, "steps"), 1)) &&
               have_one_shape(input, *node.output());
    }
    if (is_one_of(node, {"Concat", "Sum", "Mean", "Max", "Min"})) {
        return node.inputs().size() == 1;
    }
    if (is_one_of(node, {"Relu", "Abs", "Ceil", "Floor", "Round", "Sign"})) {
        return input.producer() != nullptr && input.producer()->is(node.op_type());
    }
    return is_one_of(node, {"Reshape", "Flatten", "Squeeze", "Expand", "Tile", "Split"}) &&
           have_one_shape(input, *node.output());
}

/// Whether every value of one type is also one of the other.
inline bool holds_exactly(TensorProto::DataType wide, TensorProto::DataType narrow) noexcept {
    const bool is_float = wide == TensorProto::FLOAT || wide == TensorProto::DOUBLE;
    const bool is_half = narrow == TensorProto::FLOAT16 || narrow == TensorProto::BFLOAT16;
    if (narrow == TensorProto::BOOL) {
        return is_float || wide == TensorProto::FLOAT16 || inference::is_integer(wide);
    }
    if (inference::is_integer(narrow) && bit_width(narrow) >= 8) {
        const bool keeps_sign = element_type(wide).kind == ElementKind::signed_integer || is_float ||
                                element_type(wide).kind == element_type(narrow).kind;
        return keeps_sign && bit_width(wide) > bit_width(narrow);
    }
    return is_float && (is_half || narrow == TensorProto::FLOAT);
}

/// The value that the node and the one before it, which it undoes, leave as it was.
inline Value* restored_value(const Node& node) {
    const Node* first = producer_of(node, 0);
    if (first == nullptr || first->op_type() != node.op_type() || !is_simple(*first, 1)) {
        return nullptr;
    }
    Value& source = *first->input(0);
    const bool returns = node.is("Cast") && integer_of(node, "to") == source.element_type() &&
                         holds_exactly(first->output()->element_type(), source.element_type());
    return returns || is_one_of(node, {"Not", "Neg"}) ? &source : nullptr;
}

inline Rewritten remove_no_op(Session& session, Node& node) {
    if (!is_simple(node, node.inputs().size()) || !node.failure().empty()) {
        return std::nullopt;
    }
    if (node.is("Identity")) {
        const bool can_go =
            node.input(0)->producer() != nullptr && editing::can_take_name(*node.input(0), *node.output());
        return can_go && node.output()->is_output() ? forward(node, *node.input(0)) : std::nullopt;
    }
    Value* source = keeps_its_input(node) ? node.input(0) : restored_value(node);
    if (source == nullptr) {
        source = node.is("Where") ? chosen_operand(session, node) : neutral_operand(session, node);
    }
    return source != nullptr ? forward(node, *source) : std::nullopt;
}

/// The shape that all the node's inputs broadcast to, with `stand_in` for the one at `index`.
inline Shape broadcast_with(const Node& node, std::size_t index, const Value& stand_in) {
    Shape result = Shape::scalar();
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
        const Value* input = i == index ? &stand_in : node.input(i);
        const Shape shape = input != nullptr ? input->shape() : Shape();
        const std::int64_t rank = (std::max)(result.size(), shape.size());
        const Shape other = Shape::filled(rank - shape.size(), 1) + shape;
        result = Shape::filled(rank - result.size(), 1) + result;
        if (!other.has_rank() || !result.has_rank()) {
            return {};
        }
        for (std::int64_t axis = 0; axis < rank; ++axis) {
            result.set(axis, algebra::broadcast(result[axis], other[axis]));
        }
    }
    return result;
}

/// An operator that broadcasts needs no `Expand` before it, nor an `Unsqueeze` that adds leading axes, if
/// its other inputs give it the same shape.
inline Rewritten drop_needless_broadcast(Node& node) {
    const bool broadcasts = is_one_of(node, {"Add", "Sub", "Mul", "Div", "Pow", "And", "Or", "Xor", "Equal",
                                             "Less", "Greater", "LessOrEqual", "GreaterOrEqual", "Where"});
    for (std::size_t i = 0; broadcasts && node.opset() >= 7 && i < node.inputs().size(); ++i) {
        Node* maker = producer_of(node, i);
        if (maker == nullptr || !is_one_of(*maker, {"Expand", "Unsqueeze", "Reshape"}) ||
            !is_simple(*maker, 2)) {
            continue;
        }
        Value& source = *maker->input(0);
        const Shape before = source.shape();
        const Shape after = maker->output()->shape();
        const bool only_broadcasts =
            maker->is("Expand") ||
            (after.has_rank() && Shape::filled(after.size() - before.size(), 1) + before == after);
        const Shape result = node.output()->shape();
        if (only_broadcasts && result.has_rank() && can_gain_readers(source) &&
            broadcast_with(node, i, source) == result) {
            std::vector<Value*> inputs = node.inputs();
            inputs[i] = &source;
            Patch patch(node);
            patch.replace_node(node, node.proto(), inputs);
            return patch.remove(*maker);
        }
    }
    return std::nullopt;
}

inline Rewritten drop_empty_parts(Node& concat) {
    const std::optional<std::int64_t> axis = integer_of(concat, "axis");
    std::vector<Value*> inputs = concat.inputs();
    std::erase_if(inputs,
                  [&](const Value* input) { return axis && input != nullptr && input->shape()[*axis] == 0; });
    if (inputs.empty() || inputs.size() == concat.inputs().size()) {
        return std::nullopt;
    }
    Patch patch(concat);
    patch.replace_node(concat, concat.proto(), inputs);
    return patch;
}

inline Rewritten drop_negation(Node& where) {
    Node* negation = sole_producer(where, 0);
    if (negation == nullptr || !negation->is("Not") || !is_simple(*negation, 1)) {
        return std::nullopt;
    }
    Patch patch(where);
    patch.replace_node(where, where.proto(), {negation->input(0), where.input(2), where.input(1)});
    return patch.remove(*negation);
}

inline Rewritten remove_idle_input(Session& /*session*/, Node& node) {
    if (!is_simple(node, node.inputs().size()) || !node.failure().empty()) {
        return std::nullopt;
    }
    if (node.is("Concat")) {
        return drop_empty_parts(node);
    }
    Rewritten patch = node.is("Where") ? drop_negation(node) : std::nullopt;
    return patch ? patch : drop_needless_broadcast(node);
}

inline Rewritten resolve_cast_like(Session& /*session*/, Node& node) {
    const bool is_whole = is_simple(node, 2) && node.input(1) != nullptr;
    const TensorProto::DataType type = is_whole ? node.input(1)->element_type() : TensorProto::UNDEFINED;
    if (type == TensorProto::UNDEFINED) {
        return std::nullopt;
    }
    NodeProto cast = node.proto();
    cast.op_type = "Cast";
    set_attribute(cast, make_attribute("to", type));
    Patch patch(node);
    patch.replace_node(node, std::move(cast), {node.input(0)});
    return patch;
}

}  // namespace onnxio::detail::simplifying
