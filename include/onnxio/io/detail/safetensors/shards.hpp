#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/safetensors/writer.hpp"
#include "onnxio/io/detail/data_files.hpp"
#include "onnxio/io/detail/placement.hpp"

// What a safetensors file, a sharded set of them and a model's data files in that format share.
namespace onnxio::detail::safetensors {

inline constexpr std::string_view extension = ".safetensors";

/// `path` may be null.
inline bool is_index(const std::filesystem::path* path) {
    return path != nullptr && has_extension(std::string_view(native::to_utf8(*path)), ".json");
}

inline std::string without(std::string_view name, std::string_view ending) {
    return std::string(name.substr(0, name.size() - (has_extension(name, ending) ? ending.size() : 0)));
}

/// Says why the format cannot describe a tensor whose values are sound, or nothing.
inline std::string obstacle(const TensorProto& tensor) {
    const TensorProto::DataType type = tensor.data_type;
    if (dtype_of(type).empty()) {
        return concat("safetensors has no element type like ",
                      is_newer_type(type) ? concat("number ", type) : std::string(type_name(type)));
    }
    if (tensor.segment.has_value()) {
        return "it is only a segment of a tensor";
    }
    if (!fills_whole_bytes(type, try_element_count(tensor.dims).value_or(0))) {
        return concat(type_name(type), dims_text(tensor.dims),
                      " does not fill whole bytes, as safetensors requires");
    }
    return {};
}

inline std::uint64_t total_size(std::span<const Entry> entries) noexcept {
    std::uint64_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.size;
    }
    return total;
}

/// Writes one file, and returns where its data starts. A typed list is converted only while it is written.
inline Result<std::uint64_t> write_file(std::span<Entry> entries,
                                        std::span<const StringStringEntryProto> metadata, Sink& sink) {
    const std::vector<const Entry*> order = arrange(entries);
    const Result<std::string> header = header_of(entries, metadata);
    if (!header) {
        return header.error();
    }
    sink.write(*header);
    for (const Entry* entry : order) {
        const Result<Bytes> values = movable_bytes(*entry->tensor);
        if (!values) {
            return values.error();
        }
        sink.write(values->view());
    }
    if (const Result<void> written = sink.finish(); !written) {
        return written.error();
    }
    return std::uint64_t{header->size()};
}

/// The runs of entries that make the shards. `max_shard_size` bounds a whole file, so headers count.
inline std::vector<std::span<Entry>> split(std::span<Entry> entries,
                                           std::span<const StringStringEntryProto> metadata,
                                           const SaveOptions& options) {
    constexpr std::uint64_t offsets_room = 48;  // for two offsets that are not known yet, a comma and padding
    const std::uint64_t empty_size = header_of({}, metadata).value_or("").size();
    std::vector<std::span<Entry>> shards;
    std::uint64_t size = 0;
    for (Entry& entry : entries) {
        const std::uint64_t more = entry_text(entry).size() + offsets_room + entry.size;
        const bool is_full = options.max_shard_size != 0 && size + more > options.max_shard_size;
        if (shards.empty() || options.file_per_tensor || is_full) {
            shards.emplace_back(&entry, std::size_t{0});
            size = empty_size;
        }
        shards.back() = {shards.back().data(), shards.back().size() + 1};
        size += more;
    }
    return shards;
}

/// "model-00001-of-00003.safetensors", or "model.safetensors" where there is only one.
inline std::string shard_name(std::string_view stem, std::size_t number, std::size_t count) {
    const auto padded = [](std::size_t value) {
        const std::string digits = concat(value);
        return std::string(5 - (std::min)(digits.size(), std::size_t{5}), '0') + digits;
    };
    return concat(without(stem, extension),
                  count == 1 ? "" : concat('-', padded(number), "-of-", padded(count)), extension);
}

/// Stages the entries as shards, and returns where each is. The caller finishes the last file.
inline Result<std::vector<ExternalReference>> write_shards(std::span<Entry> entries,
                                                           std::span<const StringStringEntryProto> metadata,
                                                           DataFiles& files, const SaveOptions& options) {
    std::vector<ExternalReference> references;
    const std::vector<std::span<Entry>> shards = split(entries, metadata, options);
    files.expect(total_size(entries));
    for (std::size_t i = 0; i < shards.size(); ++i) {
        const std::string location = shard_name(files.stem(), i + 1, shards.size());
        const Result<void> started = files.start_file(location);
        const Result<std::uint64_t> data_start =
            started ? write_file(shards[i], metadata, files.sink()) : started.error();
        if (!data_start) {
            return data_start.error();
        }
        for (const Entry& entry : shards[i]) {
            references.push_back({location, *data_start + entry.offset, entry.size});
        }
    }
    return references;
}

}  // namespace onnxio::detail::safetensors
