#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/more_kernels.hpp"
#include "onnxio/passes/detail/simplify/weights.hpp"
#include "onnxio/shapes/detail/arrays.hpp"
#include "onnxio/shapes/detail/one_node.hpp"

// The passes that turn nodes into initializers.
namespace onnxio::detail::simplifying {

inline bool can_fold(const Node& node) {
    return std::all_of(node.outputs().begin(), node.outputs().end(),
                       [](const Value* output) { return output != nullptr && can_become_constant(*output); });
}

inline void replace_by_constant(Patch& patch, Value& value, TensorProto tensor) {
    tensor.name = value.name();
    patch.replace(value, patch.add_constant(std::move(tensor)));
}

/// Replaces a node by one result for each output, if the allowance has room for them.
inline Rewritten fold(Session& session, Node& node, const std::vector<Array>& results) {
    if (results.empty()) {
        return std::nullopt;
    }
    const std::uint64_t freed = bytes_freed_by(session, node);
    std::uint64_t added = 0;
    for (const Array& result : results) {
        added += size_in_bytes(result);
    }
    if (!session.allowance.fits(added, freed)) {
        return std::nullopt;
    }
    session.allowance.grow(added, freed);
    Patch patch(node);
    for (std::size_t i = 0; i < results.size(); ++i) {
        replace_by_constant(patch, *node.output(i), derived_from(node.inputs(), results[i]));
    }
    return patch;
}

inline Rewritten lift_constant(Session& /*session*/, Node& node) {
    const TensorProto* tensor = node.output() != nullptr ? node.output()->constant() : nullptr;
    if (tensor == nullptr || !can_fold(node)) {
        return std::nullopt;
    }
    Patch patch(node);
    replace_by_constant(patch, *node.output(), *tensor);
    return patch;
}

inline bool has_constant_inputs(const Node& node) {
    const auto is_constant = [](const Value* input) {
        return input == nullptr || input->constant() != nullptr;
    };
    return node.input(0) != nullptr && std::all_of(node.inputs().begin(), node.inputs().end(), is_constant);
}

/// Whether the node casts a float16 or quantized weight, as opposed to a few numbers, to a wider type.
inline bool widens_weight(const Node& node, const Array& source) {
    constexpr std::size_t few = 8;
    const bool is_weight = source.size() > (source.rank() < 2 ? few : 1) && source.type != TensorProto::BOOL;
    return (node.is("Cast") || node.is("CastLike")) && is_weight && source.width() <= 2 &&
           bit_width(node.output()->element_type()) > bit_width(source.type);
}

/// The node's results without their values, if those are not needed or `is_forced`; else none.
inline std::vector<Array> blank_results(const Session& session, const Node& node, bool is_forced) {
    std::vector<Array> results;
    for (const Value* output : node.outputs()) {
        std::optional<Array> blank = inference::blank_array(output->element_type(), output->shape());
        if (!blank || !(is_forced || may_stay_blank(session, *blank))) {
            return {};
        }
        results.push_back(std::move(*blank));
    }
    return results;
}

/// Folds a node whose inputs are all constant. `kernel` is null for one that inference has.
inline Rewritten fold_by(const eval::Kernel* kernel, Session& session, Node& node) {
    if (node.outputs().empty() || !can_fold(node)) {
        return std::nullopt;
    }
    std::vector<std::optional<Array>> arrays(node.inputs().size());
    std::vector<const Array*> inputs(arrays.size());
    bool reads_blank = false;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        arrays[i] = array_or_blank(session, node.input(i));
        if (!arrays[i] && node.input(i) != nullptr) {
            return std::nullopt;
        }
        inputs[i] = arrays[i] ? &*arrays[i] : nullptr;
        reads_blank = reads_blank || (arrays[i] && is_blank(*arrays[i]));
    }
    if (session.aim == Aim::saving && widens_weight(node, *inputs[0])) {
        return std::nullopt;
    }
    if (session.aim == Aim::counting) {
        if (const std::vector<Array> blanks = blank_results(session, node, reads_blank);
            reads_blank || !blanks.empty()) {
            return fold(session, node, blanks);
        }
    }
    const eval::Filler filler(session.allowance, bytes_freed_by(session, node));
    Rewritten patch =
        fold(session, node, inference::evaluate(node.view(), std::move(inputs), filler, kernel));
    if (!patch) {
        release_values(*node.input(0)->constant());
    }
    return patch;
}

inline Rewritten fold_constant(Session& session, Node& node) {
    const bool can_compute = has_constant_inputs(node) && inference::can_evaluate(node.op_type());
    return can_compute ? fold_by(nullptr, session, node) : std::nullopt;
}

inline Rewritten fold_more_constants(Session& session, Node& node) {
    const auto kernel = has_constant_inputs(node) ? eval::find_further_kernel(node.op_type()) : std::nullopt;
    return kernel ? fold_by(&*kernel, session, node) : std::nullopt;
}

/// Folds a node to the elements that inference has found for its outputs, if they are all numbers.
inline Rewritten fold_to_elements(Session& session, Node& node) {
    std::vector<Array> results;
    for (const Value* output : can_fold(node) ? node.outputs() : std::vector<Value*>()) {
        std::optional<Array> result = inference::array_of(output->info());
        if (!result) {
            return std::nullopt;
        }
        results.push_back(std::move(*result));
    }
    return fold(session, node, results);
}

inline Rewritten fold_shape(Session& session, Node& node) {
    if (!is_simple(node, 1)) {
        return std::nullopt;
    }
    const Shape& shape = node.input(0)->shape();
    const bool is_fixed =
        std::all_of(shape.begin(), shape.end(), [](const Dim& dim) { return dim.is_number(); });
    return is_fixed ? fold_to_elements(session, node) : std::nullopt;
}

/// Folds a `Shape` with bounds, or a `Gather` or `Slice` of one, that takes only sizes which are known.
inline Rewritten fold_partial_shape(Session& session, Node& node) {
    const Node* source = node.input(0) != nullptr ? node.input(0)->producer() : nullptr;
    const bool measures = node.is("Shape") || node.is("Size") || (source != nullptr && source->is("Shape"));
    return measures ? fold_to_elements(session, node) : std::nullopt;
}

/// Folds whatever else follows from the sizes. What has constant inputs alone is left to `fold_constant`.
/// A loop that passes its condition on keeps that `Identity`, by which importers know a counted loop.
inline Rewritten fold_inferred_value(Session& session, Node& node) {
    const bool follows = !node.is("Identity") && node.input(0) != nullptr && node.output() != nullptr &&
                         !node.output()->info().elements.empty() && !has_constant_inputs(node);
    return follows ? fold_to_elements(session, node) : std::nullopt;
}

}  // namespace onnxio::detail::simplifying
