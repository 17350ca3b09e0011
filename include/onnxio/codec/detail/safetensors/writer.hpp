#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/safetensors/format.hpp"
#include "onnxio/tensor/detail/payload.hpp"

namespace onnxio::detail::safetensors {

/// A tensor as a header describes it.
struct Entry {
    const TensorProto* tensor;
    std::string name;
    std::uint64_t size;
    bool is_bare = false;      ///< Whether it is described as a list of bytes, for lack of its own type.
    std::uint64_t offset = 0;  ///< From the start of the data.
};

/// `text` must be UTF-8.
inline std::string json_string(std::string_view text) {
    std::string json = "\"";
    for (const char letter : text) {
        if (const std::uint32_t code = static_cast<unsigned char>(letter); code < ' ') {
            json += concat("\\u00", hex_digit(code >> 4U), hex_digit(code));
        } else {
            json += letter == '"' || letter == '\\' ? "\\" : "";
            json += letter;
        }
    }
    return json + '"';
}

/// Gives the entries their offsets, and returns them in that order. Wider elements go first, which aligns
/// every tensor without the gaps that the format forbids.
inline std::vector<const Entry*> arrange(std::span<Entry> entries) {
    std::vector<const Entry*> order;
    std::uint64_t end = 0;
    for (const unsigned width : {8U, 4U, 2U, 1U}) {
        for (Entry& entry : entries) {
            if (std::clamp(bit_width(entry.tensor->data_type) / 8, 1U, 8U) == width) {
                entry.offset = end;
                end += entry.size;
                order.push_back(&entry);
            }
        }
    }
    return order;
}

inline std::string entry_text(const Entry& entry) {
    const TensorProto& tensor = *entry.tensor;
    return concat(json_string(entry.name), R"(:{"dtype":")",
                  entry.is_bare ? "U8" : dtype_of(tensor.data_type), R"(","shape":[)",
                  entry.is_bare ? concat(entry.size) : join(tensor.dims, ","), R"(],"data_offsets":[)",
                  entry.offset, ',', entry.offset + entry.size, "]}");
}

/// All that stands before the data, padded so that the data starts at a multiple of 8.
inline Result<std::string> header_of(std::span<const Entry> entries,
                                     std::span<const StringStringEntryProto> metadata) {
    std::vector<std::string> members;
    for (const StringStringEntryProto& entry : metadata) {
        members.push_back(concat(json_string(entry.key), ':', json_string(entry.value)));
    }
    if (!members.empty()) {
        members = {concat(json_string(metadata_key), ":{", join(members, ","), '}')};
    }
    for (const Entry& entry : entries) {
        members.push_back(entry_text(entry));
    }
    std::string header = concat(std::string(header_start, '\0'), '{', join(members, ","), '}');
    header.resize((header.size() + 7) / 8 * 8, ' ');
    const std::uint64_t length = header.size() - header_start;
    if (length > largest_header) {
        return Error(ErrorKind::unsupported, concat("the header would take ", length,
                                                    " bytes, which is more than the format allows"));
    }
    store_little(header.data(), length);
    return header;
}

/// An index, where `weight_map` has the name of each tensor with that of its shard.
inline std::string index_text(std::span<const StringStringEntryProto> weight_map, std::uint64_t total_size) {
    std::vector<std::string> lines;
    for (const StringStringEntryProto& entry : weight_map) {
        lines.push_back(concat("\n    ", json_string(entry.key), ": ", json_string(entry.value)));
    }
    return concat("{\n  \"metadata\": {\"total_size\": ", total_size, "},\n  \"weight_map\": {",
                  join(lines, ","), "\n  }\n}\n");
}

}  // namespace onnxio::detail::safetensors
