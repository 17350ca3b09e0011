#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/simplify/call.hpp"

// The operators that rearrange elements without looking at them.
namespace onnxio::detail::simplifying {

/// The same bytes under other dims.
inline Outcome with_dims(const Array& source, const Dims& dims) {
    return count_of(dims) == source.size() ? Outcome({source.type, dims, source.data}) : std::nullopt;
}

inline Outcome identity(Call& call) {
    return call[0];
}

inline Outcome reshape(Call& call) {
    std::optional<Dims> dims = call.list("shape");
    if (!dims) {
        return std::nullopt;
    }
    const bool zero_copies = call.integer("allowzero") == 0;
    for (std::size_t axis = 0; axis < dims->size(); ++axis) {
        if ((*dims)[axis] == 0 && zero_copies) {
            if (axis >= call[0].rank()) {
                return std::nullopt;
            }
            (*dims)[axis] = call[0].dims[axis];
        }
    }
    if (const auto rest = std::find(dims->begin(), dims->end(), -1); rest != dims->end()) {
        *rest = 1;
        const std::uint64_t known = count_of(*dims).value_or(0);
        if (known == 0) {
            return std::nullopt;
        }
        *rest = static_cast<std::int64_t>(call[0].size() / known);
    }
    return with_dims(call[0], *dims);
}

inline Outcome flatten(Call& call) {
    const Array& source = call[0];
    const std::int64_t stated = call.integer("axis");
    const std::optional<std::size_t> axis = to_axis(stated, source.rank() + (stated < 0 ? 0 : 1));
    if (!axis) {
        return std::nullopt;
    }
    return with_dims(source, {product(source.dims, 0, *axis), product(source.dims, *axis, source.rank())});
}

inline Outcome squeeze(Call& call) {
    const Array& source = call[0];
    const std::optional<Dims> axes = call.list("axes");
    const auto named = mark_axes(axes.value_or(Dims()), source.rank());
    if (!named || (axes && axes->empty())) {  // runtimes differ on an empty list
        return std::nullopt;
    }
    Dims dims;
    for (std::size_t axis = 0; axis < source.rank(); ++axis) {
        if ((*named)[axis] && source.dims[axis] != 1) {
            return std::nullopt;
        }
        if (axes ? !(*named)[axis] : source.dims[axis] != 1) {
            dims.push_back(source.dims[axis]);
        }
    }
    return with_dims(source, dims);
}

inline Outcome unsqueeze(Call& call) {
    const std::optional<Dims> axes = call.list("axes");
    const auto inserted = axes ? mark_axes(*axes, call[0].rank() + axes->size()) : std::nullopt;
    if (!inserted) {
        return std::nullopt;
    }
    Dims dims;
    auto old = call[0].dims.begin();
    for (const bool is_new : *inserted) {
        dims.push_back(is_new ? 1 : *old++);
    }
    return with_dims(call[0], dims);
}

inline Outcome transpose(Call& call) {
    const Array& source = call[0];
    const Dims order = call.attribute("perm", reversed_axes(source.rank()));
    if (!is_permutation(order, source.rank())) {
        return std::nullopt;
    }
    const Dims dims = permuted(source.dims, order);
    return call.pick(source, dims, {dims, permuted(source.strides(), order)});
}

inline Outcome stretch(Call& call, const Array& source, const Dims& dims) {
    return call.pick(source, dims, {dims, source.broadcast_strides(dims.size())});
}

inline Outcome expand(Call& call) {
    const std::optional<Dims> dims = broadcast(call[0].dims, *call.list(1));
    return dims ? stretch(call, call[0], *dims) : std::nullopt;
}

inline Outcome constant_of_shape(Call& call) {
    const TensorProto zero{.data_type = TensorProto::FLOAT, .float_data = {0}};
    const Outcome filler = to_array(call.attribute("value", zero));
    const Outcome scalar = filler ? with_dims(*filler, {}) : std::nullopt;
    return scalar ? stretch(call, *scalar, *call.list(0)) : std::nullopt;
}

inline Outcome tile(Call& call) {
    const Array& source = call[0];
    const Dims repeats = *call.list(1);
    if (repeats.size() != source.rank() || call.inputs().size() != 2) {
        return std::nullopt;
    }
    const Dims strides = source.strides();
    Dims dims;
    Dims split_dims;  // each axis as two: the repetition, and the place within it
    Dims split_strides;
    for (std::size_t axis = 0; axis < source.rank(); ++axis) {
        if (!count_of({repeats[axis], source.dims[axis]})) {
            return std::nullopt;
        }
        dims.push_back(repeats[axis] * source.dims[axis]);
        split_dims.insert(split_dims.end(), {repeats[axis], source.dims[axis]});
        split_strides.insert(split_strides.end(), {0, strides[axis]});
    }
    return call.pick(source, dims, {split_dims, split_strides});
}

inline Outcome slice(Call& call) {
    const Array& source = call[0];
    const std::optional<Dims> starts = call.list("starts");
    const std::optional<Dims> ends = call.list("ends");
    if (!starts || !ends) {
        return std::nullopt;
    }
    const Dims reversed = reversed_axes(starts->size());
    const Dims axes = call.list("axes").value_or(Dims(reversed.rbegin(), reversed.rend()));
    const Dims steps = call.list(4).value_or(Dims(axes.size(), 1));
    if (starts->size() != axes.size() || ends->size() != axes.size() || steps.size() != axes.size() ||
        !mark_axes(axes, source.rank())) {
        return std::nullopt;
    }
    Dims dims = source.dims;
    Dims strides = source.strides();
    std::int64_t start = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (steps[i] == 0 || (steps[i] < 0 && (*ends)[i] >= endless_slice)) {
            return std::nullopt;
        }
        const std::size_t axis = *to_axis(axes[i], source.rank());
        const SliceRun run = slice_run((*starts)[i], (*ends)[i], steps[i], dims[axis]);
        start += run.first * strides[axis];
        dims[axis] = run.count;
        strides[axis] *= run.step;
    }
    return call.pick(source, dims, {dims, strides, start});
}

/// The sizes of the parts of a `Split`, where they are stated or all equal.
inline std::optional<Dims> split_sizes(Call& call, std::int64_t total) {
    const std::size_t parts = call.node().output.size();
    const Dims sizes = call.list("split").value_or(Dims(parts, total / static_cast<std::int64_t>(parts)));
    for (const std::int64_t size : sizes) {
        if (size < 0 || size > total) {
            return std::nullopt;
        }
        total -= size;
    }
    return total == 0 && sizes.size() == parts ? std::optional(sizes) : std::nullopt;
}

/// One part for each of the node's outputs, or fewer where it fails.
inline std::vector<Array> split(Call& call) {
    const Array& source = call[0];
    const std::optional<std::size_t> axis = to_axis(call.integer("axis"), source.rank());
    const std::optional<Dims> sizes = axis ? split_sizes(call, source.dims[*axis]) : std::nullopt;
    const Dims strides = source.strides();
    Dims dims = source.dims;
    std::vector<Array> parts;
    std::int64_t start = 0;
    for (const std::int64_t size : sizes.value_or(Dims())) {
        dims[*axis] = size;
        if (Outcome part = call.pick(source, dims, {dims, strides, start})) {
            parts.push_back(std::move(*part));
        }
        start += size * strides[*axis];
    }
    return parts;
}

inline Outcome concatenate(Call& call) {
    const Array& first = call[0];
    const std::optional<std::size_t> axis = to_axis(call.integer("axis"), first.rank());
    if (!axis) {
        return std::nullopt;
    }
    Dims dims = first.dims;
    dims[*axis] = 0;
    for (const Array* part : call.inputs()) {
        if (part == nullptr || part->type != first.type || part->rank() != first.rank()) {
            return std::nullopt;
        }
        Dims joined = part->dims;
        joined[*axis] = dims[*axis];
        if (joined != dims || !count_of(dims)) {
            return std::nullopt;
        }
        dims[*axis] += part->dims[*axis];
    }
    std::optional<std::string> raw = call.allocate(first.type, dims);
    if (!raw) {
        return std::nullopt;
    }
    const auto rows = static_cast<std::size_t>(raw->empty() ? 1 : product(dims, 0, *axis));
    std::size_t column = 0;
    for (const Array* part : call.inputs()) {
        const std::size_t length = part->data.size() / rows;
        for (std::size_t row = 0; row < rows && length != 0; ++row) {
            char* target = raw->data() + row * (raw->size() / rows) + column;
            std::memcpy(target, part->data.data() + row * length, length);
        }
        column += length;
    }
    return Array{first.type, dims, Bytes::adopt(std::move(*raw))};
}

inline Outcome gather(Call& call) {
    const Array& source = call[0];
    const Array& indices = call[1];
    const std::optional<std::size_t> axis = to_axis(call.integer("axis"), source.rank());
    if (!axis || source.size() == 0) {
        return std::nullopt;
    }
    Dims dims = source.dims;
    const auto place = dims.erase(dims.begin() + static_cast<std::ptrdiff_t>(*axis));
    dims.insert(place, indices.dims.begin(), indices.dims.end());
    std::optional<std::string> raw = call.allocate(source.type, dims);
    if (!raw) {
        return std::nullopt;
    }
    const auto choices = static_cast<std::size_t>(source.dims[*axis]);
    const std::size_t length = static_cast<std::size_t>(source.strides()[*axis]) * source.width();
    for (std::size_t piece = 0; piece < raw->size() / length; ++piece) {
        const std::optional<std::int64_t> index = to_int64(indices[piece % indices.size()]);
        const std::optional<std::size_t> choice = index ? to_axis(*index, choices) : std::nullopt;
        if (!choice) {
            return std::nullopt;
        }
        const std::size_t from = piece / indices.size() * choices + *choice;
        std::memcpy(raw->data() + piece * length, source.data.data() + from * length, length);
    }
    return Array{source.type, dims, Bytes::adopt(std::move(*raw))};
}

/// What a `Shape` node gives for a tensor with these dims.
inline Outcome shape_of(Call& call, const Dims& dims) {
    const auto rank = static_cast<std::int64_t>(dims.size());
    const SliceRun run = slice_run(call.integer("start"), call.attribute("end", rank), 1, rank);
    auto dim = dims.begin() + static_cast<std::ptrdiff_t>(run.first);
    return call.generate(TensorProto::INT64, {run.count}, [&] { return to_number(*dim++); });
}

/// What a `Size` node gives for a tensor with these dims.
inline Outcome size_of(Call& call, const Dims& dims) {
    const std::optional<std::uint64_t> count = count_of(dims);
    return count ? call.generate(TensorProto::INT64, {}, [&] { return to_number(*count); }) : std::nullopt;
}

}  // namespace onnxio::detail::simplifying
