#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/schema/model.hpp"

namespace onnxio {

/// What `load_model_info` reads of a `GraphProto`.
struct GraphInfo {
    String name{};
    String doc_string{};
    std::vector<ValueInfoProto> input{};
    std::vector<ValueInfoProto> output{};
    std::vector<StringStringEntryProto> metadata_props{};
};

template <>
struct detail::Table<GraphInfo> {
    using M = GraphInfo;
    static constexpr std::string_view name = "onnx.GraphProto";
    static constexpr auto rows = make_rows(                        //
        row(2, "name", &M::name, FieldType::string),               //
        row(10, "doc_string", &M::doc_string, FieldType::string),  //
        row(11, "input", &M::input, FieldType::message),           //
        row(12, "output", &M::output, FieldType::message),         //
        row(16, "metadata_props", &M::metadata_props, FieldType::message));
};

/// What `load_model_info` reads of a `ModelProto`.
struct ModelInfo {
    Field<std::int64_t> ir_version{};
    String producer_name{};
    String producer_version{};
    String domain{};
    Field<std::int64_t> model_version{};
    String doc_string{};
    Box<GraphInfo> graph{};
    std::vector<OperatorSetIdProto> opset_import{};
    std::vector<StringStringEntryProto> metadata_props{};
};

template <>
struct detail::Table<ModelInfo> {
    using M = ModelInfo;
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
        row(14, "metadata_props", &M::metadata_props, FieldType::message));
};

}  // namespace onnxio
