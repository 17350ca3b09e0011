#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "onnxio/ir/graph.hpp"
#include "onnxio/passes/detail/named_values.hpp"
#include "onnxio/passes/detail/withhold_shapes.hpp"
#include "onnxio/passes/model_edits.hpp"

namespace onnxio::detail {

/// For each renaming, the values of its old name outside functions, the main graph's first.
inline Result<std::vector<std::vector<ir::Value*>>> values_to_rename(const ir::Graph& graph,
                                                                     const std::vector<Renaming>& renamings) {
    NameTable names;
    for (const Renaming& renaming : renamings) {
        if (!names.insert(renaming.from).second) {
            return Error(ErrorKind::invalid_argument, concat(quote(renaming.from), " is renamed twice"));
        }
    }
    std::vector<std::vector<ir::Value*>> found(renamings.size());
    for (const ir::Block* block : graph.blocks()) {
        for (ir::Value* value :
             block->function() == nullptr ? values_of(*block) : std::vector<ir::Value*>()) {
            if (const NameTable::Id id = names.find(value->name()); id != NameTable::none) {
                found[id].push_back(value);
            }
        }
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (found[i].empty()) {
            return no_such_value(graph.main_block(), renamings[i].from);
        }
    }
    return found;
}

inline bool is_defined_in_subgraph(const ir::Graph& graph, const String& name) {
    const std::vector<ir::Block*> blocks = graph.blocks();
    return graph.main_block().find(name) == nullptr &&
           std::any_of(blocks.begin(), blocks.end(), [&](const ir::Block* block) {
               return block->function() == nullptr && block->find(name) != nullptr;
           });
}

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API Result<void> try_rename_values(ModelProto& model, const std::vector<Renaming>& renamings) {
    if (renamings.empty()) {
        return {};
    }
    ir::Graph graph(model);
    const Result<std::vector<std::vector<ir::Value*>>> found = detail::values_to_rename(graph, renamings);
    if (!found) {
        return found.error();
    }
    // Each value first steps aside, to a name that none is about to get.
    for (const Renaming& renaming : renamings) {
        graph.unique_name(renaming.to);
    }
    for (std::size_t i = 0; i < renamings.size(); ++i) {
        for (ir::Value* value : (*found)[i]) {
            graph.rename(*value, graph.unique_name(renamings[i].to));
        }
    }
    for (std::size_t i = 0; i < renamings.size(); ++i) {
        const auto& [from, to] = renamings[i];
        if (!graph.try_rename(*(*found)[i].front(), to)) {
            return Error(
                ErrorKind::invalid_argument,
                detail::concat("cannot rename ", detail::quote(from), " to ", detail::quote(to),
                               to.empty() ? ": a value needs a name" : ": another value has that name"));
        }
    }
    model = graph.finish();
    return {};
}

ONNXIO_API Result<void> try_add_outputs(ModelProto& model, const std::vector<String>& names) {
    if (names.empty()) {
        return {};
    }
    ir::Graph graph(model, {.trust_declarations = true});
    for (const String& name : names) {
        if (detail::is_defined_in_subgraph(graph, name)) {
            return Error(ErrorKind::invalid_argument,
                         detail::concat(detail::quote(name),
                                        " lies in a subgraph, so it cannot be an output of the model"));
        }
    }
    const Result<std::vector<ir::Value*>> values = detail::find_values(graph.main_block(), names);
    if (!values) {
        return values.error();
    }
    std::vector<ir::Value*> outputs = graph.main_block().outputs();
    std::vector<String> refined;
    for (ir::Value* value : *values) {
        if (std::find(outputs.begin(), outputs.end(), value) != outputs.end()) {
            continue;
        }
        outputs.push_back(value);
        if (!value->is_input()) {
            refined.push_back(value->name());
        }
    }
    detail::reserve_main_names(graph);
    graph.set_outputs(graph.main_block(), outputs);
    model = graph.finish();
    detail::withhold_shapes(model, refined);
    return {};
}

ONNXIO_API void set_metadata(ModelProto& model, const String& key, const String& value) {
    const StringStringEntryProto entry{.key = key, .value = value};
    std::vector<StringStringEntryProto>& entries = model.metadata_props;
    const auto has_key = [&](const StringStringEntryProto& other) { return other.key == entry.key; };
    const auto place = std::find_if(entries.begin(), entries.end(), has_key) - entries.begin();
    std::erase_if(entries, has_key);
    entries.insert(entries.begin() + place, entry);
}

ONNXIO_API bool remove_metadata(ModelProto& model, const String& key) {
    // `key` may be part of an entry that is about to move.
    const auto has_key = [copy = key](const StringStringEntryProto& entry) { return entry.key == copy; };
    return std::erase_if(model.metadata_props, has_key) != 0;
}

}  // namespace onnxio
