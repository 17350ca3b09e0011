#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "onnxio/tensor/element_type.hpp"

// A safetensors file is the length of its header, that header in JSON, and the tensors' bytes without a gap.
namespace onnxio::detail::safetensors {

inline constexpr std::size_t header_start = sizeof(std::uint64_t);
inline constexpr std::uint64_t largest_header = 100'000'000;
inline constexpr std::string_view metadata_key = "__metadata__";

inline constexpr std::pair<TensorProto::DataType, std::string_view> dtypes[] = {
    {TensorProto::BOOL, "BOOL"},
    {TensorProto::UINT8, "U8"},
    {TensorProto::INT8, "I8"},
    {TensorProto::UINT16, "U16"},
    {TensorProto::INT16, "I16"},
    {TensorProto::UINT32, "U32"},
    {TensorProto::INT32, "I32"},
    {TensorProto::UINT64, "U64"},
    {TensorProto::INT64, "I64"},
    {TensorProto::FLOAT16, "F16"},
    {TensorProto::BFLOAT16, "BF16"},
    {TensorProto::FLOAT, "F32"},
    {TensorProto::DOUBLE, "F64"},
    {TensorProto::COMPLEX64, "C64"},
    {TensorProto::FLOAT4E2M1, "F4"},
    {TensorProto::FLOAT6E2M3, "F6_E2M3"},
    {TensorProto::FLOAT6E3M2, "F6_E3M2"},
    {TensorProto::FLOAT8E4M3FN, "F8_E4M3"},
    {TensorProto::FLOAT8E4M3FNUZ, "F8_E4M3FNUZ"},
    {TensorProto::FLOAT8E5M2, "F8_E5M2"},
    {TensorProto::FLOAT8E5M2FNUZ, "F8_E5M2FNUZ"},
    {TensorProto::FLOAT8E8M0, "F8_E8M0"},
};

/// Empty for a type that safetensors lacks.
constexpr std::string_view dtype_of(TensorProto::DataType type) noexcept {
    for (const auto& [ours, theirs] : dtypes) {
        if (ours == type) {
            return theirs;
        }
    }
    return {};
}

/// `UNDEFINED` for a type that ONNX lacks.
constexpr TensorProto::DataType type_for(std::string_view dtype) noexcept {
    for (const auto& [ours, theirs] : dtypes) {
        if (theirs == dtype) {
            return ours;
        }
    }
    return TensorProto::UNDEFINED;
}

/// The format has no padding bits, so a tensor must end where a byte does.
constexpr bool fills_whole_bytes(TensorProto::DataType type, std::uint64_t count) noexcept {
    return count * bit_width(type) % 8 == 0;
}

}  // namespace onnxio::detail::safetensors
