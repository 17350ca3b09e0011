#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "onnxio/schema/tensor.hpp"
#include "onnxio/tensorflow/schema/data_type.hpp"

namespace onnxio::tf {

/// The ONNX type with the same values, or `UNDEFINED`. A quantized type gives its integer.
constexpr onnxio::TensorProto::DataType onnx_type(DataType type) noexcept {
    using Onnx = onnxio::TensorProto;
    constexpr std::pair<DataType, Onnx::DataType> pairs[] = {
        {DT_FLOAT, Onnx::FLOAT},
        {DT_DOUBLE, Onnx::DOUBLE},
        {DT_HALF, Onnx::FLOAT16},
        {DT_BFLOAT16, Onnx::BFLOAT16},
        {DT_COMPLEX64, Onnx::COMPLEX64},
        {DT_COMPLEX128, Onnx::COMPLEX128},
        {DT_BOOL, Onnx::BOOL},
        {DT_STRING, Onnx::STRING},
        {DT_INT2, Onnx::INT2},
        {DT_INT4, Onnx::INT4},
        {DT_INT8, Onnx::INT8},
        {DT_INT16, Onnx::INT16},
        {DT_INT32, Onnx::INT32},
        {DT_INT64, Onnx::INT64},
        {DT_UINT2, Onnx::UINT2},
        {DT_UINT4, Onnx::UINT4},
        {DT_UINT8, Onnx::UINT8},
        {DT_UINT16, Onnx::UINT16},
        {DT_UINT32, Onnx::UINT32},
        {DT_UINT64, Onnx::UINT64},
        {DT_QINT8, Onnx::INT8},
        {DT_QINT16, Onnx::INT16},
        {DT_QINT32, Onnx::INT32},
        {DT_QUINT8, Onnx::UINT8},
        {DT_QUINT16, Onnx::UINT16},
        {DT_FLOAT8_E5M2, Onnx::FLOAT8E5M2},
        {DT_FLOAT8_E5M2FNUZ, Onnx::FLOAT8E5M2FNUZ},
        {DT_FLOAT8_E4M3FN, Onnx::FLOAT8E4M3FN},
        {DT_FLOAT8_E4M3FNUZ, Onnx::FLOAT8E4M3FNUZ},
        {DT_FLOAT4_E2M1FN, Onnx::FLOAT4E2M1},
    };
    for (const auto& pair : pairs) {
        if (pair.first == type) {
            return pair.second;
        }
    }
    return Onnx::UNDEFINED;
}

/// "float", "quint8"; the number of a type that the schema does not list.
inline std::string type_name(DataType type) {
    const std::string_view name = detail::enum_name(type);
    return name.empty() ? detail::concat(type)
                        : detail::to_lower(name.substr(std::string_view("DT_").size()));
}

}  // namespace onnxio::tf
