#pragma once

#include <cstdint>
#include <string_view>

#include "onnxio/graph/detail/name_table.hpp"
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

struct Scope {
    const Scope* outer = nullptr;
    NameMap<Slot> slot_list;

    /// The innermost definition, or else a declaration, or else null.
    const Slot* find(std::string_view name) const noexcept {
        const Slot* declaration = nullptr;
        for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
            const Slot* slot = scope->slot_list.find(name);
            if (slot != nullptr && slot->state != Slot::State::declared) {
                return slot;
            }
            declaration = declaration != nullptr ? declaration : slot;
        }
        return declaration;
    }
};

/// What is known of the names of one of the model's graphs.
struct Annotation {
    const GraphProto* graph = nullptr;
    NameMap<Slot> slot_list;
    bool is_reachable = true;
};

}  // namespace onnxio::detail::inference
