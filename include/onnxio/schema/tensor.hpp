#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/schema/common.hpp"

namespace onnxio {

/// The payload is in `raw_data`, in the list that suits `data_type`, or in an external file.
/// `to_vector` reads it wherever it is.
struct TensorProto {
    enum DataType : std::int32_t {
        UNDEFINED = 0,
        FLOAT = 1,
        UINT8 = 2,
        INT8 = 3,
        UINT16 = 4,
        INT16 = 5,
        INT32 = 6,
        INT64 = 7,
        STRING = 8,
        BOOL = 9,
        FLOAT16 = 10,
        DOUBLE = 11,
        UINT32 = 12,
        UINT64 = 13,
        COMPLEX64 = 14,
        COMPLEX128 = 15,
        BFLOAT16 = 16,
        FLOAT8E4M3FN = 17,
        FLOAT8E4M3FNUZ = 18,
        FLOAT8E5M2 = 19,
        FLOAT8E5M2FNUZ = 20,
        UINT4 = 21,
        INT4 = 22,
        FLOAT4E2M1 = 23,
        FLOAT8E8M0 = 24,
        UINT2 = 25,
        INT2 = 26,
        FLOAT6E2M3 = 27,
        FLOAT6E3M2 = 28,
    };

    enum DataLocation : std::int32_t { DEFAULT = 0, EXTERNAL = 1 };

    struct Segment {
        Field<std::int64_t> begin{};
        Field<std::int64_t> end{};
        String unknown_fields{};
    };

    std::vector<std::int64_t> dims{};
    Field<DataType> data_type{};
    Box<Segment> segment{};
    std::vector<float> float_data{};
    std::vector<std::int32_t> int32_data{};
    std::vector<String> string_data{};
    std::vector<std::int64_t> int64_data{};
    String name{};
    Bytes raw_data{};  ///< Little-endian. Where it is present, it outranks every other storage.
    std::vector<double> double_data{};
    std::vector<std::uint64_t> uint64_data{};
    String doc_string{};
    std::vector<StringStringEntryProto> external_data{};
    Field<DataLocation> data_location{};
    std::vector<StringStringEntryProto> metadata_props{};
    String unknown_fields{};
};

template <>
struct detail::EnumTable<TensorProto::DataType> {
    static constexpr std::string_view name = "onnx.TensorProto.DataType";
    static constexpr EnumValue values[] = {
        {TensorProto::UNDEFINED, "UNDEFINED"},
        {TensorProto::FLOAT, "FLOAT"},
        {TensorProto::UINT8, "UINT8"},
        {TensorProto::INT8, "INT8"},
        {TensorProto::UINT16, "UINT16"},
        {TensorProto::INT16, "INT16"},
        {TensorProto::INT32, "INT32"},
        {TensorProto::INT64, "INT64"},
        {TensorProto::STRING, "STRING"},
        {TensorProto::BOOL, "BOOL"},
        {TensorProto::FLOAT16, "FLOAT16"},
        {TensorProto::DOUBLE, "DOUBLE"},
        {TensorProto::UINT32, "UINT32"},
        {TensorProto::UINT64, "UINT64"},
        {TensorProto::COMPLEX64, "COMPLEX64"},
        {TensorProto::COMPLEX128, "COMPLEX128"},
        {TensorProto::BFLOAT16, "BFLOAT16"},
        {TensorProto::FLOAT8E4M3FN, "FLOAT8E4M3FN"},
        {TensorProto::FLOAT8E4M3FNUZ, "FLOAT8E4M3FNUZ"},
        {TensorProto::FLOAT8E5M2, "FLOAT8E5M2"},
        {TensorProto::FLOAT8E5M2FNUZ, "FLOAT8E5M2FNUZ"},
        {TensorProto::UINT4, "UINT4"},
        {TensorProto::INT4, "INT4"},
        {TensorProto::FLOAT4E2M1, "FLOAT4E2M1"},
        {TensorProto::FLOAT8E8M0, "FLOAT8E8M0"},
        {TensorProto::UINT2, "UINT2"},
        {TensorProto::INT2, "INT2"},
        {TensorProto::FLOAT6E2M3, "FLOAT6E2M3"},
        {TensorProto::FLOAT6E3M2, "FLOAT6E3M2"},
    };
};

template <>
struct detail::EnumTable<TensorProto::DataLocation> {
    static constexpr std::string_view name = "onnx.TensorProto.DataLocation";
    static constexpr EnumValue values[] = {
        {TensorProto::DEFAULT, "DEFAULT"},
        {TensorProto::EXTERNAL, "EXTERNAL"},
    };
};

template <>
struct detail::Table<TensorProto::Segment> {
    using M = TensorProto::Segment;
    static constexpr std::string_view name = "onnx.TensorProto.Segment";
    static constexpr auto rows = make_rows(            //
        row(1, "begin", &M::begin, FieldType::int64),  //
        row(2, "end", &M::end, FieldType::int64));
};

template <>
struct detail::Table<TensorProto> {
    using M = TensorProto;
    static constexpr std::string_view name = "onnx.TensorProto";
    static constexpr bool is_numerous = true;
    static constexpr bool is_replaceable = true;     // by a reference to a data file, while it is saved
    static constexpr auto rows = make_rows(          //
        row(1, "dims", &M::dims, FieldType::int64),  //
        row(2, "data_type", &M::data_type, FieldType::int32),                                  //
        row(3, "segment", &M::segment, FieldType::message),                                    //
        row(4, "float_data", &M::float_data, FieldType::float32, packed),                      //
        row(5, "int32_data", &M::int32_data, FieldType::int32, packed),                        //
        row(6, "string_data", &M::string_data, FieldType::bytes),                              //
        row(7, "int64_data", &M::int64_data, FieldType::int64, packed),                        //
        row(8, "name", &M::name, FieldType::string),                                           //
        row(9, "raw_data", &M::raw_data, FieldType::bytes),                                    //
        row(10, "double_data", &M::double_data, FieldType::float64, packed),                   //
        row(11, "uint64_data", &M::uint64_data, FieldType::uint64, packed),                    //
        row(12, "doc_string", &M::doc_string, FieldType::string),                              //
        row(13, "external_data", &M::external_data, FieldType::message),                       //
        row(14, "data_location", &M::data_location, FieldType::enumeration, external_marker),  //
        row(16, "metadata_props", &M::metadata_props, FieldType::message));
};

struct SparseTensorProto {
    Box<TensorProto> values{};   ///< Its name is the sparse tensor's name.
    Box<TensorProto> indices{};  ///< One flat position for each value, or one row of coordinates.
    std::vector<std::int64_t> dims{};
    String unknown_fields{};
};

template <>
struct detail::Table<SparseTensorProto> {
    using M = SparseTensorProto;
    static constexpr std::string_view name = "onnx.SparseTensorProto";
    static constexpr auto rows = make_rows(                  //
        row(1, "values", &M::values, FieldType::message),    //
        row(2, "indices", &M::indices, FieldType::message),  //
        row(3, "dims", &M::dims, FieldType::int64));
};

}  // namespace onnxio
