#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/passes/detail/simplify/editor.hpp"
#include "onnxio/passes/detail/simplify/evaluate.hpp"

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

/// The node's inputs as arrays, if all from position `first` on are constant. The earlier ones are null.
inline std::optional<std::vector<const Array*>> constant_inputs(const Node& node, std::size_t first = 0) {
    for (std::size_t i = first; i < node.inputs.size(); ++i) {
        if (node.input(i) != nullptr && !node.input(i)->is_constant) {
            return std::nullopt;
        }
    }
    std::vector<const Array*> arrays(node.inputs.size());
    for (std::size_t i = first; i < node.inputs.size(); ++i) {
        arrays[i] = array_of(node.input(i));
        if (arrays[i] == nullptr && node.input(i) != nullptr) {
            return std::nullopt;
        }
    }
    return arrays;
}

inline bool fold_constant(Editor& editor, Node& node) {
    const Value* first = node.input(0);
    if (first == nullptr || !first->is_constant || !can_evaluate(node.proto->op_type) ||
        !can_fold(editor, node)) {
        return false;
    }
    std::optional<std::vector<const Array*>> inputs = constant_inputs(node);
    if (!inputs) {
        return false;
    }
    Call call(editor.view(node), std::move(*inputs), editor.allowance(), bytes_freed_by(node));
    return fold(editor, node, evaluate(call));
}

/// What a `Shape` or `Size` node gives, with -1 for each unknown size in a shape.
inline Outcome measure(Editor& editor, const Node& node) {
    const bool is_shape = node.is("Shape");
    if ((!is_shape && !node.is("Size")) || node.inputs.size() != 1 || node.outputs.size() != 1) {
        return std::nullopt;
    }
    const auto extents = extents_of(node.input(0));
    if (!extents) {
        return std::nullopt;
    }
    Dims dims;
    for (const Extent& extent : *extents) {
        dims.push_back(extent.size);
    }
    Call call(editor.view(node), {}, editor.allowance(), 0);
    const Outcome result = is_shape ? shape_of(call, dims) : size_of(call, dims);
    return call.is_spoiled() ? std::nullopt : result;
}

inline bool is_all_known(const Array& sizes) {
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (sizes[i].is_negative) {
            return false;
        }
    }
    return true;
}

inline bool fold_shape(Editor& editor, Node& node) {
    const Outcome result = measure(editor, node);
    if (!result || !can_fold(editor, node)) {
        return false;
    }
    const std::vector<Extent> extents = *extents_of(node.input(0));
    const bool is_fixed =
        std::all_of(extents.begin(), extents.end(), [](const Extent& extent) { return extent.size >= 0; });
    return is_fixed && fold(editor, node, {*result});
}

/// Folds a `Shape` with bounds, or a `Gather` or `Slice` of one, that takes only sizes which are known.
inline bool fold_partial_shape(Editor& editor, Node& node) {
    std::vector<Array> results;
    if (node.is("Gather") || node.is("Slice")) {
        const Node* source = node.input(0) != nullptr ? node.input(0)->producer : nullptr;
        const bool reads_shape =
            source != nullptr && source->is("Shape") && source->proto->attribute.size() <= 2;
        const Outcome shape = reads_shape ? measure(editor, *source) : std::nullopt;
        auto inputs = shape ? constant_inputs(node, 1) : std::nullopt;
        if (inputs) {
            inputs->front() = &*shape;
            Call call(editor.view(node), std::move(*inputs), editor.allowance(), 0);
            results = evaluate(call);
        }
    } else if (const Outcome shape = measure(editor, node)) {
        results.push_back(*shape);
    }
    return !results.empty() && is_all_known(results[0]) && can_fold(editor, node) &&
           fold(editor, node, results);
}

}  // namespace onnxio::detail::simplifying
