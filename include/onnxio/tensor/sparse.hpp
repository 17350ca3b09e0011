#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/core/limits.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/tensor/access.hpp"

namespace onnxio {
namespace detail {

/// The flat position of each of a sparse tensor's `count` values, in the order stored.
inline Result<std::vector<std::uint64_t>> sparse_positions(const SparseTensorProto& sparse,
                                                           std::uint64_t count) {
    const String& name = sparse.values->name;
    const Result<std::uint64_t> total = try_element_count(sparse.dims);
    if (!total) {
        return tensor_error(name, total.error().cause());
    }
    if (count == 0 && !sparse.indices.has_value()) {
        return std::vector<std::uint64_t>();
    }
    const Result<std::vector<std::int64_t>> indices = try_to_vector<std::int64_t>(*sparse.indices);
    if (!indices) {
        return tensor_error(name, "its indices are unreadable: " + indices.error().cause());
    }
    const std::vector<std::int64_t>& shape = sparse.indices->dims;
    // A flat position is the one coordinate of a tensor of rank 1.
    const auto bounds = shape.size() == 1 ? std::vector{static_cast<std::int64_t>(*total)} : sparse.dims;
    const auto rows = static_cast<std::int64_t>(count);
    if (shape != std::vector{rows} && shape != std::vector{rows, static_cast<std::int64_t>(bounds.size())}) {
        return tensor_error(name, concat("indices of dims ", dims_text(shape), " do not place ",
                                         counted(count, "value"), " in dims ", dims_text(sparse.dims)));
    }
    std::vector<std::uint64_t> positions(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < indices->size(); ++i) {
        const std::int64_t index = (*indices)[i];
        const std::int64_t bound = bounds[i % bounds.size()];
        if (index < 0 || index >= bound) {
            return tensor_error(name, concat("index ", index, " of value ", i / bounds.size(),
                                             " lies outside dims ", dims_text(sparse.dims)));
        }
        std::uint64_t& position = positions[i / bounds.size()];
        position = position * static_cast<std::uint64_t>(bound) + static_cast<std::uint64_t>(index);
    }
    return positions;
}

/// Raw data of `size` bytes that is zero but for `values` at `positions`, which all differ.
inline Bytes scatter(const Payload& values, const std::vector<std::uint64_t>& positions, std::size_t size) {
    const ElementType& type = element_type(values.type);
    std::string raw(size, '\0');
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const auto position = static_cast<std::size_t>(positions[i]);
        if (type.kind == ElementKind::complex) {
            write_element(raw.data(), 2 * position, type.bits / 2, values.entry(2 * i));
            write_element(raw.data(), 2 * position + 1, type.bits / 2, values.entry(2 * i + 1));
        } else {
            write_element(raw.data(), position, type.bits, values.element(i));
        }
    }
    return Bytes::adopt(std::move(raw));
}

}  // namespace detail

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
