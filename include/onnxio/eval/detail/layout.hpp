#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "onnxio/eval/detail/call.hpp"

// The kernels that rearrange elements without looking at them.
namespace onnxio::detail::eval {

/// The same bytes under other dims.
inline bool share(Call& call) {
    call.result().data = call[0].data;
    return call.result().type == call[0].type && count_of(call.result().dims) == call[0].size();
}

/// Two axes of a transposition: the last of the result, and another along which the source is dense.
struct Plane {
    std::size_t rows, columns;
    std::size_t row_length;             ///< In the result. All three are in bytes.
    std::size_t row_step, column_step;  ///< In the source.

    /// It goes by tiles that fit in the cache. `Width` is `width`, or zero for a rare one.
    template <std::size_t Width>
    void copy(char* to, const char* from, std::size_t width) const noexcept {
        constexpr std::size_t side = 32;
        for (std::size_t top = 0; top < rows; top += side) {
            for (std::size_t left = 0; left < columns; left += side) {
                const std::size_t right = (std::min)(left + side, columns);
                for (std::size_t row = top; row < (std::min)(top + side, rows); ++row) {
                    for (std::size_t column = left; column < right; ++column) {
                        std::memcpy(to + row * row_length + column * width,
                                    from + row * row_step + column * column_step, Width != 0 ? Width : width);
                    }
                }
            }
        }
    }
};

/// `steps` are the strides of the source, in the order of the result's two or more axes.
inline void copy_planes(char* raw, const Array& result, const Array& source, const Dims& steps) {
    const std::size_t width = source.width();
    const std::size_t last = result.rank() - 1;
    const auto dense =
        static_cast<std::size_t>(std::min_element(steps.begin(), steps.end() - 1) - steps.begin());
    const auto to_size = [](std::int64_t number) { return static_cast<std::size_t>(number); };
    const Plane plane{to_size(result.dims[dense]), to_size(result.dims[last]),
                      to_size(result.strides()[dense]) * width, to_size(steps[dense]) * width,
                      to_size(steps[last]) * width};
    const auto copy = width == 4   ? &Plane::copy<4>
                      : width == 2 ? &Plane::copy<2>
                      : width == 1 ? &Plane::copy<1>
                                   : &Plane::copy<0>;
    Dims outer = result.dims;
    outer[dense] = outer[last] = 1;
    Cursor to(outer, result.strides());
    Cursor from(outer, steps);
    for (std::int64_t left = product(outer, 0, last); left > 0; --left) {
        (plane.*copy)(raw + to.next() * width, source.data.view().data() + from.next() * width, width);
    }
}

inline bool transpose(Call& call) {
    const Array& source = call[0];
    const Dims listed = call.list("perm").value_or(Dims());
    const Dims order = listed.empty() ? reversed_axes(source.rank()) : listed;
    Array& result = call.result();
    if (!is_permutation(order, source.rank()) || result.dims != permuted(source.dims, order)) {
        return false;
    }
    if (source.rank() < 2) {
        return share(call);
    }
    return result.type == source.type && call.filler.fill(result, [&](char* raw, std::size_t /*count*/) {
        copy_planes(raw, result, source, permuted(source.strides(), order));
        return true;
    });
}

inline bool expand(Call& call) {
    const std::optional<Cursor> cursor = stretched(call[0].dims, call.result().dims);
    return cursor && call.filler.pick(call.result(), call[0], *cursor);
}

inline bool tile(Call& call) {
    const Array& source = call[0];
    const Dims strides = source.strides();
    Dims split_dims;  // each axis as two: the repetition, and the place within it
    Dims split_strides;
    for (std::size_t axis = 0; axis < source.rank(); ++axis) {
        const std::int64_t size = source.dims[axis];
        split_dims.insert(split_dims.end(), {size == 0 ? 0 : call.result().dims[axis] / size, size});
        split_strides.insert(split_strides.end(), {0, strides[axis]});
    }
    return call.filler.pick(call.result(), source, {split_dims, split_strides});
}

inline bool slice(Call& call) {
    const Array& source = call[0];
    const std::optional<Dims> starts = call.list("starts");
    const std::optional<Dims> axes = call.list("axes");
    const std::optional<Dims> steps = call.list("steps");
    if (!starts || !axes || !steps || !mark_axes(*axes, source.rank())) {
        return false;
    }
    Dims strides = source.strides();
    std::int64_t start = 0;
    for (std::size_t i = 0; i < starts->size(); ++i) {
        const std::int64_t listed = i < axes->size() ? (*axes)[i] : static_cast<std::int64_t>(i);
        const std::optional<std::size_t> axis = to_axis(listed, source.rank());
        if (!axis) {
            return false;
        }
        // The result's dims say where the run ends.
        const std::int64_t step = i < steps->size() ? (*steps)[i] : 1;
        const std::int64_t end = step > 0 ? max_of<std::int64_t> : -max_of<std::int64_t>;
        const SliceRun run = slice_run((*starts)[i], end, step, source.dims[*axis]);
        start += run.first * strides[*axis];
        strides[*axis] *= run.step;
    }
    return call.filler.pick(call.result(), source, {call.result().dims, strides, start});
}

inline bool split(Call& call) {
    const std::optional<std::size_t> axis = call.axis();
    const Dims strides = call[0].strides();
    std::int64_t start = 0;
    for (Array& part : call.results) {
        if (!axis || !call.filler.pick(part, call[0], {part.dims, strides, start})) {
            return false;
        }
        start += part.dims[*axis] * strides[*axis];
    }
    return true;
}

inline bool concatenate(Call& call) {
    const std::optional<std::size_t> axis = call.axis();
    Array& result = call.result();
    return axis && call.filler.fill(result, [&](char* raw, std::size_t count) {
        const auto rows = static_cast<std::size_t>(product(result.dims, 0, *axis));
        const std::size_t row_length = count / rows * result.width();
        std::size_t column = 0;
        for (std::size_t i = 0; i < call.inputs.size(); ++i) {
            const std::size_t length = call[i].data.size() / rows;
            if (call[i].type != result.type || length > row_length - column) {
                return false;
            }
            for (std::size_t row = 0; row < rows && length != 0; ++row) {
                std::memcpy(raw + row * row_length + column, call[i].data.data() + row * length, length);
            }
            column += length;
        }
        return true;
    });
}

inline bool gather(Call& call) {
    const Array& source = call[0];
    const Array& indices = call[1];
    const std::optional<std::size_t> axis = call.axis();
    const bool is_known = indices.type != TensorProto::UNDEFINED;
    return axis && is_known && call.filler.fill(call.result(), [&](char* raw, std::size_t count) {
        const auto choices = static_cast<std::size_t>(source.dims[*axis]);
        const auto run = static_cast<std::size_t>(source.strides()[*axis]);
        const std::size_t length = run * source.width();
        for (std::size_t piece = 0; piece < count / run; ++piece) {
            const std::optional<std::int64_t> index = to_int64(indices[piece % indices.size()]);
            const std::optional<std::size_t> choice = index ? to_axis(*index, choices) : std::nullopt;
            if (!choice) {
                return false;
            }
            const std::size_t from = piece / indices.size() * choices + *choice;
            std::memcpy(raw + piece * length, source.data.data() + from * length, length);
        }
        return true;
    });
}

inline bool constant_of_shape(Call& call) {
    const AttributeProto* given = call.attribute("value");
    const TensorProto zero{.data_type = TensorProto::FLOAT, .float_data = {0}};
    const std::optional<Array> value = to_array(given != nullptr ? *given->t : zero);
    Array& result = call.result();
    return value && value->size() == 1 &&
           call.filler.pick(result, *value, {result.dims, Dims(result.rank())});
}

}  // namespace onnxio::detail::eval
