#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "onnxio/core/equality.hpp"
#include "onnxio/tensorflow/schema/data_type.hpp"

namespace onnxio::tf {

using onnxio::operator==;

/// A map field. Its entries are saved in key order.
template <class Key, class Value>
using Map = std::map<Key, Value, std::less<>>;

struct TensorShapeProto {
    struct Dim {
        Field<std::int64_t> size{};  ///< -1 where it is unknown.
        String name{};
        String unknown_fields{};
    };

    std::vector<Dim> dim{};
    Field<bool> unknown_rank{};  ///< Without this, a shape with no dims is a scalar.
    String unknown_fields{};
};

struct ResourceHandleProto {
    struct DtypeAndShape {
        Field<DataType> dtype{};
        Box<TensorShapeProto> shape{};
        String unknown_fields{};
    };

    String device{};
    String container{};
    String name{};
    Field<std::uint64_t> hash_code{};
    String maybe_type_name{};
    std::vector<DtypeAndShape> dtypes_and_shapes{};
    String unknown_fields{};
};

struct TensorProto;

/// Use it as `VariantTensorDataProto`. It is a template only because it and a tensor hold each other.
template <class Tensor>
struct BasicVariantTensorDataProto {
    String type_name{};
    String metadata{};
    std::vector<Tensor> tensors{};
    String unknown_fields{};
};

using VariantTensorDataProto = BasicVariantTensorDataProto<TensorProto>;

/// The values are in `tensor_content`, or in the list that suits `dtype`, which may be short.
/// `to_vector` reads them wherever they are.
struct TensorProto {
    Field<DataType> dtype{};
    Box<TensorShapeProto> tensor_shape{};
    Field<std::int32_t> version_number{};
    Bytes tensor_content{};  ///< Little-endian. Unless it is empty, it outranks the lists.
    std::vector<float> float_val{};
    std::vector<double> double_val{};
    std::vector<std::int32_t> int_val{};
    std::vector<String> string_val{};
    std::vector<float> scomplex_val{};
    std::vector<std::int64_t> int64_val{};
    std::vector<std::uint8_t> bool_val{};
    std::vector<double> dcomplex_val{};
    std::vector<std::int32_t> half_val{};  ///< Bit patterns of 16-bit floats.
    std::vector<ResourceHandleProto> resource_handle_val{};
    std::vector<VariantTensorDataProto> variant_val{};
    std::vector<std::uint32_t> uint32_val{};
    std::vector<std::uint64_t> uint64_val{};
    String float8_val{};
    String unknown_fields{};
};

}  // namespace onnxio::tf

namespace onnxio::detail {

template <>
struct Table<tf::TensorShapeProto::Dim> {
    using M = tf::TensorShapeProto::Dim;
    static constexpr std::string_view name = "tensorflow.TensorShapeProto.Dim";
    static constexpr auto rows = make_rows(                             //
        row(1, "size", &M::size, FieldType::int64, implicit_presence),  //
        row(2, "name", &M::name, FieldType::string, implicit_presence));
};

template <>
struct Table<tf::TensorShapeProto> {
    using M = tf::TensorShapeProto;
    static constexpr std::string_view name = "tensorflow.TensorShapeProto";
    static constexpr auto rows = make_rows(          //
        row(2, "dim", &M::dim, FieldType::message),  //
        row(3, "unknown_rank", &M::unknown_rank, FieldType::boolean, implicit_presence));
};

template <>
struct Table<tf::ResourceHandleProto::DtypeAndShape> {
    using M = tf::ResourceHandleProto::DtypeAndShape;
    static constexpr std::string_view name = "tensorflow.ResourceHandleProto.DtypeAndShape";
    static constexpr auto rows = make_rows(                                     //
        row(1, "dtype", &M::dtype, FieldType::enumeration, implicit_presence),  //
        row(2, "shape", &M::shape, FieldType::message));
};

template <>
struct Table<tf::ResourceHandleProto> {
    using M = tf::ResourceHandleProto;
    static constexpr std::string_view name = "tensorflow.ResourceHandleProto";
    static constexpr auto rows = make_rows(                                                    //
        row(1, "device", &M::device, FieldType::string, implicit_presence),                    //
        row(2, "container", &M::container, FieldType::string, implicit_presence),              //
        row(3, "name", &M::name, FieldType::string, implicit_presence),                        //
        row(4, "hash_code", &M::hash_code, FieldType::uint64, implicit_presence),              //
        row(5, "maybe_type_name", &M::maybe_type_name, FieldType::string, implicit_presence),  //
        row(6, "dtypes_and_shapes", &M::dtypes_and_shapes, FieldType::message));
};

template <>
struct Table<tf::VariantTensorDataProto> {
    using M = tf::VariantTensorDataProto;
    static constexpr std::string_view name = "tensorflow.VariantTensorDataProto";
    static constexpr auto rows = make_rows(                                        //
        row(1, "type_name", &M::type_name, FieldType::string, implicit_presence),  //
        row(2, "metadata", &M::metadata, FieldType::bytes, implicit_presence),     //
        row(3, "tensors", &M::tensors, FieldType::message));
};

template <>
struct Table<tf::TensorProto> {
    using M = tf::TensorProto;
    static constexpr std::string_view name = "tensorflow.TensorProto";
    static constexpr auto rows = make_rows(                                                 //
        row(1, "dtype", &M::dtype, FieldType::enumeration, implicit_presence),              //
        row(2, "tensor_shape", &M::tensor_shape, FieldType::message),                       //
        row(3, "version_number", &M::version_number, FieldType::int32, implicit_presence),  //
        row(4, "tensor_content", &M::tensor_content, FieldType::bytes, implicit_presence),  //
        row(5, "float_val", &M::float_val, FieldType::float32, packed),                     //
        row(6, "double_val", &M::double_val, FieldType::float64, packed),                   //
        row(7, "int_val", &M::int_val, FieldType::int32, packed),                           //
        row(8, "string_val", &M::string_val, FieldType::bytes),                             //
        row(9, "scomplex_val", &M::scomplex_val, FieldType::float32, packed),               //
        row(10, "int64_val", &M::int64_val, FieldType::int64, packed),                      //
        row(11, "bool_val", &M::bool_val, FieldType::boolean, packed),                      //
        row(12, "dcomplex_val", &M::dcomplex_val, FieldType::float64, packed),              //
        row(13, "half_val", &M::half_val, FieldType::int32, packed),                        //
        row(14, "resource_handle_val", &M::resource_handle_val, FieldType::message),        //
        row(15, "variant_val", &M::variant_val, FieldType::message),                        //
        row(16, "uint32_val", &M::uint32_val, FieldType::uint32, packed),                   //
        row(17, "uint64_val", &M::uint64_val, FieldType::uint64, packed),                   //
        row(18, "float8_val", &M::float8_val, FieldType::bytes, implicit_presence));
};

}  // namespace onnxio::detail
