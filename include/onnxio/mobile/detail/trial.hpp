#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/graph/dimensions.hpp"
#include "onnxio/mobile/detail/outline.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"

// Some shapes stay dynamic whatever the inputs' sizes are, such as that of `NonZero`. A trial finds them.
namespace onnxio::detail::partitioning {

/// Gives each input's free first axis the size 1, and its other free axes `size`.
inline bool fix_inputs(ModelProto& model, std::int64_t size) {
    for (std::size_t i = 0; i < model.graph->input.size(); ++i) {
        const ValueInfoProto input = model.graph->input[i];
        std::vector<std::int64_t> dims;
        for (const TensorShapeProto::Dimension& dim : input.type->tensor_type().shape->dim) {
            const std::int64_t free_size = dims.empty() ? 1 : size;
            dims.push_back(dim.dim_value() > 0 ? dim.dim_value() : free_size);
        }
        if (!dims.empty() && !is_fixed(*input.type) && !try_fix_input_shape(model, input.name, dims)) {
            return false;
        }
    }
    return true;
}

/// The same nodes with fixed inputs, or nothing if they cannot run at any of a few usual sizes.
inline std::optional<Outline> outline_with_fixed_inputs(const ModelProto& model) {
    for (const std::int64_t size : {256, 224, 32, 1}) {
        ModelProto trial = model;
        if (fix_inputs(trial, size) && !has_errors(inference::annotate_fully(trial))) {
            return OutlineMaker().make(*trial.graph);
        }
    }
    return std::nullopt;
}

}  // namespace onnxio::detail::partitioning
