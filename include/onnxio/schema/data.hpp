#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/schema/tensor.hpp"

// The values other than tensors that a model takes and gives.
// `<windows.h>` defines `OPTIONAL` as a macro, so each enumerator of that name has a twin, `OPTIONAL_`.
namespace onnxio {

struct SequenceProto;

struct MapProto {
    String name{};
    Field<TensorProto::DataType> key_type{};
    std::vector<std::int64_t> keys{};
    std::vector<String> string_keys{};
    Box<SequenceProto> values{};
    String unknown_fields{};
};

template <>
struct detail::Table<MapProto> {
    using M = MapProto;
    static constexpr std::string_view name = "onnx.MapProto";
    static constexpr auto rows = make_rows(                        //
        row(1, "name", &M::name, FieldType::string),               //
        row(2, "key_type", &M::key_type, FieldType::int32),        //
        row(3, "keys", &M::keys, FieldType::int64),                //
        row(4, "string_keys", &M::string_keys, FieldType::bytes),  //
        row(5, "values", &M::values, FieldType::message));
};

struct OptionalProto {
    enum DataType : std::int32_t {
        UNDEFINED = 0,
        TENSOR = 1,
        SPARSE_TENSOR = 2,
        SEQUENCE = 3,
        MAP = 4,
        OPTIONAL_ = 5,
#ifndef OPTIONAL
        OPTIONAL = OPTIONAL_,
#endif
    };

    String name{};
    Field<DataType> elem_type{};
    Box<TensorProto> tensor_value{};
    Box<SparseTensorProto> sparse_tensor_value{};
    Box<SequenceProto> sequence_value{};
    Box<MapProto> map_value{};
    Box<OptionalProto> optional_value{};
    String unknown_fields{};
};

template <>
struct detail::EnumTable<OptionalProto::DataType> {
    static constexpr std::string_view name = "onnx.OptionalProto.DataType";
    static constexpr EnumValue values[] = {
        {OptionalProto::UNDEFINED, "UNDEFINED"},
        {OptionalProto::TENSOR, "TENSOR"},
        {OptionalProto::SPARSE_TENSOR, "SPARSE_TENSOR"},
        {OptionalProto::SEQUENCE, "SEQUENCE"},
        {OptionalProto::MAP, "MAP"},
        {OptionalProto::OPTIONAL_, "OPTIONAL"},
    };
};

template <>
struct detail::Table<OptionalProto> {
    using M = OptionalProto;
    static constexpr std::string_view name = "onnx.OptionalProto";
    static constexpr auto rows = make_rows(                                          //
        row(1, "name", &M::name, FieldType::string),                                 //
        row(2, "elem_type", &M::elem_type, FieldType::int32),                        //
        row(3, "tensor_value", &M::tensor_value, FieldType::message),                //
        row(4, "sparse_tensor_value", &M::sparse_tensor_value, FieldType::message),  //
        row(5, "sequence_value", &M::sequence_value, FieldType::message),            //
        row(6, "map_value", &M::map_value, FieldType::message),                      //
        row(7, "optional_value", &M::optional_value, FieldType::message));
};

struct SequenceProto {
    enum DataType : std::int32_t {
        UNDEFINED = 0,
        TENSOR = 1,
        SPARSE_TENSOR = 2,
        SEQUENCE = 3,
        MAP = 4,
        OPTIONAL_ = 5,
#ifndef OPTIONAL
        OPTIONAL = OPTIONAL_,
#endif
    };

    String name{};
    Field<DataType> elem_type{};
    std::vector<TensorProto> tensor_values{};
    std::vector<SparseTensorProto> sparse_tensor_values{};
    std::vector<SequenceProto> sequence_values{};
    std::vector<MapProto> map_values{};
    std::vector<OptionalProto> optional_values{};
    String unknown_fields{};
};

template <>
struct detail::EnumTable<SequenceProto::DataType> {
    static constexpr std::string_view name = "onnx.SequenceProto.DataType";
    static constexpr EnumValue values[] = {
        {SequenceProto::UNDEFINED, "UNDEFINED"},
        {SequenceProto::TENSOR, "TENSOR"},
        {SequenceProto::SPARSE_TENSOR, "SPARSE_TENSOR"},
        {SequenceProto::SEQUENCE, "SEQUENCE"},
        {SequenceProto::MAP, "MAP"},
        {SequenceProto::OPTIONAL_, "OPTIONAL"},
    };
};

template <>
struct detail::Table<SequenceProto> {
    using M = SequenceProto;
    static constexpr std::string_view name = "onnx.SequenceProto";
    static constexpr auto rows = make_rows(                                            //
        row(1, "name", &M::name, FieldType::string),                                   //
        row(2, "elem_type", &M::elem_type, FieldType::int32),                          //
        row(3, "tensor_values", &M::tensor_values, FieldType::message),                //
        row(4, "sparse_tensor_values", &M::sparse_tensor_values, FieldType::message),  //
        row(5, "sequence_values", &M::sequence_values, FieldType::message),            //
        row(6, "map_values", &M::map_values, FieldType::message),                      //
        row(7, "optional_values", &M::optional_values, FieldType::message));
};

}  // namespace onnxio
