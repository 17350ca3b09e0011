#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/math.hpp"

// The kernels that choose elements by their coordinates.
namespace onnxio::detail::eval {

/// Fills the result with the bytes that `choose(coordinates, position)` points to, unless it gives null.
template <class Choose>
bool fill_by_place(Call& call, Choose choose) {
    Array& result = call.result();
    return call.filler.fill(result, [&](char* raw, std::size_t count) {
        Cursor cursor(result.dims, result.strides());
        for (std::size_t i = 0; i < count; ++i, cursor.next()) {
            const char* element = choose(cursor.place(), i);
            if (element == nullptr) {
                return false;
            }
            std::memcpy(raw + i * result.width(), element, result.width());
        }
        return true;
    });
}

/// As wide as any element.
inline constexpr char zero_element[16] = {};

/// An entry of `indices` as a coordinate on an axis of this size, if it is in range.
inline Integer coordinate(const Array& indices, std::size_t entry, std::int64_t size) noexcept {
    const Integer index = entry < indices.size() ? to_int64(indices[entry]) : std::nullopt;
    if (!index || *index < -size || *index >= size) {
        return std::nullopt;
    }
    return *index < 0 ? *index + size : *index;
}

/// For each element that `GatherElements` reads or `ScatterElements` writes, its position in the data.
inline std::optional<Dims> element_positions(const Call& call) {
    const Array& data = call[0];
    const Array& indices = call[1];
    const std::optional<std::size_t> axis = call.axis();
    bool fits = axis && indices.rank() == data.rank();
    for (std::size_t i = 0; fits && i < data.rank(); ++i) {
        fits = i == *axis || indices.dims[i] <= data.dims[i];
    }
    if (!fits) {
        return std::nullopt;
    }
    Dims strides = data.strides();
    const std::int64_t stride = std::exchange(strides[*axis], 0);
    Cursor cursor(indices.dims, strides);
    Dims positions;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const Integer index = coordinate(indices, i, data.dims[*axis]);
        if (!index) {
            return std::nullopt;
        }
        positions.push_back(static_cast<std::int64_t>(cursor.next()) + *index * stride);
    }
    return positions;
}

/// For each slice that `GatherND` reads or `ScatterND` writes, its first position in the data.
inline std::optional<Dims> slice_positions(const Call& call) {
    const Array& data = call[0];
    const Array& indices = call[1];
    const std::int64_t batch_rank = call.integer("batch_dims");
    if (batch_rank < 0 || std::cmp_greater_equal(batch_rank, indices.rank()) || indices.size() == 0 ||
        std::cmp_greater(batch_rank + indices.dims.back(), data.rank())) {
        return std::nullopt;
    }
    const auto first = static_cast<std::size_t>(batch_rank);
    const auto depth = static_cast<std::size_t>(indices.dims.back());
    const std::int64_t per_batch = product(indices.dims, first, indices.rank());
    const Dims strides = data.strides();
    Dims positions;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::size_t axis = first + i % depth;
        const Integer index = coordinate(indices, i, data.dims[axis]);
        if (!index || product(indices.dims, 0, first) != product(data.dims, 0, first)) {
            return std::nullopt;
        }
        if (axis == first) {
            positions.push_back(static_cast<std::int64_t>(i) / per_batch *
                                product(data.dims, first, data.rank()));
        }
        positions.back() += *index * strides[axis];
    }
    return positions;
}

/// The result is made of equal runs of the data, which start at these positions.
inline bool gather_runs(Call& call, const std::optional<Dims>& starts) {
    const std::uint64_t count = count_of(call.result().dims).value_or(0);
    if (!starts || starts->empty() || count % starts->size() != 0) {
        return false;
    }
    const auto run = static_cast<std::size_t>(count / starts->size());
    return fill_by_place(call, [&](const Dims& /*place*/, std::size_t i) {
        return call[0].element((*starts)[i / run] + static_cast<std::int64_t>(i % run));
    });
}

/// Equal runs of the updates go to these positions. It is undefined which of two to one position wins.
inline bool scatter_runs(Call& call, const std::optional<Dims>& starts) {
    const Array& data = call[0];
    const Array& updates = call[2];
    const std::string_view reduction = call.word("reduction");
    if (!starts || starts->empty() || updates.type != data.type || updates.size() % starts->size() != 0 ||
        (!reduction.empty() && reduction != "none") || call.result().dims != data.dims) {
        return false;
    }
    const std::size_t length = updates.data.size() / starts->size();
    return call.filler.fill(call.result(), [&](char* raw, std::size_t count) {
        std::memcpy(raw, data.data.data(), data.data.size());
        std::vector<bool> is_written(count);
        for (std::size_t i = 0; i < starts->size(); ++i) {
            const auto start = static_cast<std::size_t>((*starts)[i]);
            const std::string_view run = updates.data.view().substr(i * length, length);
            if (start >= count || length > (count - start) * data.width()) {
                return false;
            }
            char* target = raw + start * data.width();
            if (is_written[start] && run != std::string_view(target, length)) {
                return false;
            }
            is_written[start] = true;
            std::copy(run.begin(), run.end(), target);
        }
        return true;
    });
}

inline bool triangle(Call& call) {
    const Integer diagonal = call[1].size() == 1 ? to_int64(call[1][0]) : Integer(0);
    const bool is_upper = call.integer("upper") != 0;
    return diagonal && call[1].size() <= 1 && call[0].rank() >= 2 &&
           fill_by_place(call, [&](const Dims& place, std::size_t i) {
               const std::int64_t offset = place.back() - place[place.size() - 2];
               const bool stays = is_upper ? offset >= *diagonal : offset <= *diagonal;
               return stays ? call[0].element(static_cast<std::int64_t>(i)) : zero_element;
           });
}

inline bool eye_like(Call& call) {
    Array& result = call.result();
    const std::int64_t diagonal = call.integer("k");
    std::int64_t position = -1;
    return result.rank() == 2 && is_plain_number(result.type) && call.filler.generate(result, [&] {
        ++position;
        return to_number(position % result.dims[1] - position / result.dims[1] == diagonal);
    });
}

inline bool one_hot(Call& call) {
    const Array& indices = call[0];
    const Array& result = call.result();
    const std::optional<std::size_t> axis = to_axis(call.integer("axis"), result.rank());
    if (!axis || call[2].size() != 2) {
        return false;
    }
    const auto depth = static_cast<std::size_t>(result.dims[*axis]);
    const auto run = static_cast<std::size_t>(result.strides()[*axis]);
    return fill_by_place(call, [&](const Dims& place, std::size_t i) {
        // Runtimes differ on fractions, and on negative indices before opset 11.
        const double index = indices[i / run / depth * run + i % run].real;
        const bool is_sure = std::trunc(index) == index && (index >= 0 || call.node.opset() >= 11);
        const double hot = index < 0 ? index + static_cast<double>(depth) : index;
        return is_sure ? call[2].element(hot == static_cast<double>(place[*axis]) ? 1 : 0) : nullptr;
    });
}

inline bool non_zero(Call& call) {
    const Array& source = call[0];
    if (source.rank() == 0 || !is_plain_number(source.type) ||
        !call.filler.allowance().take_work(source.data.size())) {
        return false;
    }
    std::int64_t count = 0;
    for (std::size_t i = 0; i < source.size(); ++i) {
        count += source[i].real != 0 ? 1 : 0;
    }
    call.result().dims = {static_cast<std::int64_t>(source.rank()), count};
    const Dims strides = source.strides();
    std::size_t visit = 0;  // It goes through the source once for each axis.
    return call.filler.generate(call.result(), [&] {
        while (source[visit % source.size()].real == 0) {
            ++visit;
        }
        const std::size_t axis = visit / source.size();
        return to_number(static_cast<std::int64_t>(visit++ % source.size()) / strides[axis] %
                         source.dims[axis]);
    });
}

}  // namespace onnxio::detail::eval
