#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/scope.hpp"
#include "onnxio/schema/graph.hpp"
#include "onnxio/shapes/detail/declarations.hpp"
#include "onnxio/shapes/detail/elements.hpp"

namespace onnxio::detail::inference {

/// A name of one graph or function.
struct Slot {
    enum class State : std::uint8_t { declared, defined, omitted };

    Value value{};
    const String* unlisted = nullptr;  ///< The name of a node's output that the graph does not declare yet.
    State state = State::declared;
};

using Scope = detail::Scope<Slot>;

/// The innermost definition, or else the innermost declaration, or else null.
inline const Slot* find_slot(const Scope& scope, std::string_view name) noexcept {
    const auto is_defined = [](const Slot& slot) { return slot.state != Slot::State::declared; };
    const Slot* definition = scope.locate(name, is_defined).entry;
    return definition != nullptr ? definition : scope.find(name);
}

/// What is known of the names of one of the model's graphs.
struct Annotation {
    const GraphProto* graph = nullptr;
    NameMap<Slot> entries;
    bool is_reachable = true;
};

}  // namespace onnxio::detail::inference
