#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxio/graph/domain.hpp"
#include "onnxio/shapes/detail/rules/common.hpp"

// Convolutions and pools: operators that slide a window over the axes after batch and channel.
namespace onnxio::detail::inference {

/// The attributes that place a window.
class Window {
public:
    /// `kernel` stands in where there is no `kernel_shape`.
    Window(Context& node, const Shape& kernel) : node_(node), padding_(node.string_attribute("auto_pad")) {
        const Integers& listed = node.ints_attribute("kernel_shape");
        kernel_ = listed.empty() ? kernel : node.same(Shape::of(listed), kernel);
        strides_ = per_axis("strides", 1, 1);
        dilations_ = per_axis("dilations", 1, 1);
        pads_ = padding_ == "VALID" || is_same() ? Shape::filled(rank() * 2, 0) : per_axis("pads", 2, 0);
        for (std::int64_t axis = 0; axis < kernel_.size(); ++axis) {
            positive(node, "a kernel size", kernel_[axis]);
            positive(node, "a stride", strides_[axis]);
            positive(node, "a dilation", dilations_[axis]);
        }
    }

    Dim rank() const { return kernel_.rank(); }

    /// For each axis, the number of places that the window takes.
    Shape places(const Shape& sizes) const {
        Shape shape = sizes;
        for (std::int64_t axis = 0; axis < sizes.size(); ++axis) {
            shape.set(axis, is_same() ? same_places(axis, sizes[axis]) : places(axis, sizes[axis]));
        }
        return shape;
    }

    /// The reverse of `places`: the sizes that a transposed convolution spreads its input over.
    Shape spread(const Shape& sizes) const {
        const Shape extra = per_axis("output_padding", 1, 0);
        Shape shape = sizes;
        for (std::int64_t axis = 0; axis < sizes.size(); ++axis) {
            const Dim covered =
                (sizes[axis] - 1) * strides_[axis] + extent(axis) + extra[axis] - padding(axis);
            // Where the windows leave gaps, "same" would take negative padding, which not all runtimes apply.
            const bool has_gaps = !(extent(axis) + extra[axis] - strides_[axis]).is_nonnegative();
            const Dim multiple = has_gaps ? Dim() : sizes[axis] * strides_[axis];
            shape.set(axis, is_same() ? multiple : covered);
        }
        return shape;
    }

private:
    bool is_same() const { return padding_ == "SAME_UPPER" || padding_ == "SAME_LOWER"; }
    bool is_pool() const { return node_.proto().op_type.ends_with("Pool"); }
    Dim extent(std::int64_t axis) const { return (kernel_[axis] - 1) * dilations_[axis] + 1; }
    Dim padding(std::int64_t axis) const { return pads_[axis] + pads_[axis + kernel_.size()]; }

    Shape per_axis(std::string_view name, int entries, int fallback) const {
        const Integers& listed = node_.ints_attribute(name);
        if (listed.empty()) {
            return Shape::filled(rank() * entries, fallback);
        }
        require_length(node_, name, listed.size(), rank() * entries);
        return Shape::of(listed);
    }

    /// ONNX Runtime pads a pool as if it were not dilated, and so gives less than the specification does.
    Dim same_places(std::int64_t axis, const Dim& size) const {
        const bool is_dilated_pool = is_pool() && extent(axis) != kernel_[axis];
        return is_dilated_pool ? Dim() : divide_up(size, strides_[axis]);
    }

    /// The number of windows that fit, where `room` is what the first leaves of the padded input.
    Dim whole_places(const Dim& room, const Dim& stride) const {
        Dim places = room / stride + 1;
        if (room.is_nonnegative() || (stride == 1 && !room.is_number())) {
            return places;
        }
        // Runtimes differ on a window that is larger than the input. ONNX Runtime counts one that overhangs
        // by less than a stride, and an expression has to cover that.
        return room.is_negative() ? Dim() : maximum(places, minimum(maximum(room + stride, 0), 1));
    }

    /// A convolution fails unless its window fits, and a pool on an empty image.
    Dim places(std::int64_t axis, const Dim& given) const {
        const Dim size = algebra::given_at_least(given, is_pool() ? 1 : extent(axis) - padding(axis));
        const Dim room = size + padding(axis) - extent(axis);
        if (node_.int_attribute("ceil_mode") == 0 || strides_[axis] == 1) {
            return is_pool() || room.is_negative() ? whole_places(room, strides_[axis])
                                                   : room / strides_[axis] + 1;
        }
        Dim started = divide_up(room, strides_[axis]) + 1;
        const Dim overhang = (started - 1) * strides_[axis] - size - pads_[axis];
        if (padding_ == "VALID") {
            return started == room / strides_[axis] + 1 ? started : Dim();
        }
        if (overhang.is_negative()) {
            return started;
        }
        // The last window may start in the padding. Opset 22 drops such a one; before that, runtimes differ.
        const Dim inside = divide_up(size + pads_[axis], strides_[axis]);
        return node_.opset() >= 22 ? maximum(started - 1, minimum(started, inside)) : Dim();
    }

    Context& node_;
    std::string_view padding_;
    Shape kernel_;
    Shape strides_;
    Shape dilations_;
    Shape pads_;
};

/// Where a node's image has its channels: after the batch, or last.
enum class Channels : std::uint8_t { first, last };

/// An input of this rank, with its channels after the batch.
inline Shape image_input(Context& node, std::size_t index, const Dim& rank, Channels channels) {
    const Shape input = node.shape(index, rank);
    return channels == Channels::last ? input.without(-1).inserted(1, input[-1]) : input;
}

/// Undoes `image_input`.
inline Shape image_output(const Shape& shape, Channels channels) {
    return channels == Channels::last ? shape.without(1) + Shape{shape[1]} : shape;
}

/// The standard operators lack the attribute.
inline Channels channels_of(Context& node) {
    const bool is_standard = is_default_domain(node.proto().domain);
    return !is_standard && node.int_attribute("channels_last") != 0 ? Channels::last : Channels::first;
}

/// PyTorch exports some biases that are too long, and ONNX Runtime ignores the rest.
inline void require_bias(Context& node, std::size_t input, const Dim& channels) {
    if (const Dim length = node.shape(input).count(); (length - channels).is_negative()) {
        node.fail(concat("the bias has ", length.str(), " elements for ", channels.str(), " channels"));
    }
}

inline Shape convolved_shape(Context& node, const Shape& weights, Channels order) {
    const Window window(node, weights.from(2));
    const Shape input = image_input(node, 0, window.rank() + 2, order);
    if (const std::optional<std::size_t> bias = node.view().locate("B").input) {
        require_bias(node, *bias, weights[0]);
    }
    const Dim channels = weights[1] * node.int_attribute("group");
    if (!meet(input[1], channels)) {
        node.fail(
            concat("the input has ", input[1].str(), " channels, but the weights take ", channels.str()));
    }
    return image_output(Shape{input[0], weights[0]} + window.places(input.from(2)), order);
}

inline Shape convolved_shape(Context& node, std::size_t weight_input) {
    return convolved_shape(node, node.shape(weight_input, node.shape(0).rank()), channels_of(node));
}

inline void conv(Context& node) {
    node.set_output(0, shared_type(node), convolved_shape(node, 1));
}

inline void conv_integer(Context& node) {
    node.set_output(0, TensorProto::INT32, convolved_shape(node, 1));
}

inline void quantized_conv(Context& node) {
    node.set_output(0, node.type(7), convolved_shape(node, 3));
}

inline void conv_transpose(Context& node) {
    const Shape weights = node.shape(1, node.shape(0).rank());
    const Window window(node, weights.from(2));
    const Shape input = node.shape(0, window.rank() + 2);
    node.same(input[1], weights[0]);
    const Dim channels = weights[1] * node.int_attribute("group");
    require_bias(node, 2, channels);
    Shape sizes = Shape::of(node.ints_attribute("output_shape"));
    if (sizes.rank() == 0) {
        sizes = window.spread(input.from(2));
    } else if (sizes.rank() == input.rank()) {
        sizes = sizes.from(2);  // Some exporters list batch and channels too.
    }
    require_length(node, "output_shape", sizes.rank(), window.rank());
    node.set_output(0, shared_type(node), Shape{input[0], channels} + sizes);
}

inline void causal_conv(Context& node) {
    const Shape input = node.shape(0, 3);
    node.set_output(0, node.type(0), input);
    node.set_output(1, node.type(0), node.same(input.with(2, node.shape(1, 3)[2] - 1), node.shape(3)));
}

inline void pool(Context& node) {
    const Window window(node, {});
    const Shape input = image_input(node, 0, window.rank() + 2, channels_of(node));
    const Shape shape = image_output(input.first(2) + window.places(input.from(2)), channels_of(node));
    node.set_output(0, node.type(0), shape);
    node.set_output(1, TensorProto::INT64, shape);
}

inline void global_pool(Context& node) {
    const Shape input = image_input(node, 0, {}, channels_of(node));
    const Shape shape = input.first(2) + Shape::filled(input.rank() - 2, 1);
    node.set_output(0, node.type(0), image_output(shape, channels_of(node)));
}

inline void unpool(Context& node) {
    const Window window(node, {});
    const Shape input = node.shape(0, window.rank() + 2);
    const Shape sizes = node.has_input(2) ? Shape::filled(window.rank()) : window.spread(input.from(2));
    node.set_output(0, node.type(0), node.same(input.first(2) + sizes, shape_from(node, 2)));
}

inline void col_to_image(Context& node) {
    const Shape input = node.shape(0, 3);
    const Dim channels = node.divide(input[1], shape_from(node, 2).count());
    node.set_output(0, node.type(0), Shape{input[0], channels} + shape_from(node, 1));
}

inline constexpr BuiltIn convolution_rules[] = {
    {"Conv DeformConv", conv},
    {"ConvInteger", conv_integer},
    {"QLinearConv", quantized_conv},
    {"ConvTranspose", conv_transpose},
    {"CausalConvWithState", causal_conv},
    {"AveragePool LpPool MaxPool", pool},
    {"GlobalAveragePool GlobalLpPool GlobalMaxPool", global_pool},
    {"MaxUnpool", unpool},
    {"Col2Im", col_to_image},
};

}  // namespace onnxio::detail::inference
