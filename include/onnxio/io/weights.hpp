#pragma once

#include <span>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/model.hpp"

// A model's weights are the dense initializers and the tensors of the Constant nodes, in all of its graphs.
// Each goes by the name of its value. Where subgraphs repeat a name, the later ones get "#2", "#3" and so on.
namespace onnxio {

/// The copies share their `raw_data` with the model.
ONNXIO_API std::vector<TensorProto> weights_of(const ModelProto& model);

/// The names that `replace_weights` met.
struct ReplacedWeights {
    std::vector<String> replaced{};
    std::vector<String> only_in_model{};  ///< These weights keep their values.
    std::vector<String> only_given{};     ///< These tensors were not used.
};

/// Gives each weight the values of the tensor of its name. A tensor of another type or shape is an error, and
/// leaves the model unchanged. A weight that was in a data file goes to one again when the model is saved.
ONNXIO_API Result<ReplacedWeights> try_replace_weights(ModelProto& model,
                                                       std::span<const TensorProto> tensors);

inline ReplacedWeights replace_weights(ModelProto& model, std::span<const TensorProto> tensors) {
    return try_replace_weights(model, tensors).value();
}

}  // namespace onnxio
