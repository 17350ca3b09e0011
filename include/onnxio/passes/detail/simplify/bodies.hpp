#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/ir/rewrite.hpp"
#include "onnxio/passes/detail/simplify/declarations.hpp"
#include "onnxio/passes/detail/simplify/table.hpp"
#include "onnxio/passes/simplify.hpp"

// The bodies of `passes/simplify.hpp`.
namespace onnxio::detail::simplifying {

inline const PassEntry& entry_of(Pass pass) noexcept {
    return pass_entries[static_cast<std::size_t>(pass)];
}

inline void count_nodes(const GraphProto& graph, std::size_t& nodes, std::size_t& operations) {
    for_each_node(graph, [&](const NodeProto& node) {
        ++nodes;
        operations += is_op(node, "Constant") ? 0U : 1U;
    });
}

inline std::uint64_t weight_bytes(const GraphProto& graph) {
    std::uint64_t bytes = 0;
    for_each_tensor(graph, [&](const TensorProto& tensor) {
        const Result<Payload> payload = locate_payload(tensor);
        bytes += payload ? payload->stored * (payload->is_raw ? 1 : payload->stride) : 0;
    });
    return bytes;
}

inline bool is_chosen(const SimplifyOptions& options, Pass pass) noexcept {
    return std::find(options.passes.begin(), options.passes.end(), pass) != options.passes.end();
}

inline std::vector<ir::Rewrite> chosen_rewrites(const SimplifyOptions& options, Session& session) {
    std::vector<ir::Rewrite> rewrites;
    for (const Pass pass : all_passes()) {
        const PassEntry& entry = entry_of(pass);
        if (entry.rule == nullptr || !is_chosen(options, pass)) {
            continue;
        }
        ir::Rewrite& rewrite = rewrites.emplace_back(ir::Rewrite{.name = std::string(entry.name)});
        for (std::string_view rest = entry.op_types; !rest.empty();) {
            const std::size_t length = rewrite.op_types.emplace_back(rest.substr(0, rest.find(' '))).size();
            rest.remove_prefix((std::min)(length + 1, rest.size()));
        }
        rewrite.apply = [&session, &entry](Node& node) {
            return entry.reach == Reach::all_nodes || is_plain(node) ? entry.rule(session, node)
                                                                     : std::nullopt;
        };
    }
    return rewrites;
}

/// Says whether the graph came to rest.
inline bool run_rewrites(ir::Graph& graph, const std::vector<ir::Rewrite>& rewrites, SimplifyReport& report) {
    const ir::RewriteReport done = ir::rewrite(graph, rewrites, {.enter_functions = false});
    for (const Pass pass : all_passes()) {
        if (const auto count = done.counts.find(std::string(to_string(pass))); count != done.counts.end()) {
            report.rewrites[pass] += count->second;
        }
    }
    return done.is_at_rest;
}

/// Subgraphs count only once the branches that are known not to run have gone.
inline std::vector<Finding> find_failures(const ir::Block& main, const SimplifyOptions& options) {
    std::vector<Finding> failures;
    add_failures(main, "graph", failures);
    const std::size_t outer = failures.size();
    if (is_chosen(options, Pass::choose_branches)) {
        add_subgraph_failures(main, "graph", failures);
    }
    if (failures.size() > outer) {
        options.log.warning(printable(concat(
            "in a subgraph, ", failures[outer].message,
            "; a runtime may refuse the whole model, unless a fixed input value rules that subgraph out")));
    }
    return failures;
}

inline void run_passes(ir::Graph& graph, Session& session, const SimplifyOptions& options,
                       SimplifyReport& report) {
    const std::vector<ir::Rewrite> rewrites = chosen_rewrites(options, session);
    bool is_at_rest = run_rewrites(graph, rewrites, report);
    if (is_at_rest && session.has_equal_weights) {
        session.merges_weights = true;
        session.compared.clear();
        is_at_rest = run_rewrites(graph, rewrites, report);
    }
    if (!is_at_rest) {
        options.log.warning("simplifying stopped at its limit of work; a second call may remove more nodes");
    }
    if (is_chosen(options, Pass::remove_unused_initializers)) {
        if (const std::size_t count = remove_unused_initializers(graph); count != 0) {
            report.rewrites[Pass::remove_unused_initializers] = count;
        }
    }
    report.failures = find_failures(graph.main_block(), options);
    if (options.update_declarations) {
        update_declarations(graph);
    }
}

inline Result<void> simplify_model(ModelProto& model, const SimplifyOptions& options, Aim aim,
                                   SimplifyReport& report) {
    if (!model.training_info.empty()) {
        return Error(ErrorKind::unsupported, "its training graphs may read or update any of its values");
    }
    if (Result<void> sorted = try_topological_sort(model); !sorted) {
        return sorted;
    }
    Session session{Allowance(options.max_growth, weight_bytes(*model.graph)), aim};
    ir::Graph graph(std::move(model), {.catalogue = options.catalogue});
    Result<void> result;
    if (editing::parts(graph.main_block()).is_flawed) {
        result = *graph.flaw();
    } else {
        run_passes(graph, session, options, report);
    }
    model = graph.finish();
    return result;
}

inline SimplifyReport simplify_for(Aim aim, ModelProto& model, const SimplifyOptions& options) {
    SimplifyReport report;
    if (!model.graph.has_value()) {
        return report;
    }
    count_nodes(*model.graph, report.nodes_before, report.operations_before);
    if (const Result<void> done = simplify_model(model, options, aim, report); !done) {
        options.log.warning(concat("the model was not simplified: ", done.error().what()));
    }
    count_nodes(*model.graph, report.nodes_after, report.operations_after);
    return report;
}

/// ONNX Runtime keeps a model's dead nodes, and hands them to a provider like any other.
ONNXIO_API void clean_up_like_runtime(ModelProto& model, Aim aim, const Log& log) {
    const std::vector<Pass> passes{
        Pass::lift_constants, Pass::remove_identities, Pass::remove_dropouts,
        Pass::fold_shapes,    Pass::fold_constants,    Pass::fuse_conv,
        Pass::fuse_gemm,      Pass::merge_transposes,  Pass::remove_unused_initializers};
    simplify_for(aim, model, {.passes = passes, .log = log});
}

}  // namespace onnxio::detail::simplifying

namespace onnxio {

ONNXIO_API std::string_view to_string(Pass pass) noexcept {
    return detail::simplifying::entry_of(pass).name;
}

ONNXIO_API std::vector<Pass> all_passes() {
    std::vector<Pass> passes;
    for (std::size_t i = 0; i < std::size(detail::simplifying::pass_entries); ++i) {
        passes.push_back(static_cast<Pass>(i));
    }
    return passes;
}

ONNXIO_API std::vector<Pass> default_passes() {
    using namespace detail::simplifying;
    std::vector<Pass> passes = all_passes();
    std::erase_if(passes, [](Pass pass) { return entry_of(pass).choice == Choice::on_request; });
    return passes;
}

ONNXIO_API SimplifyReport simplify(ModelProto& model, const SimplifyOptions& options) {
    return detail::simplifying::simplify_for(detail::simplifying::Aim::saving, model, options);
}

}  // namespace onnxio
