#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/imports.hpp"
#include "onnxio/graph/detail/weights.hpp"
#include "onnxio/graph/summary.hpp"
#include "onnxio/graph/visit.hpp"
#include "onnxio/io/detail/external_tensor.hpp"
#include "onnxio/tensor/payload.hpp"
#include "onnxio/tensor/type_text.hpp"

namespace onnxio::detail {

inline constexpr std::size_t largest_listed = 10;

class WeightCounter {
public:
    WeightCounter(ModelSummary& summary, const Log& log) : summary_(summary), log_(log) {}

    /// Of a graph or a node.
    template <class Holder>
    void add(const Holder& holder) {
        for_each_weight(holder, [this](const String& name, const auto& tensor) { this->add(name, tensor); });
    }

private:
    using Weight = ModelSummary::Weight;

    Weight measure(const String& name, const TensorProto& tensor) const {
        const Result<std::uint64_t> count = try_element_count(tensor.dims);
        if (!count) {
            log_.warning(tensor_error(name, count.error().cause()).what());
        }
        return {name, type_of(tensor), count.value_or(0), payload_size(tensor)};
    }

    void add(const String& name, const TensorProto& tensor) { record(measure(name, tensor)); }

    void add(const String& name, const SparseTensorProto& tensor) {
        Weight weight = measure(name, *tensor.values);
        weight.bytes += measure(name, *tensor.indices).bytes;
        const TypeProto dense = type_of({.dims = tensor.dims});
        weight.type.value = TypeProto::SparseTensor{tensor.values->data_type, dense.tensor_type().shape};
        record(std::move(weight));
    }

    void record(Weight weight) {
        ++summary_.tensors;
        summary_.parameters = saturating_add(summary_.parameters, weight.elements);
        summary_.bytes = saturating_add(summary_.bytes, weight.bytes);

        std::vector<Weight>& largest = summary_.largest;
        const auto is_smaller = [&](const Weight& other) { return other.bytes < weight.bytes; };
        const auto place = std::find_if(largest.begin(), largest.end(), is_smaller);
        largest.insert(place, std::move(weight));
        if (largest.size() > largest_listed) {
            largest.pop_back();
        }
    }

    ModelSummary& summary_;
    const Log& log_;
};

inline bool comes_before(const ModelSummary::Operator& a, const ModelSummary::Operator& b) {
    if (a.nodes != b.nodes) {
        return a.nodes > b.nodes;
    }
    return a.domain != b.domain ? a.domain < b.domain : a.op_type < b.op_type;
}

}  // namespace onnxio::detail

namespace onnxio {

ONNXIO_API ModelSummary summary_of(const ModelProto& model, const Log& log) {
    ModelSummary summary;
    detail::WeightCounter weights(summary, log);
    detail::NameMap<detail::NameMap<std::size_t>> places;  // in `operators`, by domain and name
    for_each_graph(model, [&](const GraphProto& graph) { weights.add(graph); });
    for_each_node(model, [&](const NodeProto& node) {
        weights.add(node);
        ++summary.nodes;
        const std::string_view domain = detail::canonical_domain(node.domain);
        const auto [place, is_new] = places[domain].insert(node.op_type, summary.operators.size());
        if (is_new) {
            summary.operators.push_back({domain, node.op_type});
        }
        ++summary.operators[*place].nodes;
    });
    std::sort(summary.operators.begin(), summary.operators.end(), detail::comes_before);
    return summary;
}

}  // namespace onnxio
