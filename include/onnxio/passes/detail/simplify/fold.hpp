#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/passes/detail/simplify/editor.hpp"
#include "onnxio/shapes/detail/arrays.hpp"
#include "onnxio/shapes/detail/one_node.hpp"

// The passes that turn nodes into initializers.
namespace onnxio::detail::simplifying {

inline bool can_fold(const Editor& editor, const Node& node) {
    return std::all_of(node.outputs.begin(), node.outputs.end(), [&](const Value* output) {
        return output != nullptr && editor.can_become_constant(*output);
    });
}

/// Replaces a node by one result for each output, if the allowance has room for them.
inline bool fold(Editor& editor, Node& node, const std::vector<Array>& results) {
    const std::uint64_t freed = bytes_freed_by(node);
    std::uint64_t added = 0;
    for (const Array& result : results) {
        added += result.data.size();
    }
    if (results.empty() || !editor.allowance().fits(added, freed)) {
        return false;
    }
    editor.allowance().grow(added, freed);
    for (std::size_t i = 0; i < results.size(); ++i) {
        editor.make_constant(*node.outputs[i], to_tensor(results[i]));
    }
    editor.remove(node);
    return true;
}

/// A sparse `Constant` stays: it gives a dense tensor, which may be far larger.
inline bool lift_constant(Editor& editor, Node& node) {
    if (!node.is("Constant") || node.outputs.size() != 1 || node.proto->attribute.size() != 1 ||
        attribute_type(node.proto->attribute[0]) == AttributeProto::SPARSE_TENSOR ||
        !can_fold(editor, node)) {
        return false;
    }
    std::optional<TensorProto> tensor = constant_value(*node.proto);
    if (!tensor) {
        return false;
    }
    editor.make_constant(*node.outputs[0], std::move(*tensor));
    editor.remove(node);
    return true;
}

/// The node's inputs as arrays, if all are constant.
inline std::optional<std::vector<const Array*>> constant_inputs(const Node& node) {
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        if (node.input(i) != nullptr && !node.input(i)->is_constant) {
            return std::nullopt;
        }
    }
    std::vector<const Array*> arrays(node.inputs.size());
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        arrays[i] = array_of(node.input(i));
        if (arrays[i] == nullptr && node.input(i) != nullptr) {
            return std::nullopt;
        }
    }
    return arrays;
}

inline bool fold_constant(Editor& editor, Node& node) {
    const Value* first = node.input(0);
    if (first == nullptr || !first->is_constant || !inference::can_evaluate(node.proto->op_type) ||
        !can_fold(editor, node)) {
        return false;
    }
    std::optional<std::vector<const Array*>> inputs = constant_inputs(node);
    if (!inputs) {
        return false;
    }
    const eval::Filler filler(editor.allowance(), bytes_freed_by(node));
    return fold(editor, node, inference::evaluate(editor.view(node), std::move(*inputs), filler));
}

/// Folds a node to the elements that inference has found for its one output, if they are all numbers.
inline bool fold_inferred(Editor& editor, Node& node, const std::vector<shapes::Value>& outputs) {
    const std::optional<Array> result = outputs.size() == 1 ? inference::array_of(outputs[0]) : std::nullopt;
    return result && can_fold(editor, node) && fold(editor, node, {*result});
}

/// The outputs of a `Shape` or `Size` node, with the sizes that are known. Any other node has none.
inline std::vector<shapes::Value> measure(const Editor& editor, const Node& node) {
    const bool measures = (node.is("Shape") || node.is("Size")) && node.inputs.size() == 1;
    const auto extents = measures ? extents_of(node.input(0)) : std::nullopt;
    if (!extents || node.outputs.size() != 1 || node.proto->attribute.size() > 2) {
        return {};
    }
    std::vector<shapes::Dim> dims;
    for (const Extent& extent : *extents) {
        dims.push_back(extent.size >= 0 ? extent.size : shapes::Dim());
    }
    const shapes::Value input{shapes::Type::tensor({}, shapes::Shape(std::move(dims)))};
    return inference::infer_node(editor.view(node), {&input});
}

inline bool fold_shape(Editor& editor, Node& node) {
    const std::vector<shapes::Value> outputs = measure(editor, node);
    if (outputs.empty()) {
        return false;
    }
    const std::vector<Extent> extents = *extents_of(node.input(0));
    const bool is_fixed =
        std::all_of(extents.begin(), extents.end(), [](const Extent& extent) { return extent.size >= 0; });
    return is_fixed && fold_inferred(editor, node, outputs);
}

/// Folds a `Shape` with bounds, or a `Gather` or `Slice` of one, that takes only sizes which are known.
inline bool fold_partial_shape(Editor& editor, Node& node) {
    if (!node.is("Gather") && !node.is("Slice")) {
        return fold_inferred(editor, node, measure(editor, node));
    }
    const Node* source = node.input(0) != nullptr ? node.input(0)->producer : nullptr;
    if (source == nullptr || !source->is("Shape")) {
        return false;
    }
    std::vector<shapes::Value> values = measure(editor, *source);
    values.resize(node.inputs.size());
    std::vector<const shapes::Value*> inputs;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (node.input(i) != nullptr && node.input(i)->is_constant) {
            values[i] = inference::value_of(*node.input(i)->tensor);
        }
        inputs.push_back(node.input(i) != nullptr ? &values[i] : nullptr);
    }
    return fold_inferred(editor, node, inference::infer_node(editor.view(node), std::move(inputs)));
}

}  // namespace onnxio::detail::simplifying
