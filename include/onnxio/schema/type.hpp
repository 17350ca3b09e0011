#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/schema/tensor.hpp"

namespace onnxio {

struct TensorShapeProto {
    /// A number, a symbol, or unknown when neither is set.
    struct Dimension {
        std::variant<std::monostate, std::int64_t, String> value{};
        String denotation{};
        String unknown_fields{};

        bool has_dim_value() const noexcept { return value.index() == 1; }
        std::int64_t dim_value() const noexcept { return detail::read_alternative<1>(value); }

        bool has_dim_param() const noexcept { return value.index() == 2; }
        const String& dim_param() const noexcept { return detail::read_alternative<2>(value); }
    };

    std::vector<Dimension> dim{};
    String unknown_fields{};
};

template <>
struct detail::Table<TensorShapeProto::Dimension> {
    using M = TensorShapeProto::Dimension;
    static constexpr std::string_view name = "onnx.TensorShapeProto.Dimension";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(                          //
        oneof_row(1, "dim_value", &M::value, 1, FieldType::int64),   //
        oneof_row(2, "dim_param", &M::value, 2, FieldType::string),  //
        row(3, "denotation", &M::denotation, FieldType::string));
};

template <>
struct detail::Table<TensorShapeProto> {
    using M = TensorShapeProto;
    static constexpr std::string_view name = "onnx.TensorShapeProto";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(  //
        row(1, "dim", &M::dim, FieldType::message));
};

struct TypeProto {
    struct Tensor {
        Field<TensorProto::DataType> elem_type{};
        Box<TensorShapeProto> shape{};  ///< Absent for an unknown rank, empty for a scalar.
        String unknown_fields{};
    };

    struct Sequence {
        Box<TypeProto> elem_type{};
        String unknown_fields{};
    };

    struct Map {
        Field<TensorProto::DataType> key_type{};
        Box<TypeProto> value_type{};
        String unknown_fields{};
    };

    struct Opaque {
        String domain{};
        String name{};
        String unknown_fields{};
    };

    struct SparseTensor {
        Field<TensorProto::DataType> elem_type{};
        Box<TensorShapeProto> shape{};
        String unknown_fields{};
    };

    struct Optional {
        Box<TypeProto> elem_type{};
        String unknown_fields{};
    };

    std::variant<std::monostate, Tensor, Sequence, Map, Opaque, SparseTensor, Optional> value{};
    String denotation{};
    String unknown_fields{};

    bool has_tensor_type() const noexcept { return value.index() == 1; }
    const Tensor& tensor_type() const noexcept { return detail::read_alternative<1>(value); }
    Tensor& edit_tensor_type() { return detail::edit_alternative<1>(value); }

    bool has_sequence_type() const noexcept { return value.index() == 2; }
    const Sequence& sequence_type() const noexcept { return detail::read_alternative<2>(value); }
    Sequence& edit_sequence_type() { return detail::edit_alternative<2>(value); }

    bool has_map_type() const noexcept { return value.index() == 3; }
    const Map& map_type() const noexcept { return detail::read_alternative<3>(value); }
    Map& edit_map_type() { return detail::edit_alternative<3>(value); }

    bool has_opaque_type() const noexcept { return value.index() == 4; }
    const Opaque& opaque_type() const noexcept { return detail::read_alternative<4>(value); }
    Opaque& edit_opaque_type() { return detail::edit_alternative<4>(value); }

    bool has_sparse_tensor_type() const noexcept { return value.index() == 5; }
    const SparseTensor& sparse_tensor_type() const noexcept { return detail::read_alternative<5>(value); }
    SparseTensor& edit_sparse_tensor_type() { return detail::edit_alternative<5>(value); }

    bool has_optional_type() const noexcept { return value.index() == 6; }
    const Optional& optional_type() const noexcept { return detail::read_alternative<6>(value); }
    Optional& edit_optional_type() { return detail::edit_alternative<6>(value); }
};

template <>
struct detail::Table<TypeProto::Tensor> {
    using M = TypeProto::Tensor;
    static constexpr std::string_view name = "onnx.TypeProto.Tensor";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(                    //
        row(1, "elem_type", &M::elem_type, FieldType::int32),  //
        row(2, "shape", &M::shape, FieldType::message));
};

template <>
struct detail::Table<TypeProto::Sequence> {
    using M = TypeProto::Sequence;
    static constexpr std::string_view name = "onnx.TypeProto.Sequence";
    static constexpr auto rows = make_rows(  //
        row(1, "elem_type", &M::elem_type, FieldType::message));
};

template <>
struct detail::Table<TypeProto::Map> {
    using M = TypeProto::Map;
    static constexpr std::string_view name = "onnx.TypeProto.Map";
    static constexpr auto rows = make_rows(                  //
        row(1, "key_type", &M::key_type, FieldType::int32),  //
        row(2, "value_type", &M::value_type, FieldType::message));
};

template <>
struct detail::Table<TypeProto::Opaque> {
    using M = TypeProto::Opaque;
    static constexpr std::string_view name = "onnx.TypeProto.Opaque";
    static constexpr auto rows = make_rows(               //
        row(1, "domain", &M::domain, FieldType::string),  //
        row(2, "name", &M::name, FieldType::string));
};

template <>
struct detail::Table<TypeProto::SparseTensor> {
    using M = TypeProto::SparseTensor;
    static constexpr std::string_view name = "onnx.TypeProto.SparseTensor";
    static constexpr auto rows = make_rows(                    //
        row(1, "elem_type", &M::elem_type, FieldType::int32),  //
        row(2, "shape", &M::shape, FieldType::message));
};

template <>
struct detail::Table<TypeProto::Optional> {
    using M = TypeProto::Optional;
    static constexpr std::string_view name = "onnx.TypeProto.Optional";
    static constexpr auto rows = make_rows(  //
        row(1, "elem_type", &M::elem_type, FieldType::message));
};

template <>
struct detail::Table<TypeProto> {
    using M = TypeProto;
    static constexpr std::string_view name = "onnx.TypeProto";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(                                    //
        oneof_row(1, "tensor_type", &M::value, 1, FieldType::message),         //
        oneof_row(4, "sequence_type", &M::value, 2, FieldType::message),       //
        oneof_row(5, "map_type", &M::value, 3, FieldType::message),            //
        row(6, "denotation", &M::denotation, FieldType::string),               //
        oneof_row(7, "opaque_type", &M::value, 4, FieldType::message),         //
        oneof_row(8, "sparse_tensor_type", &M::value, 5, FieldType::message),  //
        oneof_row(9, "optional_type", &M::value, 6, FieldType::message));
};

struct ValueInfoProto {
    String name{};
    Box<TypeProto> type{};
    String doc_string{};
    std::vector<StringStringEntryProto> metadata_props{};
    String unknown_fields{};
};

template <>
struct detail::Table<ValueInfoProto> {
    using M = ValueInfoProto;
    static constexpr std::string_view name = "onnx.ValueInfoProto";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(                       //
        row(1, "name", &M::name, FieldType::string),              //
        row(2, "type", &M::type, FieldType::message),             //
        row(3, "doc_string", &M::doc_string, FieldType::string),  //
        row(4, "metadata_props", &M::metadata_props, FieldType::message));
};

}  // namespace onnxio
