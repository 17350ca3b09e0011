#include <vector>

#include "fuzz.hpp"
#include "onnxio/graph.hpp"
#include "onnxio/passes/detail/check/model.hpp"
#include "onnxio/tensor/sparse.hpp"

namespace fuzz {
namespace {

/// Filling the default 64 MiB would take most of the fuzzer's time.
constexpr Limits small_limits{.base_bytes = 1U << 16U};

/// Signatures are left aside, since the types that a pass adds can bring a misfit to light.
std::string first_error(const ModelProto& model) {
    std::vector<Finding> misfits;
    detail::CheckReport report(model.ir_version, &misfits);
    detail::ModelChecker(model, {}, report).run();
    for (const Finding& finding : report.take_findings()) {
        if (finding.severity == Severity::error) {
            return to_string(finding);
        }
    }
    return {};
}

void expand(ModelProto model) {
    for (const SparseTensorProto& sparse : model.graph->sparse_initializer) {
        static_cast<void>(try_to_dense(sparse, small_limits));
    }
    static_cast<void>(try_inline_functions(model, {.limits = small_limits}));
}

}  // namespace

ModelProto run_passes(ModelProto model) {
    const bool was_valid = first_error(model).empty();
    expand(model);
    infer_shapes(model);
    simplify(model, {.passes = all_passes(), .max_growth = small_limits.base_bytes});
    if (was_valid) {
        const std::string error = first_error(model);
        require(error.empty(), "a valid model stays valid", error);
    }
    return model;
}

std::string first_difference(const ModelProto& a, const ModelProto& b) {
    const std::vector<Difference> differences = diff(a, b);
    return differences.empty() ? "" : to_string(differences.front());
}

}  // namespace fuzz
