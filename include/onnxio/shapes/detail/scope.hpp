#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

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

inline void refine_all(std::vector<ValueInfoProto>& infos, const NameMap<Slot>& slot_list) {
    for (std::size_t i = 0; i < infos.size(); ++i) {
        if (i + NameTable::lookahead < infos.size()) {
            slot_list.prefetch(infos[i + NameTable::lookahead].name);
        }
        const Slot* slot = slot_list.find(infos[i].name);
        if (slot != nullptr && slot->state == Slot::State::defined) {
            refine(infos[i], slot->value.type);
        }
    }
}

/// Writes what is known into the graph's outputs and `value_info`.
inline void annotate(GraphProto& graph, const NameMap<Slot>& slot_list) {
    refine_all(graph.output, slot_list);
    refine_all(graph.value_info, slot_list);
    const auto is_new = [](const Slot& slot) {
        return slot.unlisted != nullptr && is_declarable(slot.value.type);
    };
    std::size_t count = graph.value_info.size();
    for (const Slot& slot : slot_list.values()) {
        count += is_new(slot) ? 1U : 0U;
    }
    graph.value_info.reserve(count);
    expect_writes(graph.value_info.data(), count * sizeof(ValueInfoProto));
    for (const Slot& slot : slot_list.values()) {
        if (is_new(slot)) {
            ValueInfoProto& info = graph.value_info.emplace_back();
            info.name = *slot.unlisted;
            refine(info.type.edit(), slot.value.type);
        }
    }
}

}  // namespace onnxio::detail::inference
