#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "onnxio/core/detail/walk.hpp"
#include "onnxio/io/detail/distinct_names.hpp"
#include "onnxio/io/detail/placement.hpp"
#include "onnxio/io/weights.hpp"

namespace onnxio {
namespace detail {

struct NamedWeight {
    std::string name;
    const TensorProto* tensor;
};

inline std::vector<NamedWeight> named_weights(const ModelProto& model) {
    std::vector<NamedWeight> weights;
    walk<GraphProto>(model, [&](const GraphProto& graph, const FieldPath& /*path*/) {
        for (const TensorProto& tensor : graph.initializer) {
            weights.push_back({tensor.name.str(), &tensor});
        }
        for (const NodeProto& node : graph.node) {
            const bool is_constant =
                node.op_type == "Constant" && (node.domain.empty() || node.domain == "ai.onnx");
            if (is_constant && !node.output.empty() && !node.attribute.empty() &&
                node.attribute[0].t.has_value()) {
                weights.push_back({node.output[0].str(), &*node.attribute[0].t});
            }
        }
    });
    make_names_distinct(weights);
    return weights;
}

/// `weight` with the values of `given`.
inline Result<TensorProto> with_values(const TensorProto& weight, const TensorProto& given) {
    if (weight.data_type != given.data_type || weight.dims != given.dims) {
        return tensor_error(
            given.name,
            concat("it is ", type_name(given.data_type), dims_text(given.dims), ", but the model's is ",
                   type_name(weight.data_type), dims_text(weight.dims)),
            ErrorKind::invalid_argument);
    }
    Box<TensorProto> next =
        is_external(weight) ? as_reference(weight, weight.external_data) : without_payload(weight);
    if (given.data_type == TensorProto::STRING) {
        if (const Result<void> fits = try_check_payload(given); !fits) {
            return fits.error();
        }
        next.edit().string_data = given.string_data;
    } else if (const Result<Bytes> values = movable_bytes(given)) {
        next.edit().raw_data = *values;
    } else {
        return values.error();
    }
    return std::move(next.edit());
}

}  // namespace detail

ONNXIO_API std::vector<TensorProto> weights_of(const ModelProto& model) {
    std::vector<TensorProto> tensors;
    for (const detail::NamedWeight& weight : detail::named_weights(model)) {
        tensors.emplace_back(*weight.tensor).name = weight.name;
    }
    return tensors;
}

ONNXIO_API Result<ReplacedWeights> try_replace_weights(ModelProto& model,
                                                       std::span<const TensorProto> tensors) {
    std::unordered_map<std::string_view, const TensorProto*> unused;
    for (const TensorProto& tensor : tensors) {
        if (!unused.emplace(tensor.name, &tensor).second) {
            return detail::tensor_error(tensor.name, "it is given twice", ErrorKind::invalid_argument);
        }
    }
    ReplacedWeights names;
    std::vector<std::pair<const TensorProto*, TensorProto>> changes;
    for (const detail::NamedWeight& weight : detail::named_weights(model)) {
        const auto given = unused.extract(weight.name);
        (given ? names.replaced : names.only_in_model).push_back(weight.name);
        if (given) {
            Result<TensorProto> next = detail::with_values(*weight.tensor, *given.mapped());
            if (!next) {
                return next.error();
            }
            changes.emplace_back(weight.tensor, std::move(*next));
        }
    }
    for (const TensorProto& tensor : tensors) {
        if (unused.contains(tensor.name)) {
            names.only_given.push_back(tensor.name);
        }
    }
    for (auto& [weight, next] : changes) {
        const_cast<TensorProto&>(*weight) = std::move(next);  // the walk is compiled once, for const models
    }
    return names;
}

}  // namespace onnxio
