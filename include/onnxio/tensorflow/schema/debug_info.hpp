#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/tensorflow/schema/tensor.hpp"

namespace onnxio::tf {

/// Where in a program each node was made. It alone is proto2, so its zeros are kept.
struct GraphDebugInfo {
    struct FileLineCol {
        Field<std::int32_t> file_index{};
        Field<std::int32_t> line{};
        Field<std::int32_t> col{};
        String func{};
        String code{};
        String unknown_fields{};
    };

    struct StackTrace {
        std::vector<FileLineCol> file_line_cols{};
        std::vector<std::uint64_t> frame_id{};
        String unknown_fields{};
    };

    std::vector<String> files{};
    Map<String, StackTrace> traces{};
    Map<std::uint64_t, FileLineCol> frames_by_id{};
    Map<String, std::uint64_t> name_to_trace_id{};
    Map<std::uint64_t, StackTrace> traces_by_id{};
    String unknown_fields{};
};

}  // namespace onnxio::tf

namespace onnxio::detail {

template <>
struct Table<tf::GraphDebugInfo::FileLineCol> {
    using M = tf::GraphDebugInfo::FileLineCol;
    static constexpr std::string_view name = "tensorflow.GraphDebugInfo.FileLineCol";
    static constexpr auto rows = make_rows(                      //
        row(1, "file_index", &M::file_index, FieldType::int32),  //
        row(2, "line", &M::line, FieldType::int32),              //
        row(3, "col", &M::col, FieldType::int32),                //
        row(4, "func", &M::func, FieldType::string),             //
        row(5, "code", &M::code, FieldType::string));
};

template <>
struct Table<tf::GraphDebugInfo::StackTrace> {
    using M = tf::GraphDebugInfo::StackTrace;
    static constexpr std::string_view name = "tensorflow.GraphDebugInfo.StackTrace";
    static constexpr auto rows = make_rows(                                //
        row(1, "file_line_cols", &M::file_line_cols, FieldType::message),  //
        row(2, "frame_id", &M::frame_id, FieldType::fixed64, packed));
};

template <>
struct Table<tf::GraphDebugInfo> {
    using M = tf::GraphDebugInfo;
    static constexpr std::string_view name = "tensorflow.GraphDebugInfo";
    static constexpr auto rows = make_rows(                                                           //
        row(1, "files", &M::files, FieldType::string),                                                //
        map_row(2, "traces", &M::traces, FieldType::string, FieldType::message),                      //
        map_row(4, "frames_by_id", &M::frames_by_id, FieldType::fixed64, FieldType::message),         //
        map_row(5, "name_to_trace_id", &M::name_to_trace_id, FieldType::string, FieldType::fixed64),  //
        map_row(6, "traces_by_id", &M::traces_by_id, FieldType::fixed64, FieldType::message));
};

}  // namespace onnxio::detail
