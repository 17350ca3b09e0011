#pragma once

#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/shapes/context.hpp"

namespace onnxio {

struct InferOptions {
    /// Rules for further operators. They outrank the built-in rules and the model's functions.
    std::vector<shapes::Rule> rules{};
    /// An added operator without a rule gets the types that its signature gives.
    ops::Catalogue catalogue{};
};

/// Adds the type and shape of every value that can be told to the outputs and `value_info` of the graph
/// and its subgraphs. A declaration is only ever refined. One that the graph contradicts is an error
/// among the findings, as is a node that cannot run; an operator without a rule is a warning.
ONNXIO_API std::vector<Finding> infer_shapes(ModelProto& model, const InferOptions& options = {});

}  // namespace onnxio
