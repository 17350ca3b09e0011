#pragma once

#include <vector>

#include "onnxio/graph/finding.hpp"
#include "onnxio/passes/check.hpp"
#include "onnxio/passes/detail/check/model.hpp"

namespace onnxio {

ONNXIO_API std::vector<Finding>(check)(const ModelProto& model) {
    detail::CheckReport report(model.ir_version);
    detail::ModelChecker(model, report).run();
    return report.take_findings();
}

}  // namespace onnxio
