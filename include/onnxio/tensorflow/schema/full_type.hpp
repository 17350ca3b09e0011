#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/tensorflow/schema/tensor.hpp"

namespace onnxio::tf {

enum FullTypeId : std::int32_t {
    TFT_UNSET = 0,
    TFT_VAR = 1,
    TFT_ANY = 2,
    TFT_PRODUCT = 3,
    TFT_NAMED = 4,
    TFT_FOR_EACH = 20,
    TFT_CALLABLE = 100,
    TFT_BOOL = 200,
    TFT_UINT8 = 201,
    TFT_UINT16 = 202,
    TFT_UINT32 = 203,
    TFT_UINT64 = 204,
    TFT_INT8 = 205,
    TFT_INT16 = 206,
    TFT_INT32 = 207,
    TFT_INT64 = 208,
    TFT_HALF = 209,
    TFT_FLOAT = 210,
    TFT_DOUBLE = 211,
    TFT_COMPLEX64 = 212,
    TFT_COMPLEX128 = 213,
    TFT_STRING = 214,
    TFT_BFLOAT16 = 215,
    TFT_TENSOR = 1000,
    TFT_ARRAY = 1001,
    TFT_OPTIONAL = 1002,
    TFT_LITERAL = 1003,
    TFT_ENCODED = 1004,
    TFT_SHAPE_TENSOR = 1005,
    TFT_DATASET = 10102,
    TFT_RAGGED = 10103,
    TFT_ITERATOR = 10104,
    TFT_MUTEX_LOCK = 10202,
    TFT_LEGACY_VARIANT = 10203,
};

struct FullTypeDef {
    Field<FullTypeId> type_id{};
    std::vector<FullTypeDef> args{};
    std::variant<std::monostate, String, std::int64_t> attr{};
    String unknown_fields{};

    bool has_s() const noexcept { return attr.index() == 1; }
    const String& s() const noexcept { return detail::read_alternative<1>(attr); }

    bool has_i() const noexcept { return attr.index() == 2; }
    std::int64_t i() const noexcept { return detail::read_alternative<2>(attr); }
};

}  // namespace onnxio::tf

namespace onnxio::detail {

template <>
struct EnumTable<tf::FullTypeId> {
    static constexpr std::string_view name = "tensorflow.FullTypeId";
    static constexpr bool is_open = true;
    static constexpr EnumValue values[] = {
        {tf::TFT_UNSET, "TFT_UNSET"},
        {tf::TFT_VAR, "TFT_VAR"},
        {tf::TFT_ANY, "TFT_ANY"},
        {tf::TFT_PRODUCT, "TFT_PRODUCT"},
        {tf::TFT_NAMED, "TFT_NAMED"},
        {tf::TFT_FOR_EACH, "TFT_FOR_EACH"},
        {tf::TFT_CALLABLE, "TFT_CALLABLE"},
        {tf::TFT_BOOL, "TFT_BOOL"},
        {tf::TFT_UINT8, "TFT_UINT8"},
        {tf::TFT_UINT16, "TFT_UINT16"},
        {tf::TFT_UINT32, "TFT_UINT32"},
        {tf::TFT_UINT64, "TFT_UINT64"},
        {tf::TFT_INT8, "TFT_INT8"},
        {tf::TFT_INT16, "TFT_INT16"},
        {tf::TFT_INT32, "TFT_INT32"},
        {tf::TFT_INT64, "TFT_INT64"},
        {tf::TFT_HALF, "TFT_HALF"},
        {tf::TFT_FLOAT, "TFT_FLOAT"},
        {tf::TFT_DOUBLE, "TFT_DOUBLE"},
        {tf::TFT_COMPLEX64, "TFT_COMPLEX64"},
        {tf::TFT_COMPLEX128, "TFT_COMPLEX128"},
        {tf::TFT_STRING, "TFT_STRING"},
        {tf::TFT_BFLOAT16, "TFT_BFLOAT16"},
        {tf::TFT_TENSOR, "TFT_TENSOR"},
        {tf::TFT_ARRAY, "TFT_ARRAY"},
        {tf::TFT_OPTIONAL, "TFT_OPTIONAL"},
        {tf::TFT_LITERAL, "TFT_LITERAL"},
        {tf::TFT_ENCODED, "TFT_ENCODED"},
        {tf::TFT_SHAPE_TENSOR, "TFT_SHAPE_TENSOR"},
        {tf::TFT_DATASET, "TFT_DATASET"},
        {tf::TFT_RAGGED, "TFT_RAGGED"},
        {tf::TFT_ITERATOR, "TFT_ITERATOR"},
        {tf::TFT_MUTEX_LOCK, "TFT_MUTEX_LOCK"},
        {tf::TFT_LEGACY_VARIANT, "TFT_LEGACY_VARIANT"},
    };
};

template <>
struct Table<tf::FullTypeDef> {
    using M = tf::FullTypeDef;
    static constexpr std::string_view name = "tensorflow.FullTypeDef";
    static constexpr auto rows = make_rows(                                         //
        row(1, "type_id", &M::type_id, FieldType::enumeration, implicit_presence),  //
        row(2, "args", &M::args, FieldType::message),                               //
        oneof_row(3, "s", &M::attr, 1, FieldType::string),                          //
        oneof_row(4, "i", &M::attr, 2, FieldType::int64));
};

}  // namespace onnxio::detail
