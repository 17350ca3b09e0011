#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "onnxio/schema/device.hpp"
#include "onnxio/schema/tensor.hpp"
#include "onnxio/schema/type.hpp"

namespace onnxio {

struct GraphProto;

/// Use it as `AttributeProto`. It is a template only to close the cycle of graph, node and attribute:
/// Clang refuses an initializer on a vector of an incomplete type anywhere else.
template <class Graph>
struct BasicAttributeProto {
    enum AttributeType : std::int32_t {
        UNDEFINED = 0,
        FLOAT = 1,
        INT = 2,
        STRING = 3,
        TENSOR = 4,
        GRAPH = 5,
        FLOATS = 6,
        INTS = 7,
        STRINGS = 8,
        TENSORS = 9,
        GRAPHS = 10,
        SPARSE_TENSOR = 11,
        SPARSE_TENSORS = 12,
        TYPE_PROTO = 13,
        TYPE_PROTOS = 14,
    };

    String name{};
    Field<float> f{};
    Field<std::int64_t> i{};
    String s{};
    Box<TensorProto> t{};
    Box<Graph> g{};
    std::vector<float> floats{};
    std::vector<std::int64_t> ints{};
    std::vector<String> strings{};
    std::vector<TensorProto> tensors{};
    std::vector<Graph> graphs{};
    String doc_string{};
    Box<TypeProto> tp{};
    std::vector<TypeProto> type_protos{};
    Field<AttributeType> type{};  ///< Says which member holds the value.
    String ref_attr_name{};       ///< In a function: the value is the caller's attribute of this name.
    Box<SparseTensorProto> sparse_tensor{};
    std::vector<SparseTensorProto> sparse_tensors{};
    String unknown_fields{};
};

using AttributeProto = BasicAttributeProto<GraphProto>;

template <>
struct detail::EnumTable<AttributeProto::AttributeType> {
    static constexpr std::string_view name = "onnx.AttributeProto.AttributeType";
    static constexpr EnumValue values[] = {
        {AttributeProto::UNDEFINED, "UNDEFINED"},
        {AttributeProto::FLOAT, "FLOAT"},
        {AttributeProto::INT, "INT"},
        {AttributeProto::STRING, "STRING"},
        {AttributeProto::TENSOR, "TENSOR"},
        {AttributeProto::GRAPH, "GRAPH"},
        {AttributeProto::FLOATS, "FLOATS"},
        {AttributeProto::INTS, "INTS"},
        {AttributeProto::STRINGS, "STRINGS"},
        {AttributeProto::TENSORS, "TENSORS"},
        {AttributeProto::GRAPHS, "GRAPHS"},
        {AttributeProto::SPARSE_TENSOR, "SPARSE_TENSOR"},
        {AttributeProto::SPARSE_TENSORS, "SPARSE_TENSORS"},
        {AttributeProto::TYPE_PROTO, "TYPE_PROTO"},
        {AttributeProto::TYPE_PROTOS, "TYPE_PROTOS"},
    };
};

template <>
struct detail::Table<AttributeProto> {
    using M = AttributeProto;
    static constexpr std::string_view name = "onnx.AttributeProto";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(                               //
        row(1, "name", &M::name, FieldType::string),                      //
        row(2, "f", &M::f, FieldType::float32),                           //
        row(3, "i", &M::i, FieldType::int64),                             //
        row(4, "s", &M::s, FieldType::bytes),                             //
        row(5, "t", &M::t, FieldType::message),                           //
        row(6, "g", &M::g, FieldType::message),                           //
        row(7, "floats", &M::floats, FieldType::float32),                 //
        row(8, "ints", &M::ints, FieldType::int64),                       //
        row(9, "strings", &M::strings, FieldType::bytes),                 //
        row(10, "tensors", &M::tensors, FieldType::message),              //
        row(11, "graphs", &M::graphs, FieldType::message),                //
        row(13, "doc_string", &M::doc_string, FieldType::string),         //
        row(14, "tp", &M::tp, FieldType::message),                        //
        row(15, "type_protos", &M::type_protos, FieldType::message),      //
        row(20, "type", &M::type, FieldType::enumeration),                //
        row(21, "ref_attr_name", &M::ref_attr_name, FieldType::string),   //
        row(22, "sparse_tensor", &M::sparse_tensor, FieldType::message),  //
        row(23, "sparse_tensors", &M::sparse_tensors, FieldType::message));
};

struct NodeProto {
    std::vector<String> input{};  ///< An empty name stands for an omitted optional value.
    std::vector<String> output{};
    String name{};
    String op_type{};
    std::vector<AttributeProto> attribute{};
    String doc_string{};
    String domain{};
    String overload{};
    std::vector<StringStringEntryProto> metadata_props{};
    std::vector<NodeDeviceConfigurationProto> device_configurations{};
    String unknown_fields{};
};

template <>
struct detail::Table<NodeProto> {
    using M = NodeProto;
    static constexpr std::string_view name = "onnx.NodeProto";
    static constexpr bool is_numerous = true;
    static constexpr auto rows = make_rows(                                //
        row(1, "input", &M::input, FieldType::string),                     //
        row(2, "output", &M::output, FieldType::string),                   //
        row(3, "name", &M::name, FieldType::string),                       //
        row(4, "op_type", &M::op_type, FieldType::string),                 //
        row(5, "attribute", &M::attribute, FieldType::message),            //
        row(6, "doc_string", &M::doc_string, FieldType::string),           //
        row(7, "domain", &M::domain, FieldType::string),                   //
        row(8, "overload", &M::overload, FieldType::string),               //
        row(9, "metadata_props", &M::metadata_props, FieldType::message),  //
        row(10, "device_configurations", &M::device_configurations, FieldType::message));
};

struct TensorAnnotation {
    String tensor_name{};
    std::vector<StringStringEntryProto> quant_parameter_tensor_names{};
    String unknown_fields{};
};

template <>
struct detail::Table<TensorAnnotation> {
    using M = TensorAnnotation;
    static constexpr std::string_view name = "onnx.TensorAnnotation";
    static constexpr auto rows = make_rows(                         //
        row(1, "tensor_name", &M::tensor_name, FieldType::string),  //
        row(2, "quant_parameter_tensor_names", &M::quant_parameter_tensor_names, FieldType::message));
};

struct GraphProto {
    std::vector<NodeProto> node{};  ///< Producers stand before their consumers.
    String name{};
    std::vector<TensorProto> initializer{};
    String doc_string{};
    std::vector<ValueInfoProto> input{};  ///< May also list initializers.
    std::vector<ValueInfoProto> output{};
    std::vector<ValueInfoProto> value_info{};
    std::vector<TensorAnnotation> quantization_annotation{};
    std::vector<SparseTensorProto> sparse_initializer{};
    std::vector<StringStringEntryProto> metadata_props{};
    String unknown_fields{};
};

template <>
struct detail::Table<GraphProto> {
    using M = GraphProto;
    static constexpr std::string_view name = "onnx.GraphProto";
    static constexpr auto rows = make_rows(                                                   //
        row(1, "node", &M::node, FieldType::message, often_long),                             //
        row(2, "name", &M::name, FieldType::string),                                          //
        row(5, "initializer", &M::initializer, FieldType::message),                           //
        row(10, "doc_string", &M::doc_string, FieldType::string),                             //
        row(11, "input", &M::input, FieldType::message),                                      //
        row(12, "output", &M::output, FieldType::message),                                    //
        row(13, "value_info", &M::value_info, FieldType::message, often_long),                //
        row(14, "quantization_annotation", &M::quantization_annotation, FieldType::message),  //
        row(15, "sparse_initializer", &M::sparse_initializer, FieldType::message),            //
        row(16, "metadata_props", &M::metadata_props, FieldType::message));
};

// Also makes g++ 12 settle the attribute's initializers here; it crashes when a nested braced list does.
static_assert(std::is_nothrow_default_constructible_v<AttributeProto>);

}  // namespace onnxio
