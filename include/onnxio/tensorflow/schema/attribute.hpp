#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/tensorflow/schema/tensor.hpp"

namespace onnxio::tf {

struct AttrValue;

/// Use it as `NameAttrList`: a function, with values for its attributes. It is a template only because
/// it and an attribute hold each other.
template <class Value>
struct BasicNameAttrList {
    String name{};
    Map<String, Value> attr{};
    String unknown_fields{};
};

using NameAttrList = BasicNameAttrList<AttrValue>;

/// Use it as `AttrValue::ListValue`. It is a template for the same reason.
template <class Value>
struct BasicListValue {
    std::vector<String> s{};
    std::vector<std::int64_t> i{};
    std::vector<float> f{};
    std::vector<std::uint8_t> b{};
    std::vector<DataType> type{};
    std::vector<TensorShapeProto> shape{};
    std::vector<TensorProto> tensor{};
    std::vector<BasicNameAttrList<Value>> func{};
    String unknown_fields{};
};

/// Set it by assignment, as in `attr.value = DT_FLOAT`. Two members are strings, so those are set as in
/// `attr.edit_s() = "NHWC"`.
struct AttrValue {
    using ListValue = BasicListValue<AttrValue>;

    std::variant<std::monostate, ListValue, String, std::int64_t, float, bool, DataType, TensorShapeProto,
                 TensorProto, String, NameAttrList>
        value{};
    String unknown_fields{};

    bool has_list() const noexcept { return value.index() == 1; }
    const ListValue& list() const noexcept { return detail::read_alternative<1>(value); }
    ListValue& edit_list() { return detail::edit_alternative<1>(value); }

    bool has_s() const noexcept { return value.index() == 2; }
    const String& s() const noexcept { return detail::read_alternative<2>(value); }
    String& edit_s() { return detail::edit_alternative<2>(value); }

    bool has_i() const noexcept { return value.index() == 3; }
    std::int64_t i() const noexcept { return detail::read_alternative<3>(value); }

    bool has_f() const noexcept { return value.index() == 4; }
    float f() const noexcept { return detail::read_alternative<4>(value); }

    bool has_b() const noexcept { return value.index() == 5; }
    bool b() const noexcept { return detail::read_alternative<5>(value); }

    bool has_type() const noexcept { return value.index() == 6; }
    DataType type() const noexcept { return detail::read_alternative<6>(value); }

    bool has_shape() const noexcept { return value.index() == 7; }
    const TensorShapeProto& shape() const noexcept { return detail::read_alternative<7>(value); }
    TensorShapeProto& edit_shape() { return detail::edit_alternative<7>(value); }

    bool has_tensor() const noexcept { return value.index() == 8; }
    const TensorProto& tensor() const noexcept { return detail::read_alternative<8>(value); }
    TensorProto& edit_tensor() { return detail::edit_alternative<8>(value); }

    bool has_placeholder() const noexcept { return value.index() == 9; }
    const String& placeholder() const noexcept { return detail::read_alternative<9>(value); }
    String& edit_placeholder() { return detail::edit_alternative<9>(value); }

    bool has_func() const noexcept { return value.index() == 10; }
    const NameAttrList& func() const noexcept { return detail::read_alternative<10>(value); }
    NameAttrList& edit_func() { return detail::edit_alternative<10>(value); }
};

using AttrMap = Map<String, AttrValue>;

}  // namespace onnxio::tf

namespace onnxio::detail {

template <>
struct Table<tf::NameAttrList> {
    using M = tf::NameAttrList;
    static constexpr std::string_view name = "tensorflow.NameAttrList";
    static constexpr auto rows = make_rows(                              //
        row(1, "name", &M::name, FieldType::string, implicit_presence),  //
        map_row(2, "attr", &M::attr, FieldType::string, FieldType::message));
};

template <>
struct Table<tf::AttrValue::ListValue> {
    using M = tf::AttrValue::ListValue;
    static constexpr std::string_view name = "tensorflow.AttrValue.ListValue";
    static constexpr auto rows = make_rows(                        //
        row(2, "s", &M::s, FieldType::bytes),                      //
        row(3, "i", &M::i, FieldType::int64, packed),              //
        row(4, "f", &M::f, FieldType::float32, packed),            //
        row(5, "b", &M::b, FieldType::boolean, packed),            //
        row(6, "type", &M::type, FieldType::enumeration, packed),  //
        row(7, "shape", &M::shape, FieldType::message),            //
        row(8, "tensor", &M::tensor, FieldType::message),          //
        row(9, "func", &M::func, FieldType::message));
};

template <>
struct Table<tf::AttrValue> {
    using M = tf::AttrValue;
    static constexpr std::string_view name = "tensorflow.AttrValue";
    static constexpr auto rows = make_rows(                            //
        oneof_row(1, "list", &M::value, 1, FieldType::message),        //
        oneof_row(2, "s", &M::value, 2, FieldType::bytes),             //
        oneof_row(3, "i", &M::value, 3, FieldType::int64),             //
        oneof_row(4, "f", &M::value, 4, FieldType::float32),           //
        oneof_row(5, "b", &M::value, 5, FieldType::boolean),           //
        oneof_row(6, "type", &M::value, 6, FieldType::enumeration),    //
        oneof_row(7, "shape", &M::value, 7, FieldType::message),       //
        oneof_row(8, "tensor", &M::value, 8, FieldType::message),      //
        oneof_row(9, "placeholder", &M::value, 9, FieldType::string),  //
        oneof_row(10, "func", &M::value, 10, FieldType::message));
};

}  // namespace onnxio::detail
