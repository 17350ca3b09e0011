#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/safetensors/format.hpp"
#include "onnxio/codec/detail/safetensors/scanner.hpp"
#include "onnxio/codec/safetensors_contents.hpp"
#include "onnxio/tensor/payload.hpp"

namespace onnxio::detail::safetensors {

/// Calls `read_value(key)` for each member of an object in which no key may come twice.
template <class Read>
void distinct_members(Scanner& in, Read read_value) {
    std::set<std::string> keys;
    in.members([&](const std::string& key) {
        if (!keys.insert(key).second) {
            in.fail(concat("the name ", quote(key), " comes twice"));
        }
        read_value(key);
    });
}

/// An object of strings.
inline std::vector<StringStringEntryProto> read_entries(Scanner& in) {
    std::vector<StringStringEntryProto> entries;
    distinct_members(in, [&](const std::string& key) {
        in.charge(sizeof(StringStringEntryProto));
        entries.push_back({.key = key, .value = in.string()});
    });
    return entries;
}

inline std::vector<std::int64_t> read_counts(Scanner& in) {
    std::vector<std::int64_t> counts;
    in.items([&] {
        in.charge(sizeof(std::int64_t));
        counts.push_back(in.count());
    });
    return counts;
}

/// What the header says of one tensor.
struct Description {
    String name{};
    std::string dtype{};
    std::optional<std::vector<std::int64_t>> shape{};
    std::vector<std::int64_t> offsets{};
};

inline Description read_description(Scanner& in, const std::string& name) {
    in.charge(sizeof(Description) + sizeof(TensorProto));
    Description description{.name = name};
    distinct_members(in, [&](const std::string& key) {
        if (key == "dtype") {
            description.dtype = in.string();
        } else if (key == "shape") {
            description.shape = read_counts(in);
        } else if (key == "data_offsets") {
            description.offsets = read_counts(in);
        } else {
            in.skip_value();
        }
    });
    if (description.dtype.empty() || !description.shape || description.offsets.size() != 2) {
        in.fail(tensor_error(name, "it needs a dtype, a shape and two data_offsets").cause());
    }
    return description;
}

/// The tensor over its part of `data`.
inline Result<TensorProto> tensor_in(const Bytes& data, const Description& description) {
    const auto malformed = [&](const auto&... parts) {
        return tensor_error(description.name, concat(parts...), ErrorKind::decode);
    };
    const TensorProto::DataType type = type_for(description.dtype);
    if (type == TensorProto::UNDEFINED) {
        return tensor_error(description.name, "ONNX has no element type like " + quote(description.dtype),
                            ErrorKind::unsupported);
    }
    const std::vector<std::int64_t>& dims = *description.shape;
    const Result<std::uint64_t> count = try_element_count(dims);
    if (!count) {
        return malformed(count.error().cause());
    }
    if (!fills_whole_bytes(type, *count)) {
        return malformed(description.dtype, dims_text(dims), " does not fill whole bytes");
    }
    const auto begin = static_cast<std::uint64_t>(description.offsets[0]);
    const auto end = static_cast<std::uint64_t>(description.offsets[1]);
    if (const std::uint64_t size = raw_size(type, *count); begin + size != end) {
        return malformed(description.dtype, dims_text(dims), " needs ", counted(size, "byte"),
                         ", but its data_offsets are ", dims_text(description.offsets));
    }
    if (end > data.size()) {
        return malformed("the file is too short: its data ends at byte ", data.size(), ", and the tensor at ",
                         end);
    }
    return TensorProto{
        .dims = dims,
        .data_type = type,
        .name = description.name,
        .raw_data = data.slice(static_cast<std::size_t>(begin), static_cast<std::size_t>(end - begin))};
}

/// Each byte of the data belongs to exactly one tensor, so that a file can hide nothing and repeat nothing.
inline Result<void> check_coverage(std::vector<Description> descriptions, std::size_t data_size) {
    std::sort(descriptions.begin(), descriptions.end(),
              [](const Description& a, const Description& b) { return a.offsets < b.offsets; });
    std::int64_t end = 0;
    for (const Description& description : descriptions) {
        if (description.offsets[0] != end) {
            const bool overlaps = description.offsets[0] < end;
            return tensor_error(
                description.name,
                overlaps ? "it shares bytes with another tensor" : "unused bytes lie before it",
                ErrorKind::decode);
        }
        end = description.offsets[1];
    }
    if (const std::uint64_t unused = data_size - static_cast<std::uint64_t>(end); unused != 0) {
        return Error(ErrorKind::decode,
                     concat("the file has ", counted(unused, "byte"), " after its last tensor"));
    }
    return {};
}

/// Whether the bytes start as those of a safetensors file: with a length, and then a JSON object.
inline bool starts_as_file(std::string_view bytes) noexcept {
    const std::size_t opener = bytes.find_first_not_of(" \t\r\n", header_start);
    return opener != std::string_view::npos && bytes[opener] == '{' && bytes[header_start - 1] == '\0';
}

/// The tensors share `file`, and come in the header's order.
inline Result<Safetensors> read_file(const Bytes& file, const Limits& limits) {
    if (!starts_as_file(file.view())) {
        return Error(ErrorKind::decode, "this is not a safetensors file", {.offset = 0});
    }
    const auto length = load_little<std::uint64_t>(file.data());
    if (length > largest_header || length > file.size() - header_start) {
        const char* bound = length > largest_header ? "the format allows" : "the file has";
        return Error(ErrorKind::decode,
                     concat("the header claims ", length, " bytes, which is more than ", bound),
                     {.offset = 0});
    }
    const std::size_t data_start = header_start + static_cast<std::size_t>(length);
    Safetensors contents;
    std::vector<Description> descriptions;
    Scanner in(file.view().substr(0, data_start), header_start, limits);
    distinct_members(in, [&](const std::string& key) {
        if (key != metadata_key) {
            descriptions.push_back(read_description(in, key));
        } else if (!in.accept("null")) {
            contents.metadata = read_entries(in);
        }
    });
    if (const Result<void> scanned = in.finish(); !scanned) {
        return scanned.error();
    }
    const Bytes data = file.slice(data_start, file.size() - data_start);
    contents.tensors.reserve(descriptions.size());
    for (const Description& description : descriptions) {
        Result<TensorProto> tensor = tensor_in(data, description);
        if (!tensor) {
            return tensor.error();
        }
        contents.tensors.push_back(std::move(*tensor));
    }
    if (const Result<void> covered = check_coverage(std::move(descriptions), data.size()); !covered) {
        return covered.error();
    }
    return contents;
}

/// The `weight_map` of an index: the name of each tensor, with that of its shard.
inline Result<std::vector<StringStringEntryProto>> read_index(std::string_view text, const Limits& limits) {
    std::optional<std::vector<StringStringEntryProto>> weight_map;
    Scanner in(text, 0, limits);
    distinct_members(in, [&](const std::string& key) {
        if (key == "weight_map") {
            weight_map = read_entries(in);
        } else {
            in.skip_value();
        }
    });
    if (const Result<void> scanned = in.finish(); !scanned) {
        const Error& error = scanned.error();
        return parse_error(text, static_cast<std::size_t>(error.location().offset.value_or(0)),
                           error.cause());
    }
    if (!weight_map) {
        return Error(ErrorKind::parse, "it has no weight_map, so it is no index of safetensors files");
    }
    return std::move(*weight_map);
}

}  // namespace onnxio::detail::safetensors
