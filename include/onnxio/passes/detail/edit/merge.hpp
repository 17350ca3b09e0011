#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/edit/merge_links.hpp"
#include "onnxio/passes/detail/edit/merge_versions.hpp"
#include "onnxio/passes/detail/named_values.hpp"
#include "onnxio/passes/detail/withhold_shapes.hpp"
#include "onnxio/passes/model_edits.hpp"

namespace onnxio::detail::merging {

/// Each once, of the graph and its subgraphs.
inline std::vector<String> defined_names(const GraphProto& root) {
    std::vector<String> names;
    NameTable seen;
    for_each_graph(root, [&](const GraphProto& graph) {
        for_each_definition(graph, [&](const String& name) {
            if (!name.empty() && seen.insert(name).second) {
                names.push_back(name);
            }
        });
    });
    return names;
}

/// How the names of the two models change, so that only the linked values share theirs.
struct Naming {
    std::vector<Renaming> first{};
    std::vector<Renaming> second{};
    std::vector<NodeProto> copies{};  ///< They make the linked inputs that cannot take their source's name.
};

/// A name goes to an end of the merged model before an inner value, and to the first model before the second.
/// `first` has lost its connected outputs.
inline Naming settle_names(const GraphProto& first, const GraphProto& second,
                           const std::vector<Connection>& links, const Log& log) {
    NameMap<String> sources;  // By the inputs that take their names.
    NameTable first_ends;
    NameTable linked;
    NameTable taken;
    for (const auto& [output, input] : links) {
        linked.insert(input);
        const bool passes_through = find_named(second.output, input) != nullptr;
        if ((!passes_through || output == input) && taken.insert(output).second) {
            sources[input] = output;
        }
    }
    for (const auto* ends : {&first.input, &first.output}) {
        for (const ValueInfoProto& end : *ends) {
            first_ends.insert(end.name);
        }
    }
    const auto is_second_end = [&](const String& name) {
        return !sources.contains(name) &&
               (find_named(second.output, name) != nullptr ||
                (!linked.contains(name) && find_named(second.input, name) != nullptr));
    };

    Naming naming;
    UniqueNames names;
    names.take_values(first);
    names.take_values(second);
    const std::vector<String> first_names = defined_names(first);
    NameMap<String> in_first;
    for (const String& name : first_names) {
        in_first[name] = name;
        if (!first_ends.contains(name) && is_second_end(name)) {
            in_first[name] = naming.first.emplace_back(Renaming{name, names.make(name)}).to;
        }
    }
    const std::vector<String> second_names = defined_names(second);
    NameMap<String> in_second;
    for (const String& name : second_names) {
        const String* holder = in_first.find(name);
        String& settled = in_second[name];
        if (const String* source = sources.find(name)) {
            settled = in_first[*source];
        } else {
            settled = holder != nullptr && *holder == name ? names.make(name) : name;
        }
        if (settled != name) {
            naming.second.push_back({name, settled});
        }
        if (settled != name && is_second_end(name)) {
            log.warning(
                concat("both models have ", quote(name), ", so the second's is now ", quote(settled)));
        }
    }
    for (const auto& [output, input] : links) {
        if (!sources.contains(input)) {
            naming.copies.push_back(make_node("Identity", {in_first[output]}, {in_second[input]}));
        }
    }
    return naming;
}

template <class T>
void append(std::vector<T>& list, std::vector<T>& more) {
    list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

/// Adds the entries whose `key` the list lacks.
template <class T>
void append_new(std::vector<T>& list, const std::vector<T>& more, String T::* key) {
    for (const T& entry : more) {
        if (std::none_of(list.begin(), list.end(), [&](const T& old) { return old.*key == entry.*key; })) {
            list.push_back(entry);
        }
    }
}

/// What `first` defines is no longer an input of `second`, nor has it a default there.
inline void append_graph(GraphProto& first, GraphProto& second) {
    UniqueNames defined;
    for_each_definition(first, [&](const String& name) { defined.take(name); });
    NameTable fed;
    const std::vector<ValueInfoProto> inputs = std::exchange(second.input, {});
    for (const ValueInfoProto& input : inputs) {
        if (defined.take(input.name)) {
            first.input.push_back(input);
        } else {
            fed.insert(input.name);
        }
    }
    std::erase_if(second.initializer, [&](const TensorProto& tensor) { return fed.contains(tensor.name); });
    std::erase_if(second.sparse_initializer,
                  [&](const SparseTensorProto& tensor) { return fed.contains(tensor.values->name); });
    UniqueNames node_names;
    for (const NodeProto& node : first.node) {
        node_names.take(node.name);
    }
    for (NodeProto& node : second.node) {
        node.name = node.name.empty() ? node.name : node_names.make(node.name);
    }
    append(first.node, second.node);
    append(first.initializer, second.initializer);
    append(first.sparse_initializer, second.sparse_initializer);
    append(first.value_info, second.value_info);
    append(first.quantization_annotation, second.quantization_annotation);
    append_new(first.output, second.output, &ValueInfoProto::name);
    append_new(first.metadata_props, second.metadata_props, &StringStringEntryProto::key);
}

/// The connected outputs of `first` become inner values, which keep their declarations. Gives their names.
inline Result<std::vector<String>> join_graphs(ModelProto& first, ModelProto& second,
                                               const MergeOptions& options) {
    const Result<std::vector<Connection>> connections =
        connections_of(*first.graph, *second.graph, options.connections);
    const Result<std::vector<Connection>> links =
        connections ? link(first, second.graph.edit(), *connections) : connections;
    if (!links) {
        return links.error();
    }
    trim_value_info(first.graph.edit());
    trim_value_info(second.graph.edit());
    for (const Connection& connection : *connections) {
        GraphProto& graph = first.graph.edit();
        if (const ValueInfoProto* output = find_named(graph.output, connection.output)) {
            graph.value_info.push_back(*output);
            std::erase_if(graph.output,
                          [&](const ValueInfoProto& info) { return info.name == connection.output; });
        }
    }
    Naming naming = settle_names(*first.graph, *second.graph, *links, options.log);
    Result<void> result = try_rename_values(first, naming.first);
    result = result ? try_rename_values(second, naming.second) : result;
    if (!result) {
        return result.error();
    }
    std::vector<String> joints;
    for (const Connection& connection : *connections) {
        const auto renamed =
            std::find_if(naming.first.begin(), naming.first.end(),
                         [&](const Renaming& other) { return other.from == connection.output; });
        const String name = renamed != naming.first.end() ? renamed->to : connection.output;
        if (find_named(first.graph->input, name) == nullptr) {
            joints.push_back(name);
        }
    }
    append(first.graph.edit().node, naming.copies);
    append_graph(first.graph.edit(), second.graph.edit());
    trim_value_info(first.graph.edit());
    return joints;
}

/// The first error that inference finds, or nothing.
inline std::string contradiction_in(const ModelProto& model) {
    const InferredValues values(model);
    for (const Finding& finding : values.findings()) {
        if (finding.severity == Severity::error) {
            return finding.message;
        }
    }
    return {};
}

inline Result<void> prepare(ModelProto& model, const ModelProto& other, std::string_view which,
                            const Log& log) {
    if (!model.training_info.empty()) {
        log.warning(concat("the training information of the ", which, " model is left out"));
        model.training_info.clear();
    }
    // Joining could give a meaning to a name that has none.
    if (const std::vector<String> undefined = outer_values(*model.graph); !undefined.empty()) {
        return refusal(
            concat("the ", which, " reads ", quote(undefined.front()), ", which it does not define"));
    }
    const Result<void> raised = raise_opsets(model, other, log);
    return raised
               ? raised
               : Error(raised.error().kind(), concat("cannot bring the ", which,
                                                     " model to the other's opset: ", raised.error().what()));
}

}  // namespace onnxio::detail::merging

namespace onnxio {

ONNXIO_API Result<ModelProto> try_merge_models(ModelProto first, ModelProto second,
                                               const MergeOptions& options) {
    using namespace detail::merging;
    const bool were_sound = contradiction_in(first).empty() && contradiction_in(second).empty();
    Result<void> result = prepare(first, second, "first", options.log);
    result = result ? prepare(second, first, "second", options.log) : result;
    result = result ? raise_ir_version(first, second, options.log) : result;
    result = result ? raise_ir_version(second, first, options.log) : result;
    if (!result) {
        return result.error();
    }
    separate_functions(first, second);
    const Result<std::vector<String>> joints = join_graphs(first, second, options);
    if (!joints) {
        return joints.error();
    }
    for (const OperatorSetIdProto& opset : second.opset_import) {
        if (!detail::imported_version(first.opset_import, opset.domain)) {
            first.opset_import.push_back(opset);
        }
    }
    append(first.functions, second.functions);
    append_new(first.metadata_props, second.metadata_props, &StringStringEntryProto::key);
    append_new(first.configuration, second.configuration, &DeviceConfigurationProto::name);
    if (const std::string cause = were_sound ? contradiction_in(first) : ""; !cause.empty()) {
        return refusal("the second cannot run on what the first gives: " + cause);
    }
    if (were_sound && detail::withhold_shapes(first, *joints)) {
        options.log.warning(
            "a branch that never runs does not fit the sizes that the first model gives, so a runtime may "
            "refuse the merged model; simplifying it removes such branches");
    }
    ir::Graph graph(std::move(first));
    detail::reserve_main_names(graph);
    return graph.finish();
}

}  // namespace onnxio
