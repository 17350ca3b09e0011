#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/core/version.hpp"
#include "onnxio/passes/builder.hpp"
#include "onnxio/passes/detail/check/model.hpp"
#include "onnxio/passes/detail/releases.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"

namespace onnxio::detail {

inline std::int64_t oldest_ir_version(const ModelProto& model) {
    std::int64_t version = 3;
    for (const OperatorSetIdProto& opset : model.opset_import) {
        version = (std::max)(version, detail::ir_version_for(opset.domain, opset.version));
    }
    // Before version 4, every initializer had to be an input too.
    for_each_graph(model, [&](const GraphProto& graph) {
        version = (std::max)(version, std::int64_t{graph.initializer.empty() ? 3 : 4});
    });
    return version;
}

/// An output without a type mostly follows from another error, which is then the one to report.
inline const Finding* first_cause(const std::vector<Finding>& findings) {
    const Finding* cause = nullptr;
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::error &&
            (cause == nullptr || cause->path.starts_with("graph.output"))) {
            cause = &finding;
        }
    }
    return cause;
}

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API GraphProto Builder::graph() const {
    GraphProto result = graph_;
    const auto rename = [&](std::vector<String>& names) {
        for (String& name : names) {
            const String* final_name = final_names_.find(name);
            name = final_name != nullptr && final_name->has_value() ? *final_name : name;
        }
    };
    for_each_node(result, [&](NodeProto& node) {
        rename(node.input);
        rename(node.output);
    });
    return result;
}

ONNXIO_API Result<ModelProto> Builder::try_build() const {
    if (shared_->mistake) {
        return *shared_->mistake;
    }
    ModelProto model{.producer_name = "onnxio",
                     .producer_version = ONNXIO_VERSION,
                     .graph = graph(),
                     .opset_import = shared_->imports};
    model.ir_version = detail::oldest_ir_version(model);
    const BuilderOptions& options = shared_->options;
    const std::vector<Finding> conflicts =
        detail::inference::annotate_fully(model, {.catalogue = options.catalogue});
    for_each_graph(model, [](GraphProto& inferred) { inferred.value_info.clear(); });
    std::vector<Finding> misfits;
    detail::CheckReport report(model.ir_version, &misfits);
    detail::ModelChecker(model, options.catalogue, report).run();
    model.ir_version = report.needed_ir_version();

    for (const Finding& misfit : misfits) {
        const Error error(ErrorKind::invalid_model, misfit.message, {.path = misfit.path});
        if (options.strict) {
            return error;
        }
        options.log.warning(error.what());
    }
    std::vector<Finding> findings = report.take_findings();
    findings.insert(findings.end(), conflicts.begin(), conflicts.end());
    if (const Finding* cause = detail::first_cause(findings)) {
        return Error(ErrorKind::invalid_model, cause->message, {.path = cause->path});
    }
    return model;
}

}  // namespace onnxio
