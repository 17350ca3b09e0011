#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/shapes/detail/declarations.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// Sequences and optionals. A sequence knows its length, and what holds for all its items.
namespace onnxio::detail::inference {

inline const Type& sequence_input(const Context& node, std::size_t index = 0) {
    const Type& type = node.input(index).type;
    return type.kind == Type::Kind::sequence ? type : empty_value<Type>();
}

/// An empty sequence has the element type of its items to come, but no claim to their shape.
inline Type item_of(const Type& sequence) {
    const Type& item = sequence.item();
    return sequence.shape[0] == 0 && item.kind == Type::Kind::tensor ? Type::tensor(item.element) : item;
}

inline void sequence_empty(Context& node) {
    node.set_output(0, Type::sequence(Type::tensor(signature_type(node, 0).element), 0));
}

inline void sequence_construct(Context& node) {
    Type item = node.input(0).type;
    for (std::size_t i = 1; i < node.input_count(); ++i) {
        item = join(item, node.input(i).type);
    }
    node.set_output(0, Type::sequence(item, node.input_count()));
}

inline void sequence_insert(Context& node) {
    const Type& sequence = sequence_input(node);
    const Type joined = join(sequence, Type::sequence(node.input(1).type));
    node.set_output(0, Type::sequence(joined.item(), sequence.shape[0] + 1));
}

inline void sequence_erase(Context& node) {
    const Type& sequence = sequence_input(node);
    node.set_output(0, Type::sequence(item_of(sequence), maximum(sequence.shape[0] - 1, 0)));
}

inline void sequence_at(Context& node) {
    node.set_output(0, item_of(sequence_input(node)));
}

inline void sequence_length(Context& node) {
    node.set_value(0, {Type::tensor(TensorProto::INT64, Shape::scalar()), {sequence_input(node).shape[0]}});
}

inline void split_to_sequence(Context& node) {
    const Shape& input = node.shape(0);
    const std::int64_t axis = node.axis(node.int_attribute("axis"), input);
    Dim size;
    Dim length;
    if (!node.has_input(1)) {
        size = 1;
        length = input[axis];
    } else if (node.shape(1).rank() == 0) {
        const Dim chunk = positive(node, "split", node.scalar(1));
        length = divide_up(input[axis], chunk);
        if (length == 1) {
            size = input[axis];
        } else if (length * chunk - input[axis] == 0) {
            size = chunk;
        }
    } else if (node.shape(1).rank() == 1) {
        const List sizes(node, 1);
        length = node.shape(1)[0];
        size = sizes[0];
        for (std::size_t i = 1; size.is_known() && sizes.length() != i; ++i) {
            size = sizes[i] == size ? size : Dim();
        }
    }
    Shape shape = input.with(axis, size);
    if (node.int_attribute("keepdims") == 0 && node.shape(1).rank() != 1) {
        // The specification ignores `keepdims` where one size is given, and ONNX Runtime does not.
        shape = node.has_input(1) ? Shape() : input.without(axis);
    }
    node.set_output(0, Type::sequence(Type::tensor(node.type(0), shape), length));
}

inline void concat_from_sequence(Context& node) {
    const Type item = item_of(sequence_input(node));
    const Dim length = sequence_input(node).shape[0];
    const bool stacks = node.int_attribute("new_axis") != 0;
    const std::int64_t axis =
        node.axis(node.int_attribute("axis"), stacks ? item.shape + Shape{1} : item.shape);
    node.set_output(
        0, item.element,
        stacks ? item.shape.inserted(axis, length) : item.shape.with(axis, item.shape[axis] * length));
}

inline void sequence_map(Context& node) {
    std::vector<Value> inputs;
    for (std::size_t i = 0; i < node.input_count(); ++i) {
        const Value& input = node.input(i);
        inputs.push_back(input.type.kind == Type::Kind::sequence ? Value{item_of(input.type)}
                                                                 : passed_on(input));
    }
    const std::vector<Value> outputs = node.infer_graph("body", inputs);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        node.set_output(i, Type::sequence(outputs[i].type, sequence_input(node).shape[0]));
    }
}

inline void make_optional(Context& node) {
    const AttributeProto& stated = node.attribute("type", AttributeProto::TYPE_PROTO);
    node.set_output(0, Type::optional(node.has_input(0) ? node.input(0).type : declared_type(*stated.tp)));
}

inline void optional_element(Context& node) {
    const Type& type = node.input(0).type;
    node.set_output(0, type.kind == Type::Kind::optional ? type.item() : type);
}

inline void optional_has_element(Context& node) {
    const Dim answer = node.has_input(0) ? Dim() : 0;
    node.set_value(0, {Type::tensor(TensorProto::BOOL, Shape::scalar()), {answer}});
}

inline constexpr BuiltIn container_rules[] = {
    {"SequenceEmpty", sequence_empty},
    {"SequenceConstruct", sequence_construct},
    {"SequenceInsert", sequence_insert},
    {"SequenceErase", sequence_erase},
    {"SequenceAt", sequence_at},
    {"SequenceLength", sequence_length},
    {"SplitToSequence", split_to_sequence},
    {"ConcatFromSequence", concat_from_sequence},
    {"SequenceMap", sequence_map},
    {"Optional", make_optional},
    {"OptionalGetElement", optional_element},
    {"OptionalHasElement", optional_has_element},
};

}  // namespace onnxio::detail::inference
