#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/sort.hpp"

namespace onnxio::detail {

/// A text that differs between any two functions that a model may hold together.
inline std::string function_key(std::string_view domain, std::string_view name, std::string_view overload) {
    return concat(name.size(), ':', name, overload.size(), ':', overload, canonical_domain(domain));
}

/// Finds the model function that a node calls. Of two with one identity, the first counts.
class FunctionTable {
public:
    explicit FunctionTable(const std::vector<FunctionProto>& functions) {
        for (const FunctionProto& function : functions) {
            names_.insert(function.name);
            keys_.emplace_back(function_key(function.domain, function.name, function.overload));
            positions_.insert(keys_.back(), keys_.size() - 1);
        }
    }

    /// The position in the model's `functions`.
    std::optional<std::size_t> find(std::string_view domain, std::string_view name,
                                    std::string_view overload) const {
        if (keys_.empty() || !names_.contains(name)) {
            return std::nullopt;
        }
        const std::size_t* position = positions_.find(function_key(domain, name, overload));
        return position != nullptr ? std::optional(*position) : std::nullopt;
    }

    std::optional<std::size_t> find(const NodeProto& node) const {
        return find(node.domain, node.op_type, node.overload);
    }

private:
    NameTable names_;  ///< Turns most nodes away before a key is built.
    std::vector<String> keys_;
    NameMap<std::size_t> positions_;
};

enum class CallDepth { any, outside_subgraphs };

/// For each function, those that it calls.
inline Dependencies calls_among(const std::vector<FunctionProto>& functions, const FunctionTable& table,
                                CallDepth depth = CallDepth::any) {
    Dependencies calls;
    const auto add = [&](const NodeProto& node) {
        if (const std::optional<std::size_t> callee = table.find(node)) {
            calls.add(*callee);
        }
    };
    for (const FunctionProto& function : functions) {
        if (depth == CallDepth::any) {
            for_each_node(function, add);
        } else {
            std::for_each(function.node.begin(), function.node.end(), add);
        }
        calls.end_item();
    }
    return calls;
}

/// For each function, whether the graph calls it, itself or through others.
inline std::vector<bool> called_from(const GraphProto& graph, const FunctionTable& table,
                                     const Dependencies& calls) {
    std::vector<std::size_t> pending;
    for_each_node(graph, [&](const NodeProto& node) {
        if (const std::optional<std::size_t> callee = table.find(node)) {
            pending.push_back(*callee);
        }
    });
    std::vector<bool> is_called(calls.size());
    while (!pending.empty()) {
        const std::size_t function = pending.back();
        pending.pop_back();
        if (!is_called[function]) {
            is_called[function] = true;
            for (const std::size_t callee : calls.of(function)) {
                pending.push_back(callee);
            }
        }
    }
    return is_called;
}

/// The cause to report at the first function of a cycle of calls.
inline std::string recursion_text(const std::vector<FunctionProto>& functions,
                                  const std::vector<std::size_t>& cycle) {
    const std::string text = concat("function ", quote(functions[cycle[0]].name), " calls itself");
    return cycle.size() == 1 ? text : concat(text, " through ", quote(functions[cycle[1]].name));
}

}  // namespace onnxio::detail
