#pragma once

#include <memory>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/shapes/detail/step.hpp"

namespace onnxio::detail::inference {

/// The engine, one node at a time, for a graph that is kept in another form than the model's messages.
class NodeInference {
public:
    /// It keeps a copy of the model's functions, without what they declare.
    ONNXIO_API NodeInference(const ModelProto& model, const ops::Catalogue& catalogue);
    ONNXIO_API ~NodeInference();

    /// Fills in the outputs and the failure. The caller sets the rest, and serves `descend`.
    ONNXIO_API void apply(Step& step);

    /// Gives each unknown size a symbol of its own, so that it can be recognised.
    ONNXIO_API void name_sizes(Shape& shape);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// Writes numbers and plain symbols into a declaration, as `infer_shapes` would.
ONNXIO_API void refine_declaration(ValueInfoProto& info, const Type& type);

}  // namespace onnxio::detail::inference
