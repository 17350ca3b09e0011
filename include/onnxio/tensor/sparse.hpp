#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "onnxio/core/detail/budget.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/tensor/access.hpp"
#include "onnxio/tensor/detail/scatter.hpp"

namespace onnxio {

/// The tensor that `sparse` stands for: zeros or empty strings, but for its values.
/// `limits` bounds the result, with the stored values and indices as the input's size.
inline Result<TensorProto> try_to_dense(const SparseTensorProto& sparse, const Limits& limits = {}) {
    const TensorProto& values = *sparse.values;
    const Result<detail::Payload> payload = detail::checked_payload(values);
    if (!payload) {
        return payload.error();
    }
    const auto positions = detail::sparse_positions(sparse, payload->elements);
    if (!positions) {
        return positions.error();
    }
    std::vector<std::uint64_t> sorted = *positions;
    std::sort(sorted.begin(), sorted.end());
    if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end()) {
        return detail::tensor_error(values.name, detail::concat("position ", *twice, " has two values"));
    }

    const bool is_text = payload->type == TensorProto::STRING;
    const std::uint64_t count = element_count(sparse.dims);
    const std::uint64_t size = is_text ? count * sizeof(String) : detail::raw_size(payload->type, count);
    detail::Budget budget(limits, detail::raw_size(payload->type, payload->elements) + 8 * payload->elements);
    if (!budget.take(size) || size > detail::max_of<std::size_t> / 4) {
        return detail::tensor_error(values.name, budget.exceeded());
    }

    TensorProto dense{.dims = sparse.dims, .data_type = values.data_type, .name = values.name};
    if (is_text) {
        dense.string_data.resize(static_cast<std::size_t>(count), "");
        for (std::size_t i = 0; i < positions->size(); ++i) {
            dense.string_data[static_cast<std::size_t>((*positions)[i])] = values.string_data[i];
        }
    } else {
        dense.raw_data = detail::scatter(*payload, *positions, static_cast<std::size_t>(size));
    }
    return dense;
}

inline TensorProto to_dense(const SparseTensorProto& sparse, const Limits& limits = {}) {
    return try_to_dense(sparse, limits).value();
}

}  // namespace onnxio
