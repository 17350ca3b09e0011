#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/eval/detail/indexing.hpp"

// The kernels of `Pad` and `Resize`, which give each axis another length.
namespace onnxio::detail::eval {

/// The axes that a list names, from the front; all of them if it is empty.
inline std::optional<std::vector<std::size_t>> listed_axes(const std::optional<Dims>& list,
                                                           std::size_t rank) {
    if (!list || !mark_axes(*list, rank)) {
        return std::nullopt;
    }
    std::vector<std::size_t> axes(list->empty() ? rank : list->size());
    for (std::size_t i = 0; i < axes.size(); ++i) {
        axes[i] = list->empty() ? i : to_axis((*list)[i], rank).value_or(0);
    }
    return axes;
}

/// The amounts of a `Pad` for the start of every axis, and then for the ends.
inline std::optional<Dims> pads_of_all_axes(const std::optional<Dims>& pads,
                                            const std::optional<Dims>& listed, std::size_t rank) {
    const auto axes = listed_axes(listed, rank);
    if (!pads || !axes || pads->size() != 2 * axes->size()) {
        return std::nullopt;
    }
    Dims all(2 * rank);
    for (std::size_t i = 0; i < axes->size(); ++i) {
        all[(*axes)[i]] = (*pads)[i];
        all[rank + (*axes)[i]] = (*pads)[axes->size() + i];
    }
    return all;
}

/// Where a coordinate beyond the ends of an axis reads, in a mode of `Pad` other than "constant".
inline std::int64_t continued(std::int64_t index, std::int64_t size, std::string_view mode) noexcept {
    if (mode == "edge") {
        return index < 0 ? 0 : size - 1;
    }
    if (mode == "wrap") {
        return index < 0 ? index + size : index - size;
    }
    return mode != "reflect" ? -1 : index < 0 ? -index : 2 * (size - 1) - index;
}

inline bool pad(Call& call) {
    const Array& source = call[0];
    const std::string_view mode = call.word("mode");
    const std::optional<Dims> pads = pads_of_all_axes(call.list("pads"), call.list("axes"), source.rank());
    Array filling = call[2].size() == 1 ? call[2] : Array{source.type};
    const auto attribute_value = [&] { return to_number(call.real("value")); };
    if (!pads || source.size() == 0 || call.node.opset() < 2 || filling.type != source.type ||
        (filling.data.empty() &&
         (!is_plain_number(source.type) || !call.filler.generate(filling, attribute_value)))) {
        return false;
    }
    // Runtimes differ on whether the other modes continue an axis before or after it is cropped.
    for (std::size_t i = 0; i < pads->size(); ++i) {
        if ((*pads)[i] < (mode == "constant" ? -source.dims[i % source.rank()] : 0)) {
            return false;
        }
    }
    return fill_by_place(call, [&](const Dims& place, std::size_t /*position*/) -> const char* {
        std::int64_t position = 0;
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            const std::int64_t size = source.dims[axis];
            std::int64_t index = place[axis] - (*pads)[axis];
            index = index < 0 || index >= size ? continued(index, size, mode) : index;
            if (index < 0 || index >= size) {
                return mode == "constant" ? filling.element(0) : nullptr;
            }
            position = position * size + index;
        }
        return source.element(position);
    });
}

/// How `Resize` maps one axis.
struct Stretch {
    double old_size;
    double new_size;
    double scale;

    /// Where an element of the result lies in the source; nothing for the rarer transformations.
    std::optional<double> origin(double index, std::string_view transformation) const noexcept {
        if (transformation == "asymmetric") {
            return index / scale;
        }
        if (transformation == "half_pixel" || (transformation == "pytorch_half_pixel" && new_size > 1)) {
            return (index + 0.5) / scale - 0.5;
        }
        // Runtimes differ on where the far corner is, unless the scale gives a whole size.
        if (transformation == "align_corners" && std::fabs(old_size * scale - new_size) < 1e-6 * new_size) {
            return new_size > 1 ? index * (old_size - 1) / (new_size - 1) : 0;
        }
        return std::nullopt;
    }
};

/// Nothing where a runtime's rounding could decide between two neighbours.
inline std::optional<double> nearest_neighbour(double origin, std::string_view rounding) noexcept {
    const bool goes_up = rounding == "ceil" || rounding == "round_prefer_floor";
    const double shifted = !rounding.starts_with("round") ? origin : goes_up ? origin - 0.5 : origin + 0.5;
    const double gap = std::fabs(shifted - std::round(shifted));
    if (gap != 0 && gap < 1e-6 * (1 + std::fabs(origin))) {
        return std::nullopt;
    }
    return goes_up ? std::ceil(shifted) : std::floor(shifted);
}

/// The weight of an element at a distance of up to 2, by Keys' cubic convolution.
inline double cubic_weight(double distance, double a) noexcept {
    return distance <= 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                         : a * (distance - 1) * (distance - 2) * (distance - 2);
}

/// Gives one axis of `array` its new size.
inline bool resize_axis(const Call& call, Array& array, std::size_t axis, const Stretch& stretch) {
    const Array source = array;
    const std::string_view mode = call.word("mode");
    const std::string_view transformation = call.word("coordinate_transformation_mode");
    const std::string_view rounding = call.word("nearest_mode");
    const double coefficient = call.real("cubic_coeff_a");
    array.dims[axis] = call.results[0].dims[axis];
    Dims strides = source.strides();
    const auto stride = static_cast<std::size_t>(std::exchange(strides[axis], 0));
    Cursor cursor(array.dims, strides);
    return call.filler.generate(array, [&]() -> std::optional<Number> {
        std::optional<double> origin =
            stretch.origin(static_cast<double>(cursor.place()[axis]), transformation);
        origin = origin && mode == "nearest" ? nearest_neighbour(*origin, rounding) : origin;
        const auto read = [&, start = cursor.next()](double index) {
            return source[start +
                          static_cast<std::size_t>(std::clamp(index, 0.0, stretch.old_size - 1)) * stride];
        };
        if (!origin || mode == "nearest") {
            return origin ? std::optional(read(*origin)) : std::nullopt;
        }
        const int reach = mode == "cubic" ? 2 : 1;
        double sum = 0;
        for (int tap = 1 - reach; tap <= reach; ++tap) {
            const double index = std::floor(*origin) + tap;
            const double distance = std::fabs(index - *origin);
            sum += read(index).real * (reach == 2 ? cubic_weight(distance, coefficient) : 1 - distance);
        }
        return unless_nan(sum);
    });
}

inline bool resize(Call& call) {
    Array array = call[0];
    const Array& scales = call[2];
    const std::string_view mode = call.word("mode");
    const std::string_view policy = call.word("keep_aspect_ratio_policy");
    const auto axes = listed_axes(call.list("axes"), array.rank());
    const bool interpolates = (mode == "linear" || mode == "cubic") && is_plain_real(array.type);
    if (!axes || call.node.opset() < 11 || array.size() == 0 || !is_plain_number(array.type) ||
        (mode != "nearest" && !interpolates) || (!policy.empty() && policy != "stretch") ||
        call.integer("antialias") != 0 || call.integer("exclude_outside") != 0 ||
        call.word("coordinate_transformation_mode").starts_with("tf_") ||
        (scales.size() != 0 && scales.size() != axes->size())) {
        return false;
    }
    for (std::size_t i = 0; i < axes->size(); ++i) {
        const std::size_t axis = (*axes)[i];
        const auto old_size = static_cast<double>(array.dims[axis]);
        const auto new_size = static_cast<double>(call.result().dims[axis]);
        const auto ratio = static_cast<double>(static_cast<float>(new_size / old_size));
        const double scale = scales.size() != 0 ? scales[i].real : ratio;
        // Where a scale is too slight to change the size, some runtimes ignore it.
        if (scale != 1 && (old_size == new_size || !(scale > 0) ||
                           !resize_axis(call, array, axis, {old_size, new_size, scale}))) {
            return false;
        }
    }
    call.result().data = array.data;
    return call.result().dims == array.dims;
}

}  // namespace onnxio::detail::eval
