#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/visit.hpp"
#include "onnxio/ir/graph.hpp"
#include "onnxio/passes/check.hpp"
#include "onnxio/passes/convert_opset.hpp"
#include "onnxio/passes/detail/check/values.hpp"
#include "onnxio/passes/detail/releases.hpp"
#include "onnxio/passes/inline_functions.hpp"
#include "onnxio/tensor/sparse.hpp"

// What each IR version can hold.
namespace onnxio::detail::opsets {

/// Removes what an IR version lacks and no computation depends on, and says what that was.
class NoteDropper {
public:
    explicit NoteDropper(std::int64_t ir_version) : ir_version_(ir_version) {}

    std::set<std::string_view> run(ModelProto& model) && {
        drop(11, "device configurations", model.configuration);
        for (FunctionProto& function : model.functions) {
            drop(10, metadata, function.metadata_props);
            drop(10, "value_info in functions", function.value_info);
        }
        for_each_graph(model, [&](GraphProto& graph) {
            drop(10, metadata, graph.metadata_props);
            drop(5, "quantization annotations", graph.quantization_annotation);
            for (std::vector<ValueInfoProto>* values : {&graph.input, &graph.output, &graph.value_info}) {
                for (ValueInfoProto& value : *values) {
                    drop(10, metadata, value.metadata_props);
                }
            }
        });
        for_each_node(model, [&](NodeProto& node) {
            drop(11, "device configurations", node.device_configurations);
            drop(10, metadata, node.metadata_props);
        });
        for_each_tensor(model, [&](TensorProto& tensor) { drop(10, metadata, tensor.metadata_props); });
        return std::move(dropped_);
    }

private:
    static constexpr std::string_view metadata = "the metadata of graphs, nodes, values and tensors";

    template <class Note>
    void drop(std::int64_t since, std::string_view what, std::vector<Note>& notes) {
        if (since > ir_version_ && !notes.empty()) {
            notes.clear();
            dropped_.insert(what);
        }
    }

    std::int64_t ir_version_;
    std::set<std::string_view> dropped_;
};

/// What the model has, apart from notes, that came after this IR version.
inline std::vector<Finding> newer_features(ModelProto model, std::int64_t ir_version) {
    NoteDropper(ir_version).run(model);
    model.ir_version = ir_version;
    std::vector<Finding> features = check_with(model, {});
    if (!features.empty()) {
        model.ir_version = IR_VERSION_NEWEST;
        std::set<std::pair<std::string, std::string>> at_any_version;
        for (Finding& finding : check_with(model, {})) {
            at_any_version.emplace(std::move(finding.path), std::move(finding.message));
        }
        std::erase_if(features, [&](const Finding& finding) {
            return at_any_version.contains({finding.path, finding.message});
        });
    }
    // A value can have a type that no declaration shows.
    for_each_node(std::as_const(model), [&](const NodeProto& node) {
        for (const AttributeProto& attribute : node.attribute) {
            const auto type = static_cast<TensorProto::DataType>(attribute.i.value());
            const bool names_type = attribute.name == "to" || attribute.name.ends_with("dtype");
            if (names_type && is_default_domain(node.domain) && element_type_since(type) > ir_version) {
                features.push_back(
                    {.message = concat("the ", node_text(node), " makes ", type_name(type),
                                       ", which came with IR version ", element_type_since(type))});
            }
        }
    });
    return features;
}

/// Below IR version 4, each initializer is an input of the main graph and yet a constant.
inline void set_ir_version(ModelProto& model, std::int64_t ir_version) {
    if (model.ir_version < 3) {
        for_each_node(model, [](NodeProto& node) {
            for (AttributeProto& attribute : node.attribute) {
                attribute.type = attribute_type(attribute);
            }
        });
        if (model.opset_import.empty()) {
            model.opset_import.push_back({.domain = "", .version = 1});
        }
    }
    const bool was_listed = model.ir_version >= 1 && model.ir_version < 4;
    if (was_listed == (ir_version < 4)) {
        model.ir_version = ir_version;
        return;
    }
    ir::Graph graph(std::move(model));
    graph.model().ir_version = ir_version;
    for (ir::Block* block : ir_version < 4 ? graph.blocks() : std::vector<ir::Block*>()) {
        for (ir::Value* value :
             block->owner() != nullptr ? block->initializers() : std::vector<ir::Value*>()) {
            if (value->constant() != nullptr) {
                graph.replace_uses(*value, graph.add_constant(*block, *value->constant()));
                graph.remove(*value);
            }
        }
    }
    model = graph.finish();
}

inline bool has_input_defaults(const ModelProto& model) {
    return model.ir_version >= 4 && real_inputs(*model.graph).size() != model.graph->input.size();
}

/// That of the release which brought the model's opsets, unless the model needs a later one.
inline std::int64_t suitable_ir_version(const ModelProto& model) {
    std::int64_t version = has_input_defaults(model) ? 4 : 3;
    for (const OperatorSetIdProto& opset : model.opset_import) {
        const std::int64_t release = ir_version_for(opset.domain, opset.version);
        version = (std::max)(version, is_default_domain(opset.domain)
                                          ? release
                                          : (std::min)(release, model.ir_version.value()));
    }
    const auto suffices = [&] {
        ModelProto trial = model;
        set_ir_version(trial, version);
        return newer_features(std::move(trial), version).empty();
    };
    while (version < model.ir_version && version < IR_VERSION_NEWEST && !suffices()) {
        ++version;
    }
    return version;
}

inline Result<void> make_initializers_dense(ModelProto& model, const Limits& limits) {
    Result<void> result;
    for_each_graph(model, [&](GraphProto& graph) {
        for (const SparseTensorProto& sparse : std::exchange(graph.sparse_initializer, {})) {
            if (Result<TensorProto> dense = try_to_dense(sparse, limits)) {
                graph.initializer.push_back(*std::move(dense));
            } else {
                result = dense.error();
            }
        }
    });
    return result;
}

inline bool needs_inlining(const ModelProto& model, std::int64_t ir_version) {
    return std::any_of(model.functions.begin(), model.functions.end(), [&](const FunctionProto& function) {
        return ir_version < (!function.overload.empty() ? 10 : !function.attribute_proto.empty() ? 9 : 8);
    });
}

/// Rewrites or drops what it can, and adds a sentence to `changes` for each kind of thing.
inline Result<void> rewrite_for(ModelProto& model, std::int64_t ir_version, const Limits& limits,
                                std::vector<std::string>& changes) {
    if (needs_inlining(model, ir_version)) {
        changes.emplace_back("inlined the model's functions");
        if (Result<void> inlined = try_inline_functions(model, {.limits = limits}); !inlined) {
            return inlined;
        }
    }
    if (Result<void> dense = ir_version < 6 ? make_initializers_dense(model, limits) : Result<void>();
        !dense) {
        return dense;
    }
    if (ir_version < 7 && !model.training_info.empty()) {
        return Error(ErrorKind::unsupported, "training information came with IR version 7");
    }
    for (const std::string_view what : NoteDropper(ir_version).run(model)) {
        changes.push_back(concat("dropped ", what));
    }
    if (ir_version < 4 && has_input_defaults(model)) {
        changes.emplace_back("made constants of the inputs that had defaults");
    }
    set_ir_version(model, ir_version);
    return {};
}

}  // namespace onnxio::detail::opsets

namespace onnxio {

ONNXIO_API Result<void> try_convert_ir_version(ModelProto& model, std::int64_t ir_version,
                                               const ConvertOptions& options) {
    using detail::concat;
    const std::string refusal = concat("cannot convert to IR version ", ir_version, ": ");
    if (ir_version < 3 || ir_version > IR_VERSION_NEWEST) {
        return Error(ErrorKind::invalid_argument,
                     concat(refusal, "the choices are 3 to ", IR_VERSION_NEWEST));
    }
    ModelProto converted = model;
    std::vector<std::string> changes;
    if (const Result<void> done = detail::opsets::rewrite_for(converted, ir_version, options.limits, changes);
        !done) {
        return Error(done.error().kind(), refusal + done.error().cause());
    }
    std::vector<std::string> reasons;
    for (const Finding& feature : detail::opsets::newer_features(converted, ir_version)) {
        const std::string_view cause =
            std::string_view(feature.message).substr(0, feature.message.rfind(", but "));
        reasons.push_back(concat(cause, feature.path.empty() ? "" : concat(" (in ", feature.path, ')')));
    }
    if (!reasons.empty()) {
        return Error(ErrorKind::unsupported, refusal + detail::join(reasons, "; "));
    }
    for (const std::string& change : changes) {
        options.log.warning(concat("for IR version ", ir_version, ", ", change));
    }
    if (const std::int64_t opset = find_opset(converted).value_or(0);
        detail::ir_version_for("", opset) > ir_version) {
        options.log.warning(concat("opset ", opset, " is newer than IR version ", ir_version,
                                   ", so a runtime may refuse the opset too"));
    }
    model = std::move(converted);
    return {};
}

}  // namespace onnxio
