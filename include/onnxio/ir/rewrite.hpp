#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/ir/graph.hpp"

namespace onnxio::ir {

/// A rule that is offered nodes, and answers each with a patch or with nothing.
struct Rewrite {
    std::string name{};
    std::vector<String> op_types{};  ///< The operators, of any domain, that it starts at; empty for all.
    std::function<std::optional<Patch>(Node& node)> apply{};
};

struct RewriteOptions {
    /// The budget: how many offers there may be for each node that the graph has at the start.
    std::size_t offers_per_node = 64;
    bool enter_functions = true;
};

struct RewriteReport {
    std::map<std::string, std::size_t> counts{};  ///< By name, of the rewrites that made a patch.
    bool is_at_rest = false;                      ///< False if the budget ran out first.
};

/// Offers each node to the rewrites, in their order, and commits the first patch. New nodes and their
/// neighbours are offered again, until no rewrite applies anywhere.
ONNXIO_API RewriteReport rewrite(Graph& graph, const std::vector<Rewrite>& rewrites,
                                 const RewriteOptions& options = {});

}  // namespace onnxio::ir
