#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/tensorflow/schema/attribute.hpp"
#include "onnxio/tensorflow/schema/full_type.hpp"

namespace onnxio::tf {

struct OpDeprecation {
    Field<std::int32_t> version{};
    String explanation{};
    String unknown_fields{};
};

/// The signature of an operator or a function.
struct OpDef {
    struct ArgDef {
        String name{};
        String description{};
        Field<DataType> type{};
        String type_attr{};
        String number_attr{};
        String type_list_attr{};
        std::vector<ResourceHandleProto::DtypeAndShape> handle_data{};
        Field<bool> is_ref{};
        Box<FullTypeDef> experimental_full_type{};
        String unknown_fields{};
    };

    struct AttrDef {
        String name{};
        String type{};
        Box<AttrValue> default_value{};
        String description{};
        Field<bool> has_minimum{};
        Field<std::int64_t> minimum{};
        Box<AttrValue> allowed_values{};
        String unknown_fields{};
    };

    String name{};
    std::vector<ArgDef> input_arg{};
    std::vector<ArgDef> output_arg{};
    std::vector<AttrDef> attr{};
    String summary{};
    String description{};
    Box<OpDeprecation> deprecation{};
    Field<bool> is_aggregate{};
    Field<bool> is_stateful{};
    Field<bool> is_commutative{};
    Field<bool> allows_uninitialized_input{};
    std::vector<String> control_output{};
    Field<bool> is_distributed_communication{};
    String unknown_fields{};
};

}  // namespace onnxio::tf

namespace onnxio::detail {

template <>
struct Table<tf::OpDeprecation> {
    using M = tf::OpDeprecation;
    static constexpr std::string_view name = "tensorflow.OpDeprecation";
    static constexpr auto rows = make_rows(                                   //
        row(1, "version", &M::version, FieldType::int32, implicit_presence),  //
        row(2, "explanation", &M::explanation, FieldType::string, implicit_presence));
};

template <>
struct Table<tf::OpDef::ArgDef> {
    using M = tf::OpDef::ArgDef;
    static constexpr std::string_view name = "tensorflow.OpDef.ArgDef";
    static constexpr auto rows = make_rows(                                                  //
        row(1, "name", &M::name, FieldType::string, implicit_presence),                      //
        row(2, "description", &M::description, FieldType::string, implicit_presence),        //
        row(3, "type", &M::type, FieldType::enumeration, implicit_presence),                 //
        row(4, "type_attr", &M::type_attr, FieldType::string, implicit_presence),            //
        row(5, "number_attr", &M::number_attr, FieldType::string, implicit_presence),        //
        row(6, "type_list_attr", &M::type_list_attr, FieldType::string, implicit_presence),  //
        row(7, "handle_data", &M::handle_data, FieldType::message),                          //
        row(16, "is_ref", &M::is_ref, FieldType::boolean, implicit_presence),                //
        row(17, "experimental_full_type", &M::experimental_full_type, FieldType::message));
};

template <>
struct Table<tf::OpDef::AttrDef> {
    using M = tf::OpDef::AttrDef;
    static constexpr std::string_view name = "tensorflow.OpDef.AttrDef";
    static constexpr auto rows = make_rows(                                             //
        row(1, "name", &M::name, FieldType::string, implicit_presence),                 //
        row(2, "type", &M::type, FieldType::string, implicit_presence),                 //
        row(3, "default_value", &M::default_value, FieldType::message),                 //
        row(4, "description", &M::description, FieldType::string, implicit_presence),   //
        row(5, "has_minimum", &M::has_minimum, FieldType::boolean, implicit_presence),  //
        row(6, "minimum", &M::minimum, FieldType::int64, implicit_presence),            //
        row(7, "allowed_values", &M::allowed_values, FieldType::message));
};

template <>
struct Table<tf::OpDef> {
    using M = tf::OpDef;
    static constexpr std::string_view name = "tensorflow.OpDef";
    static constexpr auto rows = make_rows(                                                    //
        row(1, "name", &M::name, FieldType::string, implicit_presence),                        //
        row(2, "input_arg", &M::input_arg, FieldType::message),                                //
        row(3, "output_arg", &M::output_arg, FieldType::message),                              //
        row(4, "attr", &M::attr, FieldType::message),                                          //
        row(5, "summary", &M::summary, FieldType::string, implicit_presence),                  //
        row(6, "description", &M::description, FieldType::string, implicit_presence),          //
        row(8, "deprecation", &M::deprecation, FieldType::message),                            //
        row(16, "is_aggregate", &M::is_aggregate, FieldType::boolean, implicit_presence),      //
        row(17, "is_stateful", &M::is_stateful, FieldType::boolean, implicit_presence),        //
        row(18, "is_commutative", &M::is_commutative, FieldType::boolean, implicit_presence),  //
        row(19, "allows_uninitialized_input", &M::allows_uninitialized_input, FieldType::boolean,
            implicit_presence),                                            //
        row(20, "control_output", &M::control_output, FieldType::string),  //
        row(21, "is_distributed_communication", &M::is_distributed_communication, FieldType::boolean,
            implicit_presence));
};

}  // namespace onnxio::detail
