#pragma once

#include <cstddef>
#include <memory>

#include "onnxio/shapes/detail/annotator.hpp"
#include "onnxio/shapes/detail/engine.hpp"
#include "onnxio/shapes/detail/node_inference.hpp"

// The bodies of `node_inference.hpp`.
namespace onnxio::detail::inference {

/// A body often declares the shapes of the iteration that its exporter traced. The counter and the
/// condition of a `Loop` are different: their declared rank decides what a runtime passes.
inline void forget_declarations(NodeProto& node) {
    const std::size_t first_input = is_op(node, "Loop") ? 2 : 0;
    for_each_subgraph(node, [&](GraphProto& body) {
        body.value_info.clear();
        for (std::size_t i = first_input; i < body.input.size(); ++i) {
            body.input[i].type.reset();
        }
        for (ValueInfoProto& output : body.output) {
            output.type.reset();
        }
        for (NodeProto& inner : body.node) {
            forget_declarations(inner);
        }
    });
}

struct NodeInference::Parts {
    Parts(const ModelProto& whole, const ops::Catalogue& operators)
        : model{.ir_version = whole.ir_version,
                .opset_import = whole.opset_import,
                .functions = whole.functions},
          catalogue(operators),
          engine(model, no_rules, catalogue, true),
          frame{.opsets = imported_versions(model.opset_import)} {}

    ModelProto model;
    ops::Catalogue catalogue;
    RuleTable no_rules;
    Engine engine;
    Frame frame;
    Scope scope{nullptr, NameMap<Slot>()};
};

ONNXIO_API NodeInference::NodeInference(const ModelProto& model, const ops::Catalogue& catalogue)
    : parts_(std::make_unique<Parts>(model, catalogue)) {
    for (FunctionProto& function : parts_->model.functions) {
        function.value_info.clear();
        for (NodeProto& node : function.node) {
            forget_declarations(node);
        }
    }
}

ONNXIO_API NodeInference::~NodeInference() = default;

ONNXIO_API void NodeInference::apply(Step& step) {
    parts_->engine.run_step({parts_->scope, parts_->frame, {nullptr, "node"}}, step);
}

ONNXIO_API void NodeInference::name_sizes(Shape& shape) {
    parts_->engine.name_sizes(shape);
}

ONNXIO_API void refine_declaration(ValueInfoProto& info, const Type& type) {
    Annotator(empty_value<GraphProto>(), false, NameTable()).refine(info, type);
}

}  // namespace onnxio::detail::inference
