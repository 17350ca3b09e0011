#pragma once

#include <vector>

#include "onnxio/graph/finding.hpp"
#include "onnxio/passes/check.hpp"
#include "onnxio/passes/detail/check/model.hpp"

namespace onnxio {

ONNXIO_API std::vector<Finding> check_with(const ModelProto& model, const CheckOptions& options) {
    detail::CheckReport report(model.ir_version);
    detail::ModelChecker(model, options.catalogue, report).run();
    return report.take_findings();
}

ONNXIO_API std::vector<Finding>(check)(const ModelProto& model) {
    return check_with(model, {});
}

}  // namespace onnxio
