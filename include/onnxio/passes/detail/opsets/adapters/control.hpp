#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/opsets/adapters/axes.hpp"
#include "onnxio/shapes/detail/lattice.hpp"

// Control flow, sequences and optionals.
namespace onnxio::detail::opsets {

/// Gives the nodes in a new node's subgraphs their opset, and adds them to those that must be converted.
inline void enlist_inner_nodes(Step& step, const ir::Node& owner, std::int64_t opset) {
    for (const ir::Block* block : owner.blocks()) {
        for (ir::Node* node : block->nodes()) {
            if (node->is_standard()) {
                step.graph.edit(*node, opset);
                step.added.push_back(node);
            }
            enlist_inner_nodes(step, *node, opset);
        }
    }
}

/// A graph that does for one item of the batch what the node does for all.
inline GraphProto scan_of_one_item(Step& step) {
    NodeProto scan{.op_type = "Scan", .attribute = step.node.proto().attribute};
    if (AttributeProto* directions = find_attribute(scan, "directions")) {
        directions->name = "scan_input_directions";
    }
    GraphProto graph{.name = step.name_for("batch")};
    for (std::size_t i = 1; i < step.inputs.size(); ++i) {
        graph.input.push_back(
            {.name = scan.input.emplace_back(step.graph.unique_name(step.name_for("item")))});
    }
    for (std::size_t i = 0; i < step.node.outputs().size(); ++i) {
        graph.output.push_back(
            {.name = scan.output.emplace_back(step.graph.unique_name(step.name_for("result")))});
    }
    graph.node.push_back(std::move(scan));
    return graph;
}

/// Version 8 has a batch axis, which an outer `Scan` goes along.
inline void scan_each_item(Step& step) {
    if (!step.require(step.input(0) == nullptr, "its input 'sequence_lens' ends with opset 8")) {
        return;
    }
    const std::vector<ir::Value*> items(step.inputs.begin() + 1, step.inputs.end());
    NodeProto outer{.op_type = "Scan",
                    .attribute = {make_attribute("num_scan_inputs", std::ssize(items)),
                                  make_attribute("body", scan_of_one_item(step))}};
    ir::Patch patch(step.node);
    patch.set_opset(step.to.since);
    ir::Node& scan = patch.replace_node(step.node, std::move(outer), items);
    step.is_replaced = step.require(step.graph.commit(std::move(patch)), "it cannot be replaced");
    if (step.is_replaced) {
        ir::Node& inner = *scan.blocks().front()->nodes().front();
        step.graph.edit(inner, step.to.since);
        step.added = {&scan, &inner};
        enlist_inner_nodes(step, inner, step.from.since);
    }
}

inline void scan_with_batch(Step& step) {
    step.refuse("a Scan without a batch axis needs opset 9");
}

inline void scan_before_11(Step& step) {
    step.require(
        !has_negative(step.integers("scan_input_axes")) && !has_negative(step.integers("scan_output_axes")),
        "its negative axes need opset 11");
}

inline void if_with_one_shape(Step& step) {
    const ir::Block* then = step.node.subgraph("then_branch");
    const ir::Block* otherwise = step.node.subgraph("else_branch");
    if (!step.require(then != nullptr && otherwise != nullptr, "it lacks a branch")) {
        return;
    }
    for (std::size_t i = 0; i < (std::min)(then->outputs().size(), otherwise->outputs().size()); ++i) {
        const Shape shape = then->outputs()[i]->shape();
        step.require(inference::meet(shape, otherwise->outputs()[i]->shape()).has_value(),
                     "branches that give different shapes need opset 11");
    }
}

inline bool is_given_plainly(const Step& step) {
    using Kind = shapes::Type::Kind;
    const Kind kind = step.input(0) != nullptr ? step.input(0)->info().type.kind : Kind::unknown;
    return kind == Kind::tensor || kind == Kind::sequence;
}

inline void has_plain_element(Step& step) {
    if (step.input(0) == nullptr || is_given_plainly(step)) {
        Body(step, "")
            .with("has", std::int64_t{is_given_plainly(step) ? 1 : 0})
            .add("Y = Cast <to = 9> (has)")
            .replace("Y");
    }
}

inline void get_plain_element(Step& step) {
    if (is_given_plainly(step)) {
        Body(step, "X").add("Y = Identity (X)").replace("Y");
    }
}

/// An `Identity` that takes only tensors. The name of an output needs some node to make it.
inline void pass_on_sequence(Step& step) {
    if (step.input(0)->info().type.kind != shapes::Type::Kind::sequence || step.node.output() == nullptr) {
        return;
    }
    Body(step, "X")
        .with("type", step.input(0)->info().type.item().element)
        .add_if(step.node.output()->is_pinned(), R"(
            Spare = Cast <to = @type> ("0")
            X = SequenceInsert (X, Spare)
            X = SequenceErase (X)
        )")
        .replace("X");
}

inline constexpr Adapter control_adapters[] = {
    {"Scan", 9, scan_each_item, scan_with_batch},
    {"If", 11, nullptr, if_with_one_shape},
    {"Scan", 11, nullptr, scan_before_11},
    {"Identity", 14, nullptr, pass_on_sequence},
    {"OptionalGetElement", 18, nullptr, get_plain_element},
    {"OptionalHasElement", 18, nullptr, has_plain_element},
};

}  // namespace onnxio::detail::opsets
