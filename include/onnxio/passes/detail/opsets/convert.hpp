#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/opsets/converter.hpp"
#include "onnxio/passes/detail/opsets/ir_version.hpp"
#include "onnxio/shapes/detail/declarations.hpp"

// The conversion of a whole model, which always works on a copy. Copies share their weights.
namespace onnxio::detail::opsets {

struct Attempt {
    ModelProto model{};  ///< Of no use if there are obstacles.
    Outcome outcome{};
    std::vector<std::string> warnings{};

    bool has_succeeded() const noexcept { return outcome.obstacles.empty(); }
};

/// Says whether the standard domain was imported.
inline bool set_import(std::vector<OperatorSetIdProto>& imports, std::int64_t opset) {
    bool is_imported = false;
    for (OperatorSetIdProto& entry : imports) {
        if (is_default_domain(entry.domain)) {
            entry.version = opset;
            is_imported = true;
        }
    }
    return is_imported;
}

/// Later opsets infer more, and give some pools other sizes. So a checker would reject a declared shape that
/// it used to accept. This leaves of such a shape what is proved, and gives the names of the values.
inline std::vector<std::string> mend_declarations(ir::Graph& graph) {
    std::vector<std::string> names;
    for (const ir::Node* node : graph.nodes()) {
        for (ir::Value* value : node->outputs()) {
            const TypeProto* declared = value != nullptr ? value->declared_type() : nullptr;
            if (declared == nullptr || !declared->has_tensor_type() ||
                inference::meet(inference::declared_type(*declared).shape, value->shape())) {
                continue;
            }
            std::vector<DimSpec> dims;
            for (const Dim& dim : value->shape()) {
                dims.emplace_back(dim.number().value_or(-1));
            }
            names.push_back(quote(value->name()));
            graph.declare(*value, make_tensor_type(declared->tensor_type().elem_type, dims));
        }
    }
    return names;
}

inline Result<Attempt> convert_nodes(const ModelProto& model, std::int64_t opset,
                                     const ir::GraphOptions& options) {
    ir::Graph graph(model, options);
    if (graph.flaw()) {
        return *graph.flaw();
    }
    // The nodes have been read by their old opsets, and those that the graph adds get the new one.
    if (!set_import(graph.model().opset_import, opset)) {
        graph.model().opset_import.push_back({.domain = "", .version = opset});
    }
    for (FunctionProto& function : graph.model().functions) {
        set_import(function.opset_import, opset);
    }
    Attempt attempt{.outcome = Converter(graph, options.catalogue, opset).run()};
    if (!attempt.has_succeeded()) {
        return attempt;
    }
    if (opset > find_opset(model).value_or(opset)) {
        if (const std::vector<std::string> mended = mend_declarations(graph); !mended.empty()) {
            attempt.warnings.push_back(concat("corrected the declared shapes of ",
                                              counted(mended.size(), "value"), ", the first of which is ",
                                              mended.front()));
        }
    }
    attempt.model = graph.finish();
    return attempt;
}

/// Declared shapes can be stale in a model that runs well, so they are the second choice.
inline Result<Attempt> convert_with_any_shapes(const ModelProto& model, std::int64_t opset,
                                               const ConvertOptions& options) {
    Result<Attempt> proved = convert_nodes(model, opset, {.catalogue = options.catalogue});
    if (!proved || proved->has_succeeded()) {
        return proved;
    }
    Result<Attempt> trusted =
        convert_nodes(model, opset, {.catalogue = options.catalogue, .trust_declarations = true});
    if (trusted) {
        trusted->warnings.emplace_back(
            "relied on the shapes that the model declares, where inference could not tell them");
    }
    return trusted;
}

/// Whether a function is called without one of its inputs, which its nodes then lack too.
inline bool has_short_call(const ModelProto& model) {
    using Key = std::tuple<std::string_view, std::string_view, std::string_view>;
    std::map<Key, std::size_t> input_counts;
    for (const FunctionProto& function : model.functions) {
        input_counts[{function.domain, function.name, function.overload}] = function.input.size();
    }
    bool is_found = false;
    for_each_node(model, [&](const NodeProto& node) {
        const auto called = input_counts.find({node.domain, node.op_type, node.overload});
        const auto is_given = [](const String& name) { return !name.empty(); };
        const auto given = std::count_if(node.input.begin(), node.input.end(), is_given);
        is_found = is_found || (called != input_counts.end() && std::cmp_less(given, called->second));
    });
    return is_found;
}

/// Functions stay where one body serves all their calls. Otherwise they are inlined.
inline Result<Attempt> attempt_conversion(const ModelProto& model, std::int64_t opset,
                                          const ConvertOptions& options) {
    Result<Attempt> kept = convert_with_any_shapes(model, opset, options);
    if (!kept || model.functions.empty()) {
        return kept;
    }
    // Before opset 9, a function cannot hold a constant of integers.
    const bool may_keep = kept->has_succeeded() && opset >= 9 && !has_short_call(model);
    if (may_keep && !kept->outcome.guesses_in_functions) {
        return kept;
    }
    ModelProto flat = model;
    if (const Result<void> inlined = try_inline_functions(flat, {.limits = options.limits}); !inlined) {
        return inlined.error();
    }
    Result<Attempt> inlined = convert_with_any_shapes(flat, opset, options);
    if (!inlined ||
        (may_keep && inlined->has_succeeded() && inlined->outcome.misfits <= kept->outcome.misfits)) {
        return kept;
    }
    inlined->warnings.emplace_back(
        "inlined the model's functions, since their conversion depends on how they are called");
    return inlined;
}

inline Result<void> require_range(const ModelProto& model, std::int64_t opset,
                                  const ops::Catalogue& catalogue) {
    const std::int64_t newest = catalogue.newest_opset("").value_or(0);
    const std::int64_t present = find_opset(model).value_or(1);
    const std::int64_t lowest = std::clamp<std::int64_t>(present, 1, 7);
    if (opset < lowest || opset > newest) {
        return Error(ErrorKind::invalid_argument,
                     concat("cannot convert to opset ", opset, ": the choices are ", lowest, " to ", newest));
    }
    if (present < 1 || present > newest) {
        return Error(ErrorKind::unsupported,
                     concat("cannot convert from opset ", present, ": those known are 1 to ", newest));
    }
    return {};
}

inline bool has_opset(const ModelProto& model, std::int64_t opset) {
    const auto agrees = [&](const FunctionProto& function) {
        return find_opset(function).value_or(opset) == opset;
    };
    return find_opset(model) == opset && std::all_of(model.functions.begin(), model.functions.end(), agrees);
}

/// Tries opsets from the one that failed towards the model's own, but for those that are known to fail.
inline std::int64_t nearest_opset(const ModelProto& model, std::int64_t opset, Outcome failure,
                                  const ConvertOptions& options) {
    const std::int64_t own = find_opset(model).value_or(opset);
    while (opset != own) {
        const std::int64_t limit = failure.limit.value_or(opset);
        opset = opset < own ? std::clamp(limit, opset + 1, own) : std::clamp(limit, own, opset - 1);
        Result<Attempt> attempt = attempt_conversion(model, opset, options);
        if (attempt && attempt->has_succeeded()) {
            break;
        }
        failure = attempt ? std::move(attempt->outcome) : Outcome();
    }
    return opset;
}

inline Error refusal_of(const OpsetObstacles& obstacles, std::int64_t opset) {
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
    for (const OpsetObstacle& node : obstacles.nodes) {
        groups[{std::string(node.op_type.view()), node.reason}].push_back(
            node.name.empty() ? "of output " + quote(node.output) : quote(node.name));
    }
    std::string text = concat("cannot convert to opset ", opset, "; the ",
                              obstacles.nearest_opset < opset ? "highest" : "lowest",
                              " that the model can reach is ", obstacles.nearest_opset);
    for (const auto& [kind, names] : groups) {
        text += concat(". ", kind.first, names.size() == 1 ? " node " : " nodes ", join(names, ", "), ": ",
                       kind.second);
    }
    return {ErrorKind::unsupported, text};
}

/// A last guard. Errors that the model came with are not the conversion's.
inline Result<void> require_no_new_errors(const ModelProto& before, const ModelProto& after,
                                          const ops::Catalogue& catalogue) {
    const auto errors_of = [&](const ModelProto& model) {
        std::vector<Finding> findings = check_with(model, {catalogue});
        std::erase_if(findings, [](const Finding& finding) { return finding.severity != Severity::error; });
        return findings;
    };
    const std::vector<Finding> errors = errors_of(after);
    if (errors.empty() || errors.size() <= errors_of(before).size()) {
        return {};
    }
    return Error(ErrorKind::unsupported, concat("cannot convert to opset ", find_opset(after).value_or(0),
                                                ": the result would not be valid: ", errors.back().message));
}

}  // namespace onnxio::detail::opsets

namespace onnxio {

ONNXIO_API Result<OpsetObstacles> try_find_opset_obstacles(const ModelProto& model, std::int64_t opset,
                                                           const ConvertOptions& options) {
    using namespace detail::opsets;
    if (const Result<void> in_range = require_range(model, opset, options.catalogue); !in_range) {
        return in_range.error();
    }
    const Result<Attempt> attempt = attempt_conversion(model, opset, options);
    if (!attempt) {
        return attempt.error();
    }
    return OpsetObstacles{
        attempt->outcome.obstacles,
        attempt->has_succeeded() ? opset : nearest_opset(model, opset, attempt->outcome, options)};
}

ONNXIO_API Result<void> try_convert_opset(ModelProto& model, std::int64_t opset,
                                          const ConvertOptions& options) {
    using namespace detail::opsets;
    if (has_opset(model, opset)) {
        return {};
    }
    if (Result<void> in_range = require_range(model, opset, options.catalogue); !in_range) {
        return in_range;
    }
    Result<Attempt> attempt = attempt_conversion(model, opset, options);
    if (!attempt) {
        return attempt.error();
    }
    const Outcome& outcome = attempt->outcome;
    if (!attempt->has_succeeded()) {
        return refusal_of({outcome.obstacles, nearest_opset(model, opset, outcome, options)}, opset);
    }
    set_ir_version(attempt->model, suitable_ir_version(attempt->model));
    if (Result<void> is_valid = require_no_new_errors(model, attempt->model, options.catalogue); !is_valid) {
        return is_valid;
    }
    for (const std::string& warning : attempt->warnings) {
        options.log.warning(warning);
    }
    for (const auto& [what, assumption] : outcome.assumptions) {
        const std::string others =
            assumption.count > 1
                ? detail::concat(" and in ", detail::counted(assumption.count - 1, "more place"))
                : "";
        options.log.warning(
            detail::concat("assumed that ", what, " (at the ", assumption.first_node, others, ')'));
    }
    model = std::move(attempt->model);
    return {};
}

}  // namespace onnxio
