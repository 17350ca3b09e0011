#pragma once

#include <vector>

#include "onnxio/graph/finding.hpp"
#include "onnxio/passes/detail/check/model.hpp"

namespace onnxio {

/// Everything that is wrong with the model's structure. It knows no operator's signature, and so does
/// not check a node's type, or the number and types of its inputs, outputs and attributes.
/// For external data that is not loaded yet, it opens the data files.
inline std::vector<Finding> check(const ModelProto& model) {
    detail::CheckReport report(model.ir_version);
    detail::ModelChecker(model, report).run();
    return report.take_findings();
}

}  // namespace onnxio
