#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/tensor/access.hpp"

namespace onnxio::detail {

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

}  // namespace onnxio::detail
