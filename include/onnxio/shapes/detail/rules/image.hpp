#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxio/shapes/detail/rules/common.hpp"

// Operators that resample, crop and decode images.
namespace onnxio::detail::inference {

/// The product is taken in single precision, as runtimes do.
inline Dim scaled(const Dim& size, double scale) {
    if (!size.is_number()) {
        // With more bits in the scale, the product would be rounded.
        const double sixteenths = scale * 16;
        return sixteenths == std::floor(sixteenths) ? size * truncated(sixteenths) / 16 : Dim();
    }
    if (scale == 1) {
        return size;
    }
    const auto product = as_real(stored_as(TensorProto::FLOAT, *as_real(size) * scale));
    return product ? truncated(*product) : Dim();
}

inline Shape scaled_shape(Context& node, const Shape& input, const Integers& axes,
                          const std::vector<Element>& scales) {
    if (!scales.empty()) {
        require_length(node, "scales", scales.size(), axes.size());
    }
    Shape shape = input;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::optional<double> scale = i < scales.size() ? as_real(scales[i]) : std::nullopt;
        shape.set(axes[i], scale ? scaled(input[axes[i]], *scale) : Dim());
    }
    return shape;
}

/// Resizes all the axes by one scale, so that they fit within `sizes` or cover them.
inline Shape fitted_shape(const Shape& input, const Integers& axes, const List& sizes, bool within) {
    std::vector<double> scales;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (sizes[i].is_number() && input[axes[i]].number() > 0) {
            scales.push_back(*as_real(sizes[i]) / *as_real(input[axes[i]]));
        }
    }
    std::sort(scales.begin(), scales.end());
    Shape shape = input;
    for (const std::int64_t axis : axes) {
        shape.set(axis,
                  scales.size() == axes.size()
                      ? truncated(*as_real(input[axis]) * (within ? scales.front() : scales.back()) + 0.5)
                      : Dim());
    }
    return shape;
}

/// The axes that the `axes` attribute lists, or all.
inline std::optional<Integers> chosen_axes(Context& node, const Shape& input) {
    const Integers& listed = node.ints_attribute("axes");
    return axes_of(node, listed.empty() ? List::counting(input.rank()) : List(listed), input);
}

inline Shape sized_shape(Context& node, const List& sizes) {
    Shape shape = node.has_attribute("axes") ? node.shape(0) : node.shape(0, sizes.length());
    const Integers axes = chosen_axes(node, shape).value_or(Integers());
    const std::string_view policy = node.string_attribute_or_default("keep_aspect_ratio_policy");
    if (shape.has_rank()) {
        require_length(node, "the new sizes", sizes.length(), axes.size());
    }
    if (!policy.empty() && policy != "stretch") {
        return fitted_shape(shape, axes, sizes, policy == "not_larger");
    }
    for (std::size_t i = 0; i < axes.size(); ++i) {
        shape.set(axes[i], sizes[i]);
    }
    return shape;
}

inline void set_scaled(Context& node, const std::vector<Element>& scales) {
    const bool tells_rank = !scales.empty() && !node.has_attribute("axes");
    const Shape input = tells_rank ? node.shape(0, scales.size()) : node.shape(0);
    const std::optional<Integers> axes = chosen_axes(node, input);
    node.set_output(0, node.type(0), axes ? scaled_shape(node, input, *axes, scales) : Shape());
}

inline std::vector<Element> scales_of(Context& node) {
    const std::optional<std::size_t> input = node.view().locate("scales").input;
    return input ? node.input(*input).elements
                 : elements_of(node.attribute("scales", AttributeProto::FLOATS).floats);
}

inline void resize(Context& node) {
    const List sizes(node, 3);
    if (sizes.length() != 0 && node.input(2).elements.empty()) {
        return node.set_output(0, node.type(0), sized_shape(node, sizes));
    }
    // The specification scales the cropped region, and runtimes the whole image.
    const bool crops = node.string_attribute("coordinate_transformation_mode") == "tf_crop_and_resize";
    set_scaled(node, crops ? std::vector<Element>() : scales_of(node));
}

inline void upsample(Context& node) {
    if (node.has_attribute("height_scale")) {
        const float height = node.attribute("height_scale", AttributeProto::FLOAT).f;
        const float width = node.attribute("width_scale", AttributeProto::FLOAT).f;
        set_scaled(node, elements_of(std::vector<float>{1, 1, height, width}));
    } else {
        set_scaled(node, scales_of(node));
    }
}

inline void center_crop_pad(Context& node) {
    node.set_output(0, node.type(0), sized_shape(node, List(node, 1)));
}

inline void grid_sample(Context& node) {
    const Shape grid = node.shape(1, node.shape(0).rank());
    const Shape input = node.shape(0, grid.rank());
    node.set_output(0, node.type(0), Shape{node.same(input[0], grid[0]), input[1]} + grid.slice(1, -1));
}

inline void affine_grid(Context& node) {
    const Shape theta = node.shape(0, 3);
    const Shape size = node.same(shape_from(node, 1), Shape::filled(theta[1] + 2));
    node.set_output(0, node.type(0),
                    Shape{node.same(size[0], theta[0])} + size.from(2) + Shape{size.rank() - 2});
}

inline void roi_align(Context& node) {
    const Dim regions = node.same(node.shape(1, 2)[0], node.shape(2, 1)[0]);
    node.set_output(0, node.type(0),
                    {regions, node.shape(0, 4)[1], node.int_attribute("output_height"),
                     node.int_attribute("output_width")});
}

inline void roi_pool(Context& node) {
    const List pooled(node.ints_attribute("pooled_shape"));
    node.set_output(0, node.type(0), {node.shape(1, 2)[0], node.shape(0, 4)[1], pooled[0], pooled[1]});
}

inline void non_max_suppression(Context& node) {
    node.set_output(0, TensorProto::INT64, {Dim(), 3});
}

inline void decode_image(Context& node) {
    const int channels = node.string_attribute("pixel_format") == "Grayscale" ? 1 : 3;
    node.set_output(0, TensorProto::UINT8, {Dim(), Dim(), channels});
}

inline constexpr BuiltIn image_rules[] = {
    {"Resize", resize},
    {"Upsample", upsample},
    {"CenterCropPad", center_crop_pad},
    {"GridSample", grid_sample},
    {"AffineGrid", affine_grid},
    {"RoiAlign", roi_align},
    {"MaxRoiPool", roi_pool},
    {"NonMaxSuppression", non_max_suppression},
    {"ImageDecoder", decode_image},
};

}  // namespace onnxio::detail::inference
