#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/passes/extract.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"
#include "onnxio/tensor/type_text.hpp"

namespace onnxio::detail {

/// Copies the part of a graph that computes some values from others.
class Extractor {
public:
    explicit Extractor(const GraphProto& graph) : graph_(graph), index_(graph), is_kept_(graph.node.size()) {}

    Result<GraphProto> extract(const std::vector<String>& inputs, const std::vector<String>& outputs) {
        GraphProto part{
            .name = graph_.name, .doc_string = graph_.doc_string, .metadata_props = graph_.metadata_props};
        Result<void> result = declare(inputs, given_, part.input);
        result = result ? declare(outputs, wanted_, part.output) : result;
        result = result ? mark_needs(outputs) : result;
        if (!result) {
            return result.error();
        }
        copy_nodes(part);
        copy_values(part);
        return part;
    }

private:
    Result<void> declare(const std::vector<String>& names, NameTable& seen,
                         std::vector<ValueInfoProto>& infos) const {
        for (const String& name : names) {
            if (!index_.defines(name)) {
                std::vector<std::string_view> known;
                for_each_definition(graph_, [&](const String& other) { known.push_back(other); });
                return Error(ErrorKind::invalid_argument,
                             concat("the graph has no value ", quote(name), suggestion(name, known)));
            }
            if (!seen.insert(name).second) {
                return Error(ErrorKind::invalid_argument, concat(quote(name), " is listed twice"));
            }
            const ValueInfoProto* declared = index_.value_info(name);
            ValueInfoProto& info = infos.emplace_back(declared != nullptr ? *declared : ValueInfoProto{name});
            if (const TensorProto* tensor = index_.initializer(name);
                tensor != nullptr && !info.type.has_value()) {
                info.type = type_of(*tensor);
            }
        }
        return {};
    }

    /// Walks back from the outputs until it meets the inputs.
    Result<void> mark_needs(std::vector<String> pending) {
        NameTable fed;
        const std::vector<ValueInfoProto> fed_inputs = real_inputs(graph_);
        for (const ValueInfoProto& input : fed_inputs) {
            fed.insert(input.name);
        }
        while (!pending.empty()) {
            const String name = std::move(pending.back());
            pending.pop_back();
            if (given_.contains(name) || !needed_.insert(name).second) {
                continue;
            }
            if (fed.contains(name) || !index_.defines(name)) {
                return Error(ErrorKind::invalid_argument, concat("the outputs depend on ", quote(name),
                                                                 ", which is not among the inputs"));
            }
            if (const std::optional<std::size_t> node = index_.producer(name); node && !is_kept_[*node]) {
                is_kept_[*node] = true;
                for_each_read(graph_.node[*node], [&](const String& read) { pending.push_back(read); });
            }
        }
        return {};
    }

    /// A node that is kept for one output may have another that is now an input, and must rename it.
    void copy_nodes(GraphProto& part) const {
        std::optional<UniqueNames> names;
        for (std::size_t i = 0; i < graph_.node.size(); ++i) {
            if (!is_kept_[i]) {
                continue;
            }
            for (String& output : part.node.emplace_back(graph_.node[i]).output) {
                if (given_.contains(output)) {
                    if (!names) {
                        names.emplace().take_values(graph_);
                    }
                    output = names->make(output + "_unused");
                }
            }
        }
    }

    void copy_values(GraphProto& part) const {
        const auto copy = [&](const auto& from, auto& to, auto is_wanted) {
            std::copy_if(from.begin(), from.end(), std::back_inserter(to), is_wanted);
        };
        const auto is_needed = [&](const auto& named) { return needed_.contains(named.name); };
        copy(graph_.initializer, part.initializer, is_needed);
        copy(graph_.input, part.input, is_needed);  // Those that have an initializer.
        copy(graph_.sparse_initializer, part.sparse_initializer,
             [&](const SparseTensorProto& sparse) { return is_needed(*sparse.values); });
        copy(graph_.value_info, part.value_info,
             [&](const ValueInfoProto& info) { return is_needed(info) && !wanted_.contains(info.name); });
        copy(graph_.quantization_annotation, part.quantization_annotation,
             [&](const TensorAnnotation& annotation) {
                 const auto& parameters = annotation.quant_parameter_tensor_names;
                 const auto is_there = [&](const StringStringEntryProto& entry) {
                     return needed_.contains(entry.value);
                 };
                 return (needed_.contains(annotation.tensor_name) ||
                         given_.contains(annotation.tensor_name)) &&
                        std::all_of(parameters.begin(), parameters.end(), is_there);
             });
    }

    const GraphProto& graph_;
    GraphIndex index_;
    NameTable given_;
    NameTable wanted_;
    NameTable needed_;
    std::vector<bool> is_kept_;
};

inline bool are_typed(const GraphProto& graph, const std::vector<String>& names) {
    const GraphIndex index(graph);
    return std::all_of(names.begin(), names.end(), [&](const String& name) {
        const ValueInfoProto* info = index.value_info(name);
        if (info == nullptr || !info->type.has_value()) {
            return index.initializer(name) != nullptr;
        }
        return !info->type->has_tensor_type() || info->type->tensor_type().shape.has_value();
    });
}

inline void remove_uncalled_functions(ModelProto& model) {
    const FunctionTable table(model.functions);
    const std::vector<bool> is_called = called_from(*model.graph, table, calls_among(model.functions, table));
    std::vector<FunctionProto> all = std::exchange(model.functions, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (is_called[i]) {
            model.functions.push_back(std::move(all[i]));
        }
    }
}

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API Result<ModelProto> try_extract(ModelProto model, const std::vector<String>& inputs,
                                          const std::vector<String>& outputs) {
    if (!detail::are_typed(*model.graph, inputs) || !detail::are_typed(*model.graph, outputs)) {
        detail::inference::annotate_fully(model);
    }
    Result<GraphProto> part = detail::Extractor(*model.graph).extract(inputs, outputs);
    if (!part) {
        return part.error();
    }
    model.graph = *std::move(part);
    model.training_info.clear();
    detail::remove_uncalled_functions(model);
    return model;
}

}  // namespace onnxio
