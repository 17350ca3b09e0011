#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/io/detail/staged_file.hpp"
#include "onnxio/tensorflow/schema/graph.hpp"
#include "onnxio/tensorflow/tensorboard.hpp"

namespace onnxio::detail {

/// As much of TensorFlow's `Event` as a graph needs.
struct GraphEvent {
    Field<double> wall_time{};
    String file_version{};
    Bytes graph_def{};
    String unknown_fields{};
};

template <>
struct Table<GraphEvent> {
    using M = GraphEvent;
    static constexpr std::string_view name = "tensorflow.Event";
    static constexpr auto rows = make_rows(                           //
        row(1, "wall_time", &M::wall_time, FieldType::float64),       //
        row(3, "file_version", &M::file_version, FieldType::string),  //
        row(4, "graph_def", &M::graph_def, FieldType::bytes));
};

inline constexpr auto crc32c_table = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
        std::uint32_t remainder = byte;
        for (int bit = 0; bit < 8; ++bit) {
            remainder = remainder >> 1U ^ ((remainder & 1U) != 0 ? 0x82F63B78 : 0);
        }
        table[byte] = remainder;
    }
    return table;
}();

/// CRC-32C, masked as in an event file.
constexpr std::uint32_t masked_checksum(std::string_view bytes) noexcept {
    std::uint32_t remainder = 0xFFFFFFFF;
    for (const char byte : bytes) {
        remainder = remainder >> 8U ^ crc32c_table[(remainder ^ static_cast<unsigned char>(byte)) & 0xFFU];
    }
    return std::rotr(~remainder, 15) + 0xA282EAD8;
}

template <class Integer>
void append_little(std::string& bytes, Integer value) {
    bytes.resize(bytes.size() + sizeof value);
    store_little(&bytes[bytes.size() - sizeof value], value);
}

/// Adds a length and an event, each followed by its checksum.
inline void append_record(std::string& records, const GraphEvent& event) {
    const std::string payload = protobuf_string(event);
    std::string length;
    append_little(length, std::uint64_t{payload.size()});
    records.reserve(records.size() + payload.size() + 16);
    for (const std::string_view part : {std::string_view(length), std::string_view(payload)}) {
        records += part;
        append_little(records, masked_checksum(part));
    }
}

/// Replaces or creates a file in one step.
inline Result<void> install_file(const std::filesystem::path& path, std::string_view contents) {
    StagedFile file(path);
    Meter meter;
    Result<void> status = file.create();
    status = status ? file.write(contents, meter, true) : status;
    status = status ? file.finish(true) : status;
    return status ? file.install() : status;
}

}  // namespace onnxio::detail

namespace onnxio::tf {

ONNXIO_API Result<std::filesystem::path> try_write_tensorboard(const GraphDef& graph,
                                                               const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        return detail::file_error("cannot create the folder", folder, error);
    }
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    std::string records;
    detail::append_record(records, {.wall_time = now.count(), .file_version = "brain.Event:2"});
    detail::append_record(
        records, {.wall_time = now.count(), .graph_def = Bytes::adopt(detail::protobuf_string(graph))});

    std::filesystem::path path =
        folder / detail::concat("events.out.tfevents.", static_cast<std::int64_t>(now.count()), ".onnxio");
    if (const Result<void> written = detail::install_file(path, records); !written) {
        return written.error();
    }
    return path;
}

}  // namespace onnxio::tf
