#pragma once

#include <string_view>

namespace onnxio::detail::signatures {

/// Convolutions and pools, and operators that resample, crop and decode images.
inline constexpr std::string_view image_table = R"(
@window { auto_pad: string(NOTSET SAME_UPPER SAME_LOWER VALID) = NOTSET; pads strides: ints? }
@convolution { @window; kernel_shape dilations: ints?; group: int = 1 }
@conv { (X W: T, B: T?) -> (Y: T); T = floats; @convolution }
Conv { 1: @conv  11:  22: T += bfloat16 }
ConvTranspose { 1: @conv; output_padding output_shape: ints?  11:  22: T += bfloat16 }
DeformConv {
    19: (X W offset: T, B mask: T?) -> (Y: T); T = floats
        kernel_shape dilations pads strides: ints?; group offset_group: int = 1
    22: T += bfloat16
}
CausalConvWithState {
    27: (input weight: T, bias past_state: T?) -> (output present_state: T); T = short_floats
    activation: string(none silu swish) = none
}
Col2Im {
    18: (input: T, image_shape block_shape: int64) -> (output: T); T = basic bfloat16
    dilations pads strides: ints?
}

@pool { (X: T) -> (Y: T); T = floats; @window; kernel_shape: ints }
AveragePool {
    1: @pool  7: count_include_pad: int = 0  10: ceil_mode: int = 0  11:  19: dilations: ints?
    22: T += bfloat16
}
MaxPool {
    1: @pool  8: -> (Y: T, Indices: int64?); storage_order: int = 0
    10: ceil_mode: int = 0; dilations: ints?  11:  12: T += bytes  22: T += bfloat16
}
LpPool {
    1: @pool; kernel_shape: ints?; p: float = 2  2: kernel_shape: ints; p: int = 2  11:
    18: ceil_mode: int = 0; dilations: ints?  22: T += bfloat16
}
GlobalAveragePool GlobalMaxPool { 1: (X: T) -> (Y: T); T = floats  22: T += bfloat16 }
GlobalLpPool { 1: (X: T) -> (Y: T); T = floats; p: float = 2  2: p: int = 2  22: T += bfloat16 }
MaxUnpool {
    9: (X: T, I: int64, output_shape: int64?) -> (output: T); T = floats
       kernel_shape: ints; pads strides: ints?
    11:  22: T += bfloat16
}

Upsample {
    1: (X: T) -> (Y: T); T = floats indices bool; height_scale width_scale: float
       mode: string(nearest bilinear) = nearest
    7: T = basic; drop height_scale width_scale; scales: floats; mode: string(nearest linear) = nearest
    9: add (scales: float); move scales
    10: deprecated for Resize
}
Resize {
    10: (X: T, scales: float) -> (Y: T); T = basic; mode: string(nearest linear) = nearest
        implies coordinate_transformation_mode = asymmetric; implies nearest_mode = floor
    11: (X: T, roi: floats, scales: float, sizes: int64?); mode: string(nearest linear cubic) = nearest
        coordinate_transformation_mode: string(half_pixel pytorch_half_pixel align_corners asymmetric
                                               tf_crop_and_resize tf_half_pixel_for_nn) = half_pixel
        nearest_mode: string(round_prefer_floor round_prefer_ceil floor ceil) = round_prefer_floor
        cubic_coeff_a: float = -0.75; exclude_outside: int = 0; extrapolation_value: float = 0
    13: (X: T, roi: floats?, scales: float?, sizes: int64?); T += bfloat16
        coordinate_transformation_mode: string(half_pixel pytorch_half_pixel align_corners asymmetric
                                               tf_crop_and_resize) = half_pixel
    18: antialias: int = 0; axes: ints?
        keep_aspect_ratio_policy: string(stretch not_larger not_smaller) = stretch
    19: coordinate_transformation_mode: string(half_pixel pytorch_half_pixel align_corners asymmetric
                                               tf_crop_and_resize half_pixel_symmetric) = half_pixel
}
CenterCropPad { 18: (input_data: T, shape: indices) -> (output_data: T); T = basic bfloat16; axes: ints? }
AffineGrid { 20: (theta: T, size: int64) -> (grid: T); T = floats bfloat16; align_corners: int = 0 }
GridSample {
    16: (X: T, grid: G) -> (Y: T); T = basic; G = floats; align_corners: int = 0
        mode: string(bilinear nearest bicubic) = bilinear
        padding_mode: string(zeros border reflection) = zeros
    20: mode: string(linear nearest cubic) = linear
    22: T G += bfloat16
}

MaxRoiPool {
    1: (X rois: T) -> (Y: T); T = floats; pooled_shape: ints; spatial_scale: float = 1  22: T += bfloat16
}
RoiAlign {
    10: (X rois: T, batch_indices: int64) -> (Y: T); T = floats; mode: string(avg max) = avg
        output_height output_width: int = 1; sampling_ratio: int = 0; spatial_scale: float = 1
        implies coordinate_transformation_mode = output_half_pixel
    16: coordinate_transformation_mode: string(half_pixel output_half_pixel) = half_pixel
    22: T += bfloat16
}
NonMaxSuppression {
    10: (boxes scores: float, max_output_boxes_per_class: int64? = 0, iou_threshold: float? = 0,
         score_threshold: float?) -> (selected_indices: int64); center_point_box: int = 0
    11:
}
ImageDecoder { 20: (encoded_stream: uint8) -> (image: uint8); pixel_format: string(RGB BGR Grayscale) = RGB }
)";

}  // namespace onnxio::detail::signatures
