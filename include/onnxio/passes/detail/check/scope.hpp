#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/passes/detail/check/report.hpp"

namespace onnxio::detail {

/// The names of one graph or function, as they come into being node by node.
class NameScope {
public:
    enum class Source : std::uint8_t { input, initializer, sparse_initializer, node };

    NameScope(CheckReport& report, const std::vector<NodeProto>& nodes, const FieldPath& path,
              NameScope* outer)
        : report_(report), nodes_(nodes), path_(path), outer_(outer), defined_(nodes.size()) {}

    bool defines(std::string_view name) const noexcept { return defined_.contains(name); }
    bool sees(std::string_view name) const noexcept {
        return defines(name) || (outer_ != nullptr && outer_->sees(name));
    }
    void prefetch(std::string_view name) const noexcept { defined_.prefetch(name); }

    /// An initializer may share its name with an input, and either may hide an outer name.
    void define(std::string_view name, Source source, std::size_t index) {
        const Definition definition{static_cast<std::uint32_t>(index), source};
        const auto [first, is_new] = defined_.insert(name, definition);
        const bool is_default =
            source != Source::input && source != Source::node && first->source == Source::input;
        if (is_default) {
            *first = definition;
        } else if (!is_new) {
            report_twice(name, definition, place(*first));
        } else if (source == Source::node) {
            check_not_hiding(name, definition);
        }
    }

    /// Reports a name that is not defined yet. `role` says who reads it.
    void read(std::string_view name, std::string_view role, const FieldPath& path) {
        if (sees(name)) {
            return;
        }
        for (NameScope* scope = this; scope != nullptr; scope = scope->outer_) {
            if (const std::size_t* later = scope->all_outputs().find(name)) {
                scope->is_unsorted_ = true;
                return report_.error(path, concat(role, ' ', quote(name), " is read before ",
                                                  scope->path_.child("node", *later).str(), " makes it"));
            }
        }
        report_.error(path, concat(role, ' ', quote(name), " is not defined"));
    }

    /// To be called after the last node. Only nodes that are out of order can form a cycle.
    void report_cycles() {
        if (is_unsorted_) {
            for (const std::vector<std::size_t>& cycle : order_nodes(nodes_).cycles) {
                report_.error(path_.child("node", cycle.front()), "cycle: " + cycle_text(nodes_, cycle));
            }
        }
    }

private:
    struct Definition {
        std::uint32_t index;
        Source source;
    };

    FieldPath place(Definition definition) const noexcept {
        constexpr std::string_view fields[] = {"input", "initializer", "sparse_initializer", "node"};
        return path_.child(fields[static_cast<std::size_t>(definition.source)], definition.index);
    }

    void report_twice(std::string_view name, Definition again, const FieldPath& first) {
        report_.error(place(again), concat(quote(name), " is already defined by ", first.str()));
    }

    void check_not_hiding(std::string_view name, Definition definition) {
        for (const NameScope* scope = outer_; scope != nullptr; scope = scope->outer_) {
            if (const Definition* hidden = scope->defined_.find(name)) {
                return report_twice(name, definition, scope->place(*hidden));
            }
        }
    }

    /// Made on the first fault, so that a valid graph never pays for it.
    const NameMap<std::size_t>& all_outputs() {
        if (!all_outputs_) {
            all_outputs_ = producers_of(nodes_);
        }
        return *all_outputs_;
    }

    CheckReport& report_;
    const std::vector<NodeProto>& nodes_;
    FieldPath path_;
    NameScope* outer_;
    NameMap<Definition> defined_;
    std::optional<NameMap<std::size_t>> all_outputs_;
    bool is_unsorted_ = false;
};

}  // namespace onnxio::detail
