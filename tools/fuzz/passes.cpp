#include <cstdint>
#include <utility>
#include <vector>

#include "fuzz.hpp"
#include "onnxio/cost.hpp"
#include "onnxio/edit.hpp"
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

void pass_through_the_editable_graph(const ModelProto& model) {
    ir::Graph graph(model);
    for (const ir::Node* node : graph.nodes()) {
        static_cast<void>(node->failure());
    }
    require(graph.finish() == model, "a model that is not edited comes back as it was");
}

/// Cuts the model after its middle node, and joins the first part to the whole.
Result<void> cut_and_merge(ModelProto& model) {
    const std::vector<NodeProto>& nodes = model.graph->node;
    const std::vector<String> outputs =
        nodes.empty() ? std::vector<String>() : nodes[nodes.size() / 2].output;
    Result<ModelProto> result = try_extract_part(model, {.outputs = outputs});
    result = result ? try_merge_models(*std::move(result), model) : result;
    if (!result) {
        return result.error();
    }
    model = *std::move(result);
    return {};
}

/// One of the passes that may refuse, which `choice` picks.
Result<void> transform(ModelProto& model, std::size_t choice) {
    const auto version = static_cast<std::int64_t>(choice / 5);
    switch (choice % 5) {
        case 0:
            return try_convert_opset(model, 7 + version % 19, {.limits = small_limits});
        case 1:
            return try_convert_ir_version(model, 3 + version % 10, {.limits = small_limits});
        case 2:
            return try_set_batch(model, "batch");
        case 3:
            return cut_and_merge(model);
        default:
            const Result<Float16Report> report = try_convert_to_float16(model);
            return report ? Result<void>() : report.error();
    }
}

void try_transforming(const ModelProto& model, bool is_valid) {
    ModelProto result = model;
    if (const Result<void> done = transform(result, print(model).value_or("").size()); !done) {
        require_one_line(done.error());
        require(result == model, "a refusal leaves the model as it was");
    } else if (is_valid) {
        const std::string error = first_error(result);
        require(error.empty(), "a valid model stays valid when it is converted or edited", error);
    }
}

}  // namespace

ModelProto run_passes(ModelProto model) {
    const bool was_valid = first_error(model).empty();
    expand(model);
    pass_through_the_editable_graph(model);
    try_transforming(model, was_valid);
    static_cast<void>(cost_of(model));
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
