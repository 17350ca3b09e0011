#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/runtime/fetches.hpp"

namespace onnxio::detail::ort {

inline std::vector<std::string_view> names_of(const std::vector<ValueInfoProto>& values) {
    std::vector<std::string_view> names;
    for (const ValueInfoProto& value : values) {
        names.push_back(value.name);
    }
    return names;
}

/// The nodes' outputs and then the graph's, each once.
inline std::vector<std::string_view> computed_names(const GraphProto& graph) {
    std::vector<std::string_view> names;
    std::unordered_set<std::string_view> seen{""};
    const auto add = [&](std::string_view name) {
        if (seen.insert(name).second) {
            names.push_back(name);
        }
    };
    for (const NodeProto& node : graph.node) {
        for (const String& output : node.output) {
            add(output);
        }
    }
    for (const ValueInfoProto& output : graph.output) {
        add(output.name);
    }
    return names;
}

inline Result<std::vector<std::string_view>> fetched_names(const GraphProto& graph,
                                                           const runtime::Fetches& fetches) {
    if (fetches.kind() == runtime::Fetches::Kind::outputs) {
        return names_of(graph.output);
    }
    if (fetches.kind() == runtime::Fetches::Kind::all) {
        return computed_names(graph);
    }
    std::vector<std::string_view> known;
    for_each_definition(graph, [&](const String& name) {
        if (!name.empty()) {
            known.push_back(name);
        }
    });
    const std::unordered_set<std::string_view> lookup(known.begin(), known.end());
    for (const std::string& name : fetches.names()) {
        if (!lookup.contains(name)) {
            return Error(ErrorKind::invalid_argument,
                         concat("cannot fetch ", quote(name), ": the main graph has no such value",
                                suggestion(name, known)));
        }
    }
    return std::vector<std::string_view>(fetches.names().begin(), fetches.names().end());
}

/// Makes each fetched value an output of the graph, and returns them with the types that it declares.
inline Result<std::vector<ValueInfoProto>> expose_fetches(GraphProto& graph,
                                                          const runtime::Fetches& fetches) {
    const Result<std::vector<std::string_view>> names = fetched_names(graph, fetches);
    if (!names) {
        return names.error();
    }
    if (names->empty()) {
        const bool listed = fetches.kind() == runtime::Fetches::Kind::named;
        return Error(ErrorKind::invalid_argument,
                     concat("at least one value must be fetched, but ",
                            listed ? "the list of fetches is empty" : "the graph has no outputs"));
    }

    std::unordered_map<std::string_view, const ValueInfoProto*> declared;
    for (const std::vector<ValueInfoProto>* list : {&graph.output, &graph.input, &graph.value_info}) {
        for (const ValueInfoProto& value : *list) {
            declared.emplace(value.name, &value);
        }
    }
    std::vector<ValueInfoProto> fetched;
    for (const std::string_view name : *names) {
        if (name.find('\0') != std::string_view::npos) {
            return Error(ErrorKind::unsupported,
                         concat("cannot fetch ", quote(name), ": ONNX Runtime ends a name at a zero byte"));
        }
        const auto found = declared.find(name);
        fetched.push_back(found != declared.end() ? *found->second : ValueInfoProto{.name = name});
    }

    const std::vector<std::string_view> old_outputs = names_of(graph.output);
    std::unordered_set<std::string_view> outputs(old_outputs.begin(), old_outputs.end());
    for (const ValueInfoProto& value : fetched) {
        if (outputs.insert(value.name).second) {
            graph.output.push_back(value);
        }
    }
    return fetched;
}

}  // namespace onnxio::detail::ort
