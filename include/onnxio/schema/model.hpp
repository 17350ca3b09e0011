#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/schema/graph.hpp"

namespace onnxio {

/// An operator that the model defines by other operators.
struct FunctionProto {
    String name{};
    std::vector<String> input{};
    std::vector<String> output{};
    std::vector<String> attribute{};  ///< Attributes without a default.
    std::vector<NodeProto> node{};
    String doc_string{};
    std::vector<OperatorSetIdProto> opset_import{};
    String domain{};
    std::vector<AttributeProto> attribute_proto{};  ///< Attributes with their defaults.
    std::vector<ValueInfoProto> value_info{};
    String overload{};
    std::vector<StringStringEntryProto> metadata_props{};
    String unknown_fields{};
};

template <>
struct detail::Table<FunctionProto> {
    using M = FunctionProto;
    static constexpr std::string_view name = "onnx.FunctionProto";
    static constexpr auto rows = make_rows(                                   //
        row(1, "name", &M::name, FieldType::string),                          //
        row(4, "input", &M::input, FieldType::string),                        //
        row(5, "output", &M::output, FieldType::string),                      //
        row(6, "attribute", &M::attribute, FieldType::string),                //
        row(7, "node", &M::node, FieldType::message),                         //
        row(8, "doc_string", &M::doc_string, FieldType::string),              //
        row(9, "opset_import", &M::opset_import, FieldType::message),         //
        row(10, "domain", &M::domain, FieldType::string),                     //
        row(11, "attribute_proto", &M::attribute_proto, FieldType::message),  //
        row(12, "value_info", &M::value_info, FieldType::message),            //
        row(13, "overload", &M::overload, FieldType::string),                 //
        row(14, "metadata_props", &M::metadata_props, FieldType::message));
};

struct TrainingInfoProto {
    Box<GraphProto> initialization{};
    Box<GraphProto> algorithm{};
    std::vector<StringStringEntryProto> initialization_binding{};
    std::vector<StringStringEntryProto> update_binding{};
    String unknown_fields{};
};

template <>
struct detail::Table<TrainingInfoProto> {
    using M = TrainingInfoProto;
    static constexpr std::string_view name = "onnx.TrainingInfoProto";
    static constexpr auto rows = make_rows(                                                //
        row(1, "initialization", &M::initialization, FieldType::message),                  //
        row(2, "algorithm", &M::algorithm, FieldType::message),                            //
        row(3, "initialization_binding", &M::initialization_binding, FieldType::message),  //
        row(4, "update_binding", &M::update_binding, FieldType::message));
};

struct ModelProto {
    Field<std::int64_t> ir_version{};
    String producer_name{};
    String producer_version{};
    String domain{};
    Field<std::int64_t> model_version{};
    String doc_string{};
    Box<GraphProto> graph{};
    std::vector<OperatorSetIdProto> opset_import{};
    std::vector<StringStringEntryProto> metadata_props{};
    std::vector<TrainingInfoProto> training_info{};
    std::vector<FunctionProto> functions{};
    std::vector<DeviceConfigurationProto> configuration{};
    String unknown_fields{};
};

template <>
struct detail::Table<ModelProto> {
    using M = ModelProto;
    static constexpr std::string_view name = "onnx.ModelProto";
    static constexpr auto rows = make_rows(                                   //
        row(1, "ir_version", &M::ir_version, FieldType::int64),               //
        row(2, "producer_name", &M::producer_name, FieldType::string),        //
        row(3, "producer_version", &M::producer_version, FieldType::string),  //
        row(4, "domain", &M::domain, FieldType::string),                      //
        row(5, "model_version", &M::model_version, FieldType::int64),         //
        row(6, "doc_string", &M::doc_string, FieldType::string),              //
        row(7, "graph", &M::graph, FieldType::message),                       //
        row(8, "opset_import", &M::opset_import, FieldType::message),         //
        row(14, "metadata_props", &M::metadata_props, FieldType::message),    //
        row(20, "training_info", &M::training_info, FieldType::message),      //
        row(25, "functions", &M::functions, FieldType::message),              //
        row(26, "configuration", &M::configuration, FieldType::message));
};

}  // namespace onnxio
