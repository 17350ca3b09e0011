#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxio/codec/detail/protobuf/writer.hpp"

// The records of TensorBoard's event files.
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

}  // namespace onnxio::detail
