#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/safetensors/reader.hpp"
#include "onnxio/io/detail/load.hpp"
#include "onnxio/io/detail/safetensors/shards.hpp"
#include "onnxio/io/safetensors.hpp"

namespace onnxio {
namespace detail::safetensors {

/// As `read_file`, but it says what a file of another kind seems to be.
inline Result<Safetensors> read_or_explain(const Bytes& file, const Limits& limits) {
    if (const char* hint = starts_as_file(file.view()) ? nullptr : name_contents(file.view(), Encoding::json);
        hint != nullptr && !contains(hint, "pass format")) {
        return Error(ErrorKind::decode, hint, {.offset = 0});
    }
    return read_file(file, limits);
}

/// Gathers the tensors that an index names from its shards, each of which is opened once.
class ShardedSet {
public:
    ShardedSet(const std::filesystem::path& index, const LoadOptions& options)
        : options_(options), origin_(index, options) {}

    Result<Safetensors> load(const std::vector<StringStringEntryProto>& weight_map) {
        for (const StringStringEntryProto& entry : weight_map) {
            if (const Result<void> taken = take(entry.key, entry.value); !taken) {
                return data_error({.name = entry.key}, entry.value, taken.error().what(),
                                  taken.error().kind());
            }
        }
        for (const auto& [location, left] : shards_) {
            if (!left.empty()) {
                options_.log.warning(concat(quote(location), " has ", counted(left.size(), "tensor"),
                                            " that the index does not name, such as ",
                                            quote(left.begin()->first)));
            }
        }
        return std::move(contents_);
    }

private:
    using Tensors = std::map<String, TensorProto>;

    Result<void> take(const String& name, const String& location) {
        const auto [shard, is_new] = shards_.try_emplace(location);
        if (Result<void> opened = is_new ? open(location, shard->second) : Result<void>(); !opened) {
            return opened;
        }
        const auto tensor = shard->second.extract(name);
        if (!tensor) {
            return Error(ErrorKind::invalid_model, "it has no such tensor");
        }
        contents_.tensors.push_back(std::move(tensor.mapped()));
        return {};
    }

    Result<void> open(const String& location, Tensors& tensors) {
        const Result<Bytes> file = origin_.read({}, {.location = location});
        if (file && !opened_.insert(file->data()).second && !file->empty() && !options_.data_provider) {
            return Error(ErrorKind::invalid_model, "the index also has another name for this file");
        }
        Result<Safetensors> shard = file ? read_or_explain(*file, options_.limits) : file.error();
        if (!shard) {
            return shard.error();
        }
        for (TensorProto& tensor : shard->tensors) {
            tensors[tensor.name] = tensor;
        }
        for (const StringStringEntryProto& entry : shard->metadata) {
            if (keys_.insert(entry.key).second) {
                contents_.metadata.push_back(entry);
            }
        }
        return {};
    }

    const LoadOptions& options_;
    DataOrigin origin_;
    std::map<String, Tensors> shards_;  ///< The tensors of each that have not been taken.
    std::set<const void*> opened_;      ///< Many spellings of one name would multiply a header in memory.
    std::set<String> keys_;
    Safetensors contents_;
};

inline Result<Safetensors> load_once(const Source& source, const LoadOptions& options,
                                     LoadAttempts& attempts) {
    const Result<Bytes> file = read_source(source, options, attempts.model);
    if (!file) {
        return file.error();
    }
    if (!is_index(source.path())) {
        return read_or_explain(*file, options.limits);
    }
    const Result<std::vector<StringStringEntryProto>> weight_map = read_index(file->view(), options.limits);
    if (!weight_map) {
        return weight_map.error();
    }
    Result<Safetensors> contents = ShardedSet(*source.path(), options).load(*weight_map);
    const bool names_temporaries = !weight_map->empty() && weight_map->front().value.ends_with(".tmp");
    const Result<void> whole =
        attempts.conclude(contents ? Result<void>() : contents.error(), *source.path(), names_temporaries);
    if (!whole) {
        return whole.error();
    }
    return contents;
}

}  // namespace detail::safetensors

ONNXIO_API Result<Safetensors> try_load_safetensors(const detail::Source& source,
                                                    const LoadOptions& options) {
    for (detail::LoadAttempts attempts;;) {
        Result<Safetensors> contents = detail::safetensors::load_once(source, options, attempts);
        if (attempts.must_repeat()) {
            continue;
        }
        if (!contents) {
            return source.named(contents.error());
        }
        return contents;
    }
}

}  // namespace onnxio
