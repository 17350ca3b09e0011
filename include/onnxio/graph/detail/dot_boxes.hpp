#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/dot_labels.hpp"
#include "onnxio/graph/detail/dot_scopes.hpp"
#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/scope.hpp"
#include "onnxio/graph/dot.hpp"

// The boxes of a drawing, and which of them each value comes from.
namespace onnxio::detail::drawing {

using Id = std::size_t;
inline constexpr Id nowhere = 0;

struct Value {
    Id source = nowhere;  ///< Stays so for an initializer, which is listed in the nodes that read it.
    bool is_initializer = false;
    std::string type{};
    std::string constant{};  ///< What is listed likewise, for a `Constant` without a box.
};

/// The nodes that share a box. A node on its own may have no `scope`.
struct Group {
    String scope{};
    std::vector<const NodeProto*> nodes{};
};

using Scope = detail::Scope<Value>;

/// An undefined name reads as one without a source.
inline const Value& value_in(const Scope& scope, std::string_view name) noexcept {
    const auto is_defined = [](const Value& value) {
        return value.source != nowhere || value.is_initializer || !value.constant.empty();
    };
    const Value* value = scope.locate(name, is_defined).entry;
    return value != nullptr ? *value : empty_value<Value>();
}

inline void declare(Scope& scope, const std::vector<ValueInfoProto>& infos) {
    for (const ValueInfoProto& info : infos) {
        if (info.type->value.index() != 0) {
            scope.entries[info.name].type = dot_line(to_string(*info.type));
        }
    }
}

/// Notes the constants that need no box in `scope`, and gathers the other nodes.
inline std::vector<Group> gather(const std::vector<NodeProto>& nodes, Scope& scope,
                                 const DotOptions& options) {
    std::vector<Group> groups;
    NameMap<std::size_t> places;
    const std::vector<String> paths = scopes_of(nodes, options.scope_depth);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const NodeProto& node = nodes[i];
        const bool may_list = options.list_constants && node.output.size() == 1 && !node.output[0].empty();
        if (const std::optional<TensorProto> tensor = may_list ? constant_value(node) : std::nullopt) {
            scope.entries[node.output[0]].constant = constant_label(*tensor);
            continue;
        }
        const String& path = paths[i];
        const std::size_t place = path.empty() ? groups.size() : *places.insert(path, groups.size()).first;
        if (place == groups.size()) {
            groups.push_back({path});
        }
        groups[place].nodes.push_back(&node);
    }
    return groups;
}

}  // namespace onnxio::detail::drawing
