#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/passes/cost.hpp"
#include "onnxio/passes/detail/cost/walker.hpp"
#include "onnxio/passes/inline_functions.hpp"

namespace onnxio::detail::costs {

/// Expressions have no order, so they rank by their value at one typical size.
inline std::int64_t rank_of(const Dim& macs) {
    constexpr int typical_size = 128;
    std::vector<shapes::Binding> sizes;
    for (const String& symbol : algebra::symbols_in(macs)) {
        sizes.push_back({symbol, typical_size});
    }
    return macs.evaluate(sizes).number().value_or(max_of<std::int64_t>);
}

/// By multiply-accumulates, then by parameters. Equals keep their order.
template <class Row>
void sort_by_cost(std::vector<Row>& rows) {
    using Key = std::pair<std::int64_t, std::uint64_t>;
    std::vector<std::pair<Key, std::size_t>> keys;
    for (const Row& row : rows) {
        keys.push_back({{rank_of(row.macs), row.parameter_bytes}, rows.size() - keys.size()});
    }
    std::sort(keys.begin(), keys.end());
    std::vector<Row> sorted;
    sorted.reserve(rows.size());
    for (; !keys.empty(); keys.pop_back()) {
        sorted.push_back(std::move(rows[rows.size() - keys.back().second]));
    }
    rows = std::move(sorted);
}

inline void add_totals(ModelCost& cost) {
    NameMap<NameMap<std::size_t>> places;  // in `operators`, by domain and name
    for (const ModelCost::Node& node : cost.nodes) {
        const auto [place, is_new] = places[node.domain].insert(node.op_type, cost.operators.size());
        if (is_new) {
            cost.operators.push_back({node.domain, node.op_type});
        }
        ModelCost::Operator& row = cost.operators[*place];
        ++row.nodes;
        row.macs = row.macs + node.macs;
        row.parameter_bytes = saturating_add(row.parameter_bytes, node.parameter_bytes);
        cost.parameter_bytes = saturating_add(cost.parameter_bytes, node.parameter_bytes);
    }
    cost.macs = total_macs(cost.nodes);
}

}  // namespace onnxio::detail::costs

namespace onnxio {

ONNXIO_API ModelCost cost_of(const ModelProto& model, const InferOptions& options) {
    using namespace detail::costs;
    // Each call of a function has shapes of its own. Calls that cannot be inlined stay unknown operators.
    std::optional<ModelProto> inlined;
    const Result<void> outcome =
        model.functions.empty() ? Result<void>() : try_inline_functions(inlined.emplace(model));
    ModelCost cost;
    Walker(inlined ? *inlined : model, options, cost).run();
    if (!outcome) {
        cost.findings.push_back({.severity = Severity::warning,
                                 .path = "functions",
                                 .message = std::string(outcome.error().cause())});
    }
    add_totals(cost);
    sort_by_cost(cost.nodes);
    sort_by_cost(cost.operators);
    return cost;
}

}  // namespace onnxio
