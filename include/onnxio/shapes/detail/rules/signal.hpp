#pragma once

#include <cstdint>
#include <optional>

#include "onnxio/shapes/detail/rules/common.hpp"

// Fourier transforms and their windows.
namespace onnxio::detail::inference {

inline void window_function(Context& node) {
    set_shape(node, 0, {node.scalar(0)});
}

inline void mel_weights(Context& node) {
    set_shape(node, 0, {node.scalar(1) / 2 + 1, node.scalar(0)});
}

inline void fourier(Context& node) {
    const Shape& input = node.shape(0);
    const bool one_sided = node.int_attribute("onesided") != 0;
    const bool to_real = one_sided && node.int_attribute("inverse") != 0;
    const Dim given = scalar_argument(node, "axis");
    Shape shape = input;
    if (const std::optional<std::int64_t> axis = input.rank() == 2 ? 0 : given.number()) {
        const Dim size = input[node.axis(*axis, input)];
        const Dim implied = to_real ? (size - 1) * 2 : size;
        const Dim length = node.has_input(1) ? node.scalar(1) : implied;
        shape.set(*axis, one_sided && !to_real ? length / 2 + 1 : length);
    } else if (one_sided || node.has_input(1)) {
        shape = Shape::filled(input.rank());
    }
    node.set_output(0, node.type(0), shape.with(-1, to_real ? 1 : 2));
}

inline void short_time_fourier(Context& node) {
    const Shape& signal = node.shape(0);
    const Dim length = node.same(node.shape(2, 1)[0], node.scalar(3));
    const Dim frames = (signal[1] - length) / positive(node, "frame_step", node.scalar(1)) + 1;
    const Dim bins = node.int_attribute("onesided") != 0 ? length / 2 + 1 : length;
    node.set_output(0, node.type(0), {signal[0], frames, bins, 2});
}

inline constexpr BuiltIn signal_rules[] = {
    {"BlackmanWindow HammingWindow HannWindow", window_function},
    {"MelWeightMatrix", mel_weights},
    {"DFT", fourier},
    {"STFT", short_time_fourier},
};

}  // namespace onnxio::detail::inference
