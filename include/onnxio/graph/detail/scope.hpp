#pragma once

#include <string_view>

#include "onnxio/graph/detail/name_table.hpp"

namespace onnxio::detail {

/// What a pass notes for the names of one graph or function. A subgraph's scope leads to the one around it.
template <class Entry>
struct Scope {
    /// Both are null where there is no entry.
    struct Found {
        const Scope* scope = nullptr;
        const Entry* entry = nullptr;
    };

    Scope* outer = nullptr;
    NameMap<Entry> entries{};

    /// The innermost entry of this name among those that `counts` accepts.
    template <class Predicate>
    Found locate(std::string_view name, Predicate counts) const noexcept {
        for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
            if (const Entry* entry = scope->entries.find(name); entry != nullptr && counts(*entry)) {
                return {scope, entry};
            }
        }
        return {};
    }

    Found locate(std::string_view name) const noexcept {
        return locate(name, [](const Entry&) { return true; });
    }

    const Entry* find(std::string_view name) const noexcept { return locate(name).entry; }
    Entry* find(std::string_view name) noexcept { return const_cast<Entry*>(locate(name).entry); }
};

}  // namespace onnxio::detail
