#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/scope.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/ops/types.hpp"
#include "onnxio/passes/detail/check/report.hpp"
#include "onnxio/tensor/element_type.hpp"

namespace onnxio::detail {

struct NameDefinition {
    enum class Source : std::uint8_t { input, initializer, sparse_initializer, node };

    std::uint32_t index;
    Source source;
    ops::ValueType type;
};

/// The names of one graph or function, and their types, as they come into being node by node.
class NameScope : private Scope<NameDefinition> {
public:
    using Definition = NameDefinition;
    using Source = Definition::Source;

    NameScope(CheckReport& report, const std::vector<NodeProto>& nodes, const FieldPath& path,
              NameScope* around)
        : Scope{around, NameMap<Definition>(nodes.size())}, report_(report), nodes_(nodes), path_(path) {}

    bool defines(std::string_view name) const noexcept { return entries.contains(name); }
    bool sees(std::string_view name) const noexcept { return find(name) != nullptr; }
    void prefetch(std::string_view name) const noexcept { entries.prefetch(name); }

    /// Notes the types that nodes' outputs are said to have. Of two declarations the later counts.
    void declare(const std::vector<ValueInfoProto>& infos) {
        for (const ValueInfoProto& info : infos) {
            if (const ops::ValueType type = ops::value_type(*info.type); type.is_known()) {
                declared_[info.name] = type;
            }
        }
    }

    ops::ValueType declared(std::string_view name) const noexcept {
        const ops::ValueType* type = declared_.find(name);
        return type != nullptr ? listed(*type) : ops::ValueType();
    }

    /// An initializer may share its name with an input, and either may hide an outer name.
    void define(std::string_view name, Source source, std::size_t index, ops::ValueType type = {}) {
        const Definition definition{static_cast<std::uint32_t>(index), source, listed(type)};
        const auto [first, is_new] = entries.insert(name, definition);
        const bool is_default =
            source != Source::input && source != Source::node && first->source == Source::input;
        if (is_default) {
            *first = {definition.index, source, first->type.is_known() ? first->type : definition.type};
        } else if (!is_new) {
            report_twice(name, definition, place(*first));
        } else if (source == Source::node || source == Source::input) {
            check_not_hiding(name, definition);
        }
    }

    /// Reports a name that is not defined yet. `role` says who reads it.
    ops::ValueType read(std::string_view name, std::string_view role, const FieldPath& path) {
        if (const Definition* definition = find(name)) {
            return definition->type;
        }
        report_undefined(name, role, path);
        return {};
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
    /// An element type that the schema does not list has had its finding, and reads as unknown.
    static ops::ValueType listed(ops::ValueType type) noexcept {
        return element_type(type.element).kind != ElementKind::undefined ? type : ops::ValueType();
    }

    NameScope* enclosing() const noexcept { return static_cast<NameScope*>(outer); }

    void report_undefined(std::string_view name, std::string_view role, const FieldPath& path) {
        for (NameScope* scope = this; scope != nullptr; scope = scope->enclosing()) {
            if (const std::size_t* later = scope->all_outputs().find(name)) {
                scope->is_unsorted_ = true;
                return report_.error(path, concat(role, ' ', quote(name), " is read before ",
                                                  scope->path_.child("node", *later).str(), " makes it"));
            }
        }
        report_.error(path, concat(role, ' ', quote(name), " is not defined"));
    }

    FieldPath place(Definition definition) const noexcept {
        constexpr std::string_view fields[] = {"input", "initializer", "sparse_initializer", "node"};
        return path_.child(fields[static_cast<std::size_t>(definition.source)], definition.index);
    }

    void report_twice(std::string_view name, Definition again, const FieldPath& first) {
        report_.error(place(again), concat(quote(name), " is already defined by ", first.str()));
    }

    void check_not_hiding(std::string_view name, Definition definition) {
        const auto [scope, hidden] = outer != nullptr ? outer->locate(name) : Found();
        if (hidden == nullptr) {
            return;
        }
        const FieldPath first = static_cast<const NameScope*>(scope)->place(*hidden);
        if (definition.source != Source::input) {
            return report_twice(name, definition, first);
        }
        report_.warning(place(definition),
                        concat("input ", quote(name), " hides the value of ", first.str()));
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
    NameMap<ops::ValueType> declared_;
    std::optional<NameMap<std::size_t>> all_outputs_;
    bool is_unsorted_ = false;
};

}  // namespace onnxio::detail
