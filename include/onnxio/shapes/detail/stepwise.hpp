#pragma once

#include <memory>
#include <optional>

#include "onnxio/shapes/detail/annotator.hpp"
#include "onnxio/shapes/detail/engine.hpp"
#include "onnxio/shapes/detail/node_inference.hpp"

// The bodies of `node_inference.hpp`.
namespace onnxio::detail::inference {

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
    : parts_(std::make_shared<Parts>(model, catalogue)) {}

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
