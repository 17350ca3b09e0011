#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/tensorflow/schema/debug_info.hpp"
#include "onnxio/tensorflow/schema/op.hpp"

namespace onnxio::tf {

struct NodeDef {
    struct ExperimentalDebugInfo {
        std::vector<String> original_node_names{};
        std::vector<String> original_func_names{};
        String unknown_fields{};
    };

    String name{};
    String op{};
    std::vector<String> input{};  ///< `name`, `name:2`, or `^name` for order alone.
    String device{};
    AttrMap attr{};
    Box<ExperimentalDebugInfo> experimental_debug_info{};
    Box<FullTypeDef> experimental_type{};
    String unknown_fields{};
};

struct FunctionDef {
    struct ArgAttrs {
        AttrMap attr{};
        String unknown_fields{};
    };

    Box<OpDef> signature{};
    std::vector<NodeDef> node_def{};  ///< Inputs read `argument` or `node:output:index`.
    Map<String, String> ret{};        ///< From each output argument to the tensor that it returns.
    AttrMap attr{};
    Map<String, String> control_ret{};
    Map<std::uint32_t, ArgAttrs> arg_attr{};
    Map<std::uint32_t, std::uint32_t> resource_arg_unique_id{};
    String unknown_fields{};
};

struct GradientDef {
    String function_name{};
    String gradient_func{};
    String unknown_fields{};
};

struct RegisteredGradient {
    String gradient_func{};
    String registered_op_type{};
    String unknown_fields{};
};

struct FunctionDefLibrary {
    std::vector<FunctionDef> function{};
    std::vector<GradientDef> gradient{};
    std::vector<RegisteredGradient> registered_gradients{};
    String unknown_fields{};
};

struct VersionDef {
    Field<std::int32_t> producer{};
    Field<std::int32_t> min_consumer{};
    std::vector<std::int32_t> bad_consumers{};
    String unknown_fields{};
};

struct GraphDef {
    std::vector<NodeDef> node{};  ///< In any order.
    Box<FunctionDefLibrary> library{};
    Field<std::int32_t> version{};  ///< Superseded by `versions`.
    Box<VersionDef> versions{};
    Box<GraphDebugInfo> debug_info{};
    String unknown_fields{};
};

}  // namespace onnxio::tf

namespace onnxio::detail {

template <>
struct Table<tf::NodeDef::ExperimentalDebugInfo> {
    using M = tf::NodeDef::ExperimentalDebugInfo;
    static constexpr std::string_view name = "tensorflow.NodeDef.ExperimentalDebugInfo";
    static constexpr auto rows = make_rows(                                         //
        row(1, "original_node_names", &M::original_node_names, FieldType::string),  //
        row(2, "original_func_names", &M::original_func_names, FieldType::string));
};

template <>
struct Table<tf::NodeDef> {
    using M = tf::NodeDef;
    static constexpr std::string_view name = "tensorflow.NodeDef";
    static constexpr auto rows = make_rows(                                                  //
        row(1, "name", &M::name, FieldType::string, implicit_presence),                      //
        row(2, "op", &M::op, FieldType::string, implicit_presence),                          //
        row(3, "input", &M::input, FieldType::string),                                       //
        row(4, "device", &M::device, FieldType::string, implicit_presence),                  //
        map_row(5, "attr", &M::attr, FieldType::string, FieldType::message),                 //
        row(6, "experimental_debug_info", &M::experimental_debug_info, FieldType::message),  //
        row(7, "experimental_type", &M::experimental_type, FieldType::message));
};

template <>
struct Table<tf::FunctionDef::ArgAttrs> {
    using M = tf::FunctionDef::ArgAttrs;
    static constexpr std::string_view name = "tensorflow.FunctionDef.ArgAttrs";
    static constexpr auto rows = make_rows(  //
        map_row(1, "attr", &M::attr, FieldType::string, FieldType::message));
};

template <>
struct Table<tf::FunctionDef> {
    using M = tf::FunctionDef;
    static constexpr std::string_view name = "tensorflow.FunctionDef";
    static constexpr auto rows = make_rows(                                                //
        row(1, "signature", &M::signature, FieldType::message),                            //
        row(3, "node_def", &M::node_def, FieldType::message),                              //
        map_row(4, "ret", &M::ret, FieldType::string, FieldType::string),                  //
        map_row(5, "attr", &M::attr, FieldType::string, FieldType::message),               //
        map_row(6, "control_ret", &M::control_ret, FieldType::string, FieldType::string),  //
        map_row(7, "arg_attr", &M::arg_attr, FieldType::uint32, FieldType::message),       //
        map_row(8, "resource_arg_unique_id", &M::resource_arg_unique_id, FieldType::uint32,
                FieldType::uint32));
};

template <>
struct Table<tf::GradientDef> {
    using M = tf::GradientDef;
    static constexpr std::string_view name = "tensorflow.GradientDef";
    static constexpr auto rows = make_rows(                                                //
        row(1, "function_name", &M::function_name, FieldType::string, implicit_presence),  //
        row(2, "gradient_func", &M::gradient_func, FieldType::string, implicit_presence));
};

template <>
struct Table<tf::RegisteredGradient> {
    using M = tf::RegisteredGradient;
    static constexpr std::string_view name = "tensorflow.RegisteredGradient";
    static constexpr auto rows = make_rows(                                                //
        row(1, "gradient_func", &M::gradient_func, FieldType::string, implicit_presence),  //
        row(2, "registered_op_type", &M::registered_op_type, FieldType::string, implicit_presence));
};

template <>
struct Table<tf::FunctionDefLibrary> {
    using M = tf::FunctionDefLibrary;
    static constexpr std::string_view name = "tensorflow.FunctionDefLibrary";
    static constexpr auto rows = make_rows(                    //
        row(1, "function", &M::function, FieldType::message),  //
        row(2, "gradient", &M::gradient, FieldType::message),  //
        row(3, "registered_gradients", &M::registered_gradients, FieldType::message));
};

template <>
struct Table<tf::VersionDef> {
    using M = tf::VersionDef;
    static constexpr std::string_view name = "tensorflow.VersionDef";
    static constexpr auto rows = make_rows(                                             //
        row(1, "producer", &M::producer, FieldType::int32, implicit_presence),          //
        row(2, "min_consumer", &M::min_consumer, FieldType::int32, implicit_presence),  //
        row(3, "bad_consumers", &M::bad_consumers, FieldType::int32, packed));
};

template <>
struct Table<tf::GraphDef> {
    using M = tf::GraphDef;
    static constexpr std::string_view name = "tensorflow.GraphDef";
    static constexpr auto rows = make_rows(                                   //
        row(1, "node", &M::node, FieldType::message),                         //
        row(2, "library", &M::library, FieldType::message),                   //
        row(3, "version", &M::version, FieldType::int32, implicit_presence),  //
        row(4, "versions", &M::versions, FieldType::message),                 //
        row(5, "debug_info", &M::debug_info, FieldType::message));
};

}  // namespace onnxio::detail
