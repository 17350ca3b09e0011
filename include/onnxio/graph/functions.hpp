#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/lookup.hpp"
#include "onnxio/graph/name_table.hpp"
#include "onnxio/graph/sort.hpp"

namespace onnxio::detail {

/// Finds the model function that a node calls. Of two with one identity, the first counts.
class FunctionTable {
public:
    explicit FunctionTable(const std::vector<FunctionProto>& functions) {
        for (const FunctionProto& function : functions) {
            names_.insert(function.name);
            keys_.emplace_back(key(function.domain, function.name, function.overload));
            positions_.insert(keys_.back(), keys_.size() - 1);
        }
    }

    /// The position in the model's `functions`.
    std::optional<std::size_t> find(std::string_view domain, std::string_view name,
                                    std::string_view overload) const {
        if (keys_.empty() || !names_.contains(name)) {
            return std::nullopt;
        }
        const std::size_t* position = positions_.find(key(domain, name, overload));
        return position != nullptr ? std::optional(*position) : std::nullopt;
    }

    std::optional<std::size_t> find(const NodeProto& node) const {
        return find(node.domain, node.op_type, node.overload);
    }

private:
    static std::string key(std::string_view domain, std::string_view name, std::string_view overload) {
        return concat(name.size(), ':', name, overload.size(), ':', overload, canonical_domain(domain));
    }

    NameTable names_;  ///< Turns most nodes away before a key is built.
    std::vector<String> keys_;
    NameMap<std::size_t> positions_;
};

/// For each function, those that it calls.
inline Dependencies calls_among(const std::vector<FunctionProto>& functions, const FunctionTable& table) {
    Dependencies calls;
    for (const FunctionProto& function : functions) {
        for_each_node(function, [&](const NodeProto& node) {
            if (const std::optional<std::size_t> callee = table.find(node)) {
                calls.add(*callee);
            }
        });
        calls.end_item();
    }
    return calls;
}

/// The cause to report at the first function of a cycle of calls.
inline std::string recursion_text(const std::vector<FunctionProto>& functions,
                                  const std::vector<std::size_t>& cycle) {
    const std::string text = concat("function ", quote(functions[cycle[0]].name), " calls itself");
    return cycle.size() == 1 ? text : concat(text, " through ", quote(functions[cycle[1]].name));
}

}  // namespace onnxio::detail
