#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/opsets/adapters/layout.hpp"

// Upsample, Resize and GridSample.
namespace onnxio::detail::opsets {

inline constexpr std::string_view coordinate_mode = "coordinate_transformation_mode";

inline void set_word(Step& step, std::string_view name, std::string_view word) {
    step.set(make_attribute(name, std::string(word)));
}

inline bool any_below_one(const std::vector<float>& scales) {
    return std::any_of(scales.begin(), scales.end(), [](float scale) { return scale < 1; });
}

inline void upsample_with_scales(Step& step) {
    step.set(make_attribute("scales",
                            std::vector<float>{1, 1, step.real("height_scale"), step.real("width_scale")}));
    step.drop("height_scale");
    step.drop("width_scale");
    set_word(step, "mode", step.word("mode") == "nearest" ? "nearest" : "linear");
}

/// It goes straight to the later `Resize`, which then knows that nothing shrinks.
inline void upsample_as_resize(Step& step) {
    if (step.target > 10) {
        Body(step, "X Scales")
            .add(R"(
            Y = Resize <mode = @mode, coordinate_transformation_mode = "asymmetric", nearest_mode = "floor"> (X, "", Scales)
        )")
            .replace("Y");
    }
}

inline void resize_as_upsample(Step& step) {
    step.require(step.known(1) && !any_below_one(step.reals("scales")),
                 "scales that may be below 1 need opset 10");
}

inline ir::Value* no_floats(Step& step, std::string_view role) {
    return step.constant(TensorProto{.dims = {0}, .data_type = TensorProto::FLOAT}, role);
}

/// At opset 10, the nearest element is the one before where an axis grows, and the one after where it
/// shrinks.
inline void resize_with_coordinates(Step& step) {
    const std::vector<float> scales = step.known(1) ? step.reals("scales") : std::vector<float>{0.5F, 2};
    const bool grows = std::any_of(scales.begin(), scales.end(), [](float scale) { return scale > 1; });
    step.inputs = {step.input(0), no_floats(step, "roi"), step.input(1)};
    if (step.word("mode") != "nearest" || !any_below_one(scales)) {
        return;
    }
    set_word(step, "nearest_mode", "ceil");
    if (grows) {
        set_word(step, coordinate_mode, "asymmetric");
        Body(step, "X Roi Scales")
            .add(R"(
            Down = Min (Scales, "1")
            Y = Self (X, Roi, Down)
            Up = Max (Scales, "1")
            Y = Self <nearest_mode = "floor"> (Y, Roi, Up)
        )")
            .replace("Y");
    }
}

inline bool has_sizes(const Step& step) {
    return step.input(3) != nullptr && step.shape(3).count() != 0;
}

/// The scales that give exactly the sizes, as a runtime computes them in floats.
inline std::vector<float> scales_for_sizes(Step& step) {
    std::vector<float> scales;
    const Shape result = step.node.output() != nullptr ? step.node.output()->shape() : Shape();
    for (std::int64_t axis = 0; axis < step.rank(); ++axis) {
        const Dim before = step.shape()[axis];
        const Dim after = result[axis];
        if (before.number().value_or(0) > 0 && after.is_number()) {
            const auto old_size = static_cast<float>(*before.number());
            const auto new_size = static_cast<float>(*after.number());
            scales.push_back(new_size / old_size);
            step.require(std::floor(scales.back() * old_size) == new_size, "its 'sizes' need opset 11");
            continue;
        }
        constexpr int most = 16;
        int factor = 1;
        while (factor <= most && !are_equal(before * factor, after)) {
            ++factor;
        }
        step.require(factor <= most, "its 'sizes' need opset 11");
        scales.push_back(static_cast<float>(factor));
    }
    return scales;
}

/// Whether the node picks the elements that opset 10 picks with this scale.
inline bool picks_as_before(Step& step, float scale) {
    const std::string rounding = step.word("nearest_mode");
    if (step.word(coordinate_mode) == "asymmetric") {
        return scale == 1 || rounding == (scale < 1 ? "ceil" : "floor");
    }
    return step.word(coordinate_mode) == "half_pixel" && rounding.starts_with("round") &&
           scale == std::floor(scale);
}

inline void resize_without_coordinates(Step& step) {
    ir::Value* given = step.input(2);
    std::vector<float> scales;
    if (has_sizes(step)) {
        scales = scales_for_sizes(step);
        given =
            step.constant(try_make_tensor("", TensorProto::FLOAT, {std::ssize(scales)}, scales), "scales");
    }
    if (step.word("mode") == "nearest") {
        for (const float scale : has_sizes(step) ? scales : step.reals("scales")) {
            step.require(picks_as_before(step, scale), "its way to pick the nearest element needs opset 11");
        }
        step.drop(coordinate_mode);
    }
    for (const std::string_view idle :
         {"nearest_mode", "cubic_coeff_a", "exclude_outside", "extrapolation_value"}) {
        step.drop(idle);
    }
    step.inputs = {step.input(0), given};
}

/// The mode that opset 13 dropped lies half an element further than `half_pixel`.
inline void resize_with_optional_inputs(Step& step) {
    if (step.word(coordinate_mode) == "tf_half_pixel_for_nn" && step.word("mode") == "nearest" &&
        step.word("nearest_mode") == "floor") {
        set_word(step, coordinate_mode, "half_pixel");
        set_word(step, "nearest_mode", "round_prefer_ceil");
    }
    if (step.shape(1).count() == 0) {
        step.set_input(1, nullptr);
    }
    if (has_sizes(step)) {
        step.set_input(2, nullptr);
    }
}

inline void resize_with_all_inputs(Step& step) {
    for (const std::size_t position : {1U, 2U}) {
        if (step.input(position) == nullptr) {
            step.set_input(position, no_floats(step, step.from.inputs[position].name));
        }
    }
}

inline void resize_all_axes(Step& step) {
    if (!has_sizes(step)) {
        step.drop("keep_aspect_ratio_policy");
    }
    if (step.word("mode") == "nearest") {
        step.drop("antialias");
    }
    const Ints axes = step.integers("axes");
    step.drop("axes");
    if (axes.empty()) {
        return;
    }
    Ints places = places_among(step, axes, -1);
    for (std::size_t axis = 0; axis < places.size(); ++axis) {
        places[axis] = places[axis] < 0 ? std::ssize(axes) + static_cast<std::int64_t>(axis) : places[axis];
    }
    Body body(step, "X Roi Scales Sizes");
    body.with("places", places)
        .with("ones", Ints(places.size(), 1))
        .with("bounds", places_of_bounds(step, axes));
    if (has_sizes(step)) {
        body.add("Old = Shape (X)  Sizes = Concat <axis = 0> (Sizes, Old)  Sizes = Gather (Sizes, places)");
    } else if (step.require(body["Scales"] != nullptr, "it has neither scales nor sizes")) {
        body.add("Scales = Concat <axis = 0> (Scales, ones)  Scales = Gather (Scales, places)");
    }
    body.add_if(body["Roi"] != nullptr && step.word(coordinate_mode) == "tf_crop_and_resize",
                R"(Roi = Concat <axis = 0> (Roi, "[0, 1]")  Roi = Gather (Roi, bounds))");
    body.feed("X Roi Scales Sizes");
}

inline void sample_any_rank(Step& step) {
    const std::string mode = step.word("mode");
    set_word(step, "mode", mode.starts_with("bi") ? mode.substr(2) : mode);
}

inline void sample_images(Step& step) {
    const std::int64_t rank = step.shape().has_rank() ? step.rank() : step.rank(1);
    step.require(rank == 4, "an input that is no batch of images needs opset 20");
    const std::string mode = step.word("mode");
    set_word(step, "mode", is_listed(mode, "linear cubic") ? "bi" + mode : mode);
}

inline constexpr Adapter resampling_adapters[] = {
    {"Upsample", 7, upsample_with_scales, nullptr},
    {"Resize", 10, upsample_as_resize, resize_as_upsample},
    {"Resize", 11, resize_with_coordinates, resize_without_coordinates},
    {"Resize", 13, resize_with_optional_inputs, resize_with_all_inputs},
    {"Resize", 18, nullptr, resize_all_axes},
    {"GridSample", 20, sample_any_rank, sample_images},
};

}  // namespace onnxio::detail::opsets
