#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/passes/detail/simplify/fold.hpp"
#include "onnxio/passes/detail/simplify/fuse.hpp"
#include "onnxio/passes/detail/simplify/proven_types.hpp"
#include "onnxio/passes/detail/simplify/read_draft.hpp"
#include "onnxio/passes/detail/simplify/remove.hpp"
#include "onnxio/passes/detail/simplify/transposes.hpp"
#include "onnxio/passes/detail/simplify/write_draft.hpp"
#include "onnxio/passes/simplify.hpp"

namespace onnxio::detail::simplifying {

struct PassEntry {
    std::string_view name;
    std::size_t (*run)(Editor& editor);
};

/// Indexed by `Pass`, which is also the order in which they run.
inline constexpr PassEntry pass_entries[] = {
    {"lift_constants", on_each_node<lift_constant>},
    {"remove_identities", on_each_node<remove_identity>},
    {"remove_dropouts", on_each_node<remove_dropout>},
    {"remove_dead_nodes", remove_dead_nodes},
    {"fold_shapes", on_each_node<fold_shape>},
    {"fold_partial_shapes", on_each_node<fold_partial_shape>},
    {"fold_constants", on_each_node<fold_constant>},
    {"fuse_conv", on_each_node<fuse_conv>},
    {"fuse_gemm", on_each_node<fuse_gemm>},
    {"merge_transposes", on_each_node<merge_transposes>},
    {"remove_unused_initializers", remove_unused_initializers},
};

/// Each round can resolve a shape that was computed from the last round's, which only a contrived model
/// keeps up for this long.
inline constexpr std::size_t most_rounds = 64;

inline std::size_t count_nodes(const GraphProto& graph) {
    std::size_t count = 0;
    for_each_node(graph, [&](const NodeProto& /*node*/) { ++count; });
    return count;
}

inline std::uint64_t weight_bytes(const GraphProto& graph) {
    std::uint64_t bytes = 0;
    for_each_tensor(graph, [&](const TensorProto& tensor) {
        const Result<Payload> payload = locate_payload(tensor);
        bytes += payload ? payload->stored * (payload->is_raw ? 1 : payload->stride) : 0;
    });
    return bytes;
}

/// Runs each chosen pass once, and says whether the model changed.
inline Result<bool> run_round(ModelProto& model, const SimplifyOptions& options, Allowance& allowance,
                              SimplifyReport& report) {
    const ModelProto typed =
        has_use_for_types(*model.graph) ? with_proven_types(model, options.catalogue) : ModelProto();
    Draft draft;
    if (const Result<void> read =
            DraftReader(model, draft).read(typed.graph.has_value() ? &*typed.graph : nullptr);
        !read) {
        return read.error();
    }
    Editor editor(draft, allowance, find_opset(model).value_or(0));
    bool changed = false;
    for (const Pass pass : all_passes()) {
        if (std::find(options.passes.begin(), options.passes.end(), pass) == options.passes.end()) {
            continue;
        }
        if (const std::size_t count = pass_entries[static_cast<std::size_t>(pass)].run(editor); count != 0) {
            report.rewrites[pass] += count;
            changed = true;
        }
    }
    if (changed) {
        write_draft(draft);
    }
    return changed;
}

inline Result<void> run_rounds(ModelProto& model, const SimplifyOptions& options, SimplifyReport& report) {
    if (!model.training_info.empty()) {
        return Error(ErrorKind::unsupported, "its training graphs may read or update any of its values");
    }
    if (Result<void> sorted = try_topological_sort(model); !sorted) {
        return sorted;
    }
    Allowance allowance(options.max_growth, weight_bytes(*model.graph));
    for (std::size_t round = 0; round < most_rounds; ++round) {
        const Result<bool> changed = run_round(model, options, allowance, report);
        if (!changed) {
            return changed.error();
        }
        if (!*changed) {
            break;
        }
    }
    return {};
}

}  // namespace onnxio::detail::simplifying

namespace onnxio {

ONNXIO_API std::string_view to_string(Pass pass) noexcept {
    return detail::simplifying::pass_entries[static_cast<std::size_t>(pass)].name;
}

ONNXIO_API std::vector<Pass> all_passes() {
    std::vector<Pass> passes;
    for (std::size_t i = 0; i < std::size(detail::simplifying::pass_entries); ++i) {
        passes.push_back(static_cast<Pass>(i));
    }
    return passes;
}

ONNXIO_API std::vector<Pass> default_passes() {
    std::vector<Pass> passes = all_passes();
    std::erase(passes, Pass::fold_partial_shapes);
    return passes;
}

ONNXIO_API SimplifyReport simplify(ModelProto& model, const SimplifyOptions& options) {
    SimplifyReport report;
    if (!model.graph.has_value()) {
        return report;
    }
    report.nodes_before = detail::simplifying::count_nodes(*model.graph);
    if (const Result<void> done = detail::simplifying::run_rounds(model, options, report); !done) {
        options.log.warning(detail::concat("the model was not simplified: ", done.error().what()));
    }
    report.nodes_after = detail::simplifying::count_nodes(*model.graph);
    return report;
}

}  // namespace onnxio
