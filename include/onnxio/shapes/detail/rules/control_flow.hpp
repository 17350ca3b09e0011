#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/declarations.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// If, Loop and Scan.
namespace onnxio::detail::inference {

inline const Value& entry(const std::vector<Value>& values, std::size_t index) {
    return index < values.size() ? values[index] : empty_value<Value>();
}

inline void branch(Context& node) {
    const Dim condition = node.scalar(0);
    const std::vector<Value> then = node.infer_graph("then_branch", {}, condition != 0);
    const std::vector<Value> otherwise = node.infer_graph("else_branch", {}, condition != 1);
    for (std::size_t i = 0; i < node.output_count(); ++i) {
        if (condition == 0 || condition == 1) {
            node.set_value(i, entry(condition == 1 ? then : otherwise, i));
        } else {
            node.set_value(i, join(entry(then, i), entry(otherwise, i)));
        }
    }
}

/// Where a body takes and yields the values that it carries from one iteration to the next.
struct Carried {
    std::size_t first_input = 0;
    std::size_t first_output = 0;
    std::size_t count = 0;
};

/// Infers a body, and widens the carried `inputs` until they hold for every iteration. Returns the outputs.
inline std::vector<Value> iterate(Context& node, std::vector<Value>& inputs, const Carried& carried,
                                  bool reachable) {
    constexpr int most_passes = 4;
    for (int pass = 1;; ++pass) {
        std::vector<Value> outputs = node.infer_graph("body", inputs, reachable);
        bool is_stable = true;
        for (std::size_t i = 0; i < carried.count; ++i) {
            Type& type = inputs[carried.first_input + i].type;
            const Type& next = entry(outputs, carried.first_output + i).type;
            // An optional may come back as what it holds.
            const bool is_unwrapped = type.kind == Type::Kind::optional && next.kind != type.kind;
            const Type returned = is_unwrapped ? Type::optional(next) : next;
            Type widened = join(type, pass < most_passes ? returned : Type());
            is_stable = is_stable && widened == type;
            type = std::move(widened);
        }
        if (is_stable) {
            return outputs;
        }
    }
}

/// The rank that the body declares for the counter or the condition.
inline Dim declared_rank(Context& node, std::size_t index) {
    const std::vector<ValueInfoProto>& inputs = node.attribute("body", AttributeProto::GRAPH).g->input;
    return index < inputs.size() ? declared_type(*inputs[index].type).shape.rank() : Dim();
}

/// The counter or the condition is a scalar or a list of one.
inline Type loop_variable(TensorProto::DataType type, const Dim& rank) {
    return Type::tensor(type, rank == 0 || rank == 1 ? Shape::filled(rank, 1) : Shape());
}

inline void loop(Context& node) {
    const Carried carried{2, 1, (std::max)(node.input_count(), std::size_t{2}) - 2};
    // Unless the body declares the condition's rank, it is that of the node's input, and then of its own
    // output.
    const Dim declared = declared_rank(node, 1);
    const Dim rank = declared.is_known() ? declared : node.has_input(1) ? node.shape(1).rank() : 0;
    std::vector<Value> inputs = {{loop_variable(TensorProto::INT64, declared_rank(node, 0) == 1 ? 1 : 0)},
                                 {loop_variable(TensorProto::BOOL, rank), {Dim(1)}}};
    for (std::size_t i = 0; i < carried.count; ++i) {
        inputs.push_back({node.input(2 + i).type});
    }
    const Dim limit = maximum(node.scalar(0), 0);
    const Dim starts = node.has_input(1) ? node.scalar(1) : 1;
    const bool is_reachable = limit != 0 && starts != 0;
    std::vector<Value> outputs = iterate(node, inputs, carried, is_reachable);
    if (!declared.is_known() && rank.is_known() && entry(outputs, 0).type.shape.rank() != rank) {
        inputs[1] = {Type::tensor(TensorProto::BOOL)};
        outputs = iterate(node, inputs, carried, is_reachable);
    }
    const bool never_breaks = starts == 1 && entry(outputs, 0).elements == std::vector<Element>{Dim(1)};
    const bool surely_runs = starts == 1 && (!node.has_input(0) || limit.number() > 0);
    for (std::size_t i = 0; i < node.output_count(); ++i) {
        const Type& last = entry(outputs, 1 + i).type;
        if (i >= carried.count) {
            node.set_output(i, last.element, last.shape.inserted(0, never_breaks ? limit : Dim()));
            continue;
        }
        const Type& any = inputs[2 + i].type;
        if (last.kind != any.kind && last.kind != Type::Kind::unknown) {
            node.set_output(i, any.kind == Type::Kind::optional ? join(any.item(), last) : Type());
        } else {
            node.set_output(i, surely_runs ? meet(last, any).value_or(any) : any);
        }
    }
}

inline void scan(Context& node) {
    // In opset 8 the first input is the lengths, and every other has a batch axis that the body does not see.
    const bool is_batched = node.opset() < 9;
    const std::size_t first = is_batched ? 1 : 0;
    const std::int64_t scanned = node.int_attribute("num_scan_inputs");
    if (scanned < 1 || std::cmp_less(node.input_count(), static_cast<std::uint64_t>(scanned) + first)) {
        return node.fail(
            concat("num_scan_inputs is ", scanned, " for ", counted(node.input_count(), "input")));
    }
    const std::size_t states = node.input_count() - first - static_cast<std::size_t>(scanned);
    const auto axis_in = [](const Integers& axes, std::size_t i) { return i < axes.size() ? axes[i] : 0; };
    const Integers& input_axes = node.ints_attribute("scan_input_axes");
    const Integers& output_axes = node.ints_attribute("scan_output_axes");
    Dim batch;
    Dim length;
    std::vector<Value> inputs;
    for (std::size_t i = 0; i + first < node.input_count(); ++i) {
        Shape shape = node.shape(i + first);
        if (is_batched) {
            batch = node.same(batch, shape[0]);
            shape = shape.without(0);
        }
        if (i >= states) {
            const std::int64_t axis = node.axis(axis_in(input_axes, i - states), shape);
            length = node.same(length, shape[axis]);
            shape = shape.without(axis);
        }
        inputs.push_back({Type::tensor(node.type(i + first), shape)});
    }
    // Unlike those of a Loop, the states must keep their shapes.
    const std::vector<Value> outputs = node.infer_graph("body", inputs);
    for (std::size_t i = 0; i < node.output_count(); ++i) {
        Type type = entry(outputs, i).type;
        if (i < states) {
            type = meet(inputs[i].type, type).value_or(Type());
        } else {
            const std::int64_t axis = node.axis(axis_in(output_axes, i - states), type.shape + Shape{length});
            type.shape = type.shape.inserted(axis, length);
        }
        node.set_output(i, type.element, is_batched ? type.shape.inserted(0, batch) : type.shape);
    }
}

inline constexpr BuiltIn control_flow_rules[] = {
    {"If", branch},
    {"Loop", loop},
    {"Scan", scan},
};

}  // namespace onnxio::detail::inference
