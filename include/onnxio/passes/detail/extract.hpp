#pragma once

#include <algorithm>
#include <cstddef>
#include <unordered_set>
#include <utility>
#include <vector>

#include "onnxio/core/result.hpp"
#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/graph/index.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/passes/detail/named_values.hpp"
#include "onnxio/passes/detail/withhold_shapes.hpp"
#include "onnxio/passes/extract.hpp"
#include "onnxio/shapes/detail/annotate_fully.hpp"

namespace onnxio::detail {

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

inline std::vector<String> names_of(const std::vector<ValueInfoProto>& infos) {
    std::vector<String> names;
    NameTable seen;
    for (const ValueInfoProto& info : infos) {
        if (seen.insert(info.name).second) {
            names.push_back(info.name);
        }
    }
    return names;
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

/// So that inference adds nothing to them.
inline void keep_declarations(ir::Graph& graph, const std::vector<ir::Value*>& values) {
    for (ir::Value* value : values) {
        if (const TypeProto* type = value->declared_type()) {
            graph.declare(*value, *type);
        }
    }
}

/// The first value that the block reads, at any depth, and that neither it nor `given` supplies; or null.
inline const ir::Value* missing_value(const ir::Block& block,
                                      const std::unordered_set<const ir::Value*>& given) {
    std::vector<ir::Node*> nodes = block.nodes();
    nodes.push_back(&block.exit());
    for (const ir::Node* node : nodes) {
        for (const ir::Value* input : node->inputs()) {
            const bool is_source = input != nullptr && input->producer() == nullptr &&
                                   !input->is_initializer() && input->block().owner() == nullptr;
            if (is_source && !given.contains(input)) {
                return input;
            }
        }
        for (const ir::Block* inner : node->blocks()) {
            if (const ir::Value* missing = missing_value(*inner, given)) {
                return missing;
            }
        }
    }
    return nullptr;
}

/// The names of the new ends whose declarations inference adds to.
inline std::vector<String> refined_names(const std::vector<ir::Value*>& inputs,
                                         const std::vector<ir::Value*>& outputs) {
    std::vector<String> names;
    for (const ir::Value* input : inputs) {
        if (!input->is_input()) {
            names.push_back(input->name());
        }
    }
    for (const ir::Value* output : outputs) {
        if (!output->is_input() && !output->is_output()) {
            names.push_back(output->name());
        }
    }
    return names;
}

enum class Declarations { keep, refine };

inline Result<ModelProto> cut_out(ModelProto model, const ExtractOptions& ends, Declarations declarations) {
    model.training_info.clear();
    ir::Graph graph(std::move(model), {.trust_declarations = true});
    ir::Block& main = graph.main_block();
    const Result<std::vector<ir::Value*>> inputs = find_values(main, ends.inputs);
    const Result<std::vector<ir::Value*>> outputs = find_values(main, ends.outputs);
    if (!inputs || !outputs) {
        return inputs ? outputs.error() : inputs.error();
    }
    std::vector<String> refined;
    if (declarations == Declarations::keep) {
        keep_declarations(graph, *inputs);
        keep_declarations(graph, *outputs);
    } else {
        refined = refined_names(*inputs, *outputs);
        reserve_main_names(graph);
    }
    graph.cut(*inputs, *outputs);

    const std::unordered_set<const ir::Value*> given(inputs->begin(), inputs->end());
    if (const ir::Value* missing = missing_value(main, given)) {
        return Error(ErrorKind::invalid_argument, concat("the outputs depend on ", quote(missing->name()),
                                                         ", which is not among the inputs"));
    }
    ModelProto part = graph.finish();
    trim_value_info(part.graph.edit());
    remove_uncalled_functions(part);
    withhold_shapes(part, refined);
    return part;
}

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API Result<ModelProto> try_extract(ModelProto model, const std::vector<String>& inputs,
                                          const std::vector<String>& outputs) {
    if (!detail::are_typed(*model.graph, inputs) || !detail::are_typed(*model.graph, outputs)) {
        detail::inference::annotate_fully(model);
    }
    return detail::cut_out(std::move(model), {inputs, outputs}, detail::Declarations::keep);
}

ONNXIO_API Result<ModelProto> try_extract_part(ModelProto model, const ExtractOptions& options) {
    const ExtractOptions ends{
        .inputs = options.inputs.empty() ? detail::names_of(real_inputs(*model.graph)) : options.inputs,
        .outputs = options.outputs.empty() ? detail::names_of(model.graph->output) : options.outputs};
    Result<ModelProto> part = detail::cut_out(std::move(model), ends, detail::Declarations::refine);
    for (std::size_t i = 0; part && i < options.inputs.size(); ++i) {
        if (const ValueInfoProto& input = part->graph->input[i]; !input.type.has_value()) {
            return Error(ErrorKind::unsupported,
                         detail::concat("the type of ", detail::quote(input.name),
                                        " is neither declared nor inferred, so it cannot become an input"));
        }
    }
    return part;
}

}  // namespace onnxio
