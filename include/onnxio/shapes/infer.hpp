#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/graph/finding.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/schema/model.hpp"
#include "onnxio/shapes/context.hpp"

namespace onnxio::detail::inference {
struct Inferred;
}  // namespace onnxio::detail::inference

namespace onnxio {

struct InferOptions {
    /// Rules for further operators. They outrank the built-in rules and the model's functions.
    std::vector<shapes::Rule> rules{};
    /// An added operator without a rule gets the types that its signature gives.
    ops::Catalogue catalogue{};
    /// Also writes sizes such as `(height+1)//2`, and puts them in place of names that no input has.
    bool expressions = false;
};

/// Adds the type and shape of every value that can be told to the outputs and `value_info` of the graph
/// and its subgraphs. A declaration is only ever refined. One that the graph contradicts is an error
/// among the findings, as is a node that cannot run; an operator without a rule is a warning.
ONNXIO_API std::vector<Finding> infer_shapes(ModelProto& model, const InferOptions& options = {});

/// What inference knows of every value, without changing the model. It points into the model, so make a new
/// one after an edit.
class InferredValues {
public:
    ONNXIO_API explicit InferredValues(const ModelProto& model, const InferOptions& options = {});
    explicit InferredValues(const ModelProto&&, const InferOptions& = {}) = delete;

    /// An input, an initializer or a node's output of the main graph. Any other name reads as unknown.
    ONNXIO_API const shapes::Value& operator[](std::string_view name) const noexcept;
    /// The same in any graph of the model, for the names that this graph itself defines.
    ONNXIO_API const shapes::Value& in(const GraphProto& graph, std::string_view name) const noexcept;

    /// As `infer_shapes` returns them.
    ONNXIO_API const std::vector<Finding>& findings() const noexcept;

private:
    std::shared_ptr<const detail::inference::Inferred> inferred_;
};

}  // namespace onnxio
