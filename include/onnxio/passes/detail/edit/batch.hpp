#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/unique_names.hpp"
#include "onnxio/graph/sort.hpp"
#include "onnxio/passes/batch.hpp"
#include "onnxio/passes/detail/edit/batch_proof.hpp"
#include "onnxio/passes/detail/named_values.hpp"

namespace onnxio::detail::batching {

inline Error refusal(std::string_view cause, ErrorKind kind = ErrorKind::unsupported) {
    return {kind, concat("cannot change the batch: ", cause)};
}

/// A declaration that lacks the axis stays as it is.
inline void declare_size(ir::Graph& graph, ir::Value& value, std::int64_t axis, const Dim& size) {
    if (!declared_shape(value).has_axis(axis)) {
        return;
    }
    TypeProto type = *value.declared_type();
    const DimSpec spec = size.is_symbol() ? DimSpec(size.symbol()) : DimSpec(size.number().value_or(-1));
    type.edit_tensor_type().shape.edit().dim[static_cast<std::size_t>(axis)].value = spec.proto().value;
    graph.declare(value, std::move(type));
}

/// The inputs that have the batch.
struct Sources {
    Batch batch{};
    ir::Value* first = nullptr;  ///< Its first axis tells the old size.
    Layouts layouts{};
};

/// A number counts as the batch only on a first axis, and a symbol on any.
inline Result<Sources> find_sources(const ir::Block& main, const Dim& wanted, const Log& log) {
    Sources sources;
    Dim old;
    UniqueNames symbols;
    for (ir::Value* input : main.inputs()) {
        const Shape shape = input->is_initializer() ? Shape() : declared_shape(*input);
        if (sources.first == nullptr && shape.size() > 0) {
            sources.first = input;
            old = shape[0];
        }
        for (std::int64_t axis = 0; axis < shape.size(); ++axis) {
            symbols.take(shape[axis].symbol());
            const bool is_batch = shape[axis] == old && (axis == 0 || old.is_symbol());
            if (is_batch ? !sources.layouts.emplace(input, Layout{axis}).second
                         : shape[axis] == wanted && wanted.is_symbol()) {
                return refusal(concat(quote(shape[axis].symbol()), " also names axis ", axis,
                                      " of the input ", quote(input->name())),
                               ErrorKind::invalid_argument);
            }
        }
        if (shape.size() > 0 && !sources.layouts.contains(input)) {
            log.warning(concat("the input ", quote(input->name()), " keeps its shape ",
                               printable(shape.str()), ", which does not start as that of ",
                               quote(sources.first->name())));
        }
    }
    if (sources.first == nullptr) {
        return refusal("no input is declared with an axis", ErrorKind::invalid_argument);
    }
    sources.batch = {symbols.make("batch"), old == 0 ? std::nullopt : old.number()};
    return sources;
}

inline Result<void> prove(const ir::Block& main, Proof& proof) {
    for (ir::Node* node : main.nodes()) {
        if (const Obstacle obstacle = node->is_removed() ? Obstacle() : proof.pass(*node);
            !obstacle.empty()) {
            return refusal(concat("the ", node_text(node->proto()), ' ', obstacle));
        }
    }
    for (const ir::Value* output : main.outputs()) {
        const Layout* layout = proof.layout_of(output);
        if (proof.is_sizes(output) || (layout != nullptr && layout->outer != 1)) {
            return refusal(concat("the ", node_text(output->producer()->proto()), " gives the output ",
                                  quote(output->name()), ", which does not hold one sample after another"));
        }
    }
    return {};
}

inline Result<void> change_batch(ir::Graph& graph, const Dim& wanted, const Log& log) {
    const Result<Sources> sources = find_sources(graph.main_block(), wanted, log);
    if (!sources) {
        return sources.error();
    }
    for (ir::Value* input : graph.main_block().inputs()) {
        if (const auto found = sources->layouts.find(input); found != sources->layouts.end()) {
            declare_size(graph, *input, found->second.axis, sources->batch.size());
        }
    }
    Repairs repairs(graph, sources->batch, *sources->first);
    Proof proof(sources->batch, sources->layouts, repairs);
    if (Result<void> proved = prove(graph.main_block(), proof); !proved) {
        return proved;
    }
    for (ir::Value* value : values_of(graph.main_block())) {
        if (const Layout* layout = proof.layout_of(value)) {
            declare_size(graph, *value, layout->axis, layout->share * wanted);
        }
    }
    if (wanted.is_number()) {
        repairs.fold();
    }
    return {};
}

}  // namespace onnxio::detail::batching

namespace onnxio {

ONNXIO_API Result<void> try_set_batch(ModelProto& model, const DimSpec& batch, const BatchOptions& options) {
    const shapes::Dim wanted = detail::inference::declared_dim(batch.proto());
    if (!wanted.is_known() || wanted == 0) {
        return Error(ErrorKind::invalid_argument,
                     "the batch must be a size from 1 up, or the name of a symbol");
    }
    ModelProto sorted = model;
    if (Result<void> result = try_topological_sort(sorted); !result) {
        return result;
    }
    ir::Graph graph(std::move(sorted));
    if (graph.flaw()) {
        return *graph.flaw();
    }
    Result<void> result = detail::batching::change_batch(graph, wanted, options.log);
    if (result) {
        detail::reserve_main_names(graph);
        model = graph.finish();
    }
    return result;
}

}  // namespace onnxio
