#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "onnxio/io/detail/safetensors/shards.hpp"
#include "onnxio/io/detail/save.hpp"
#include "onnxio/io/safetensors.hpp"

namespace onnxio {
namespace detail::safetensors {

/// Finds every fault before anything is written.
inline Result<std::vector<Entry>> entries_of(const Safetensors& contents) {
    std::set<std::string_view> keys;
    for (const StringStringEntryProto& entry : contents.metadata) {
        if (!is_utf8(entry.key) || !is_utf8(entry.value) || !keys.insert(entry.key).second) {
            return Error(ErrorKind::invalid_argument,
                         concat("the metadata ", quote(entry.key), " comes twice, or is not UTF-8"));
        }
    }
    std::vector<Entry> entries;
    std::set<std::string_view> names;
    for (const TensorProto& tensor : contents.tensors) {
        if (!is_utf8(tensor.name)) {
            return tensor_error(tensor.name, "its name is not UTF-8", ErrorKind::invalid_argument);
        }
        if (tensor.name == metadata_key || !names.insert(tensor.name).second) {
            const char* owner = tensor.name == metadata_key ? "the file's metadata" : "another tensor";
            return tensor_error(tensor.name, concat("its name is taken by ", owner),
                                ErrorKind::invalid_argument);
        }
        if (const std::string cause = obstacle(tensor); !cause.empty()) {
            return tensor_error(tensor.name, cause, ErrorKind::unsupported);
        }
        const Result<Bytes> values = movable_bytes(tensor);
        if (!values) {
            return values.error();
        }
        entries.push_back({&tensor, tensor.name, values->size()});
    }
    return entries;
}

/// A file as the saver sees it: a document in some encoding of its own, with no tensors to move out.
class FileDocument final : public Document {
public:
    FileDocument(std::span<Entry> entries, const Safetensors& contents)
        : Document({Encoding::json, "safetensors"}, {}), entries_(entries), contents_(contents) {}

    TensorSlots tensors() const override { return {}; }
    const ModelProto* model() const noexcept override { return nullptr; }
    std::uint64_t protobuf_size() const override { return 0; }
    std::string protobuf(bool* /*may_be_external*/) const override { return {}; }

private:
    void encode(Sink& sink) const override {
        if (const Result<std::uint64_t> written = write_file(entries_, contents_.metadata, sink); !written) {
            sink.fail(written.error());
        }
    }

    std::span<Entry> entries_;
    const Safetensors& contents_;
};

inline Result<void> save_file(std::span<Entry> entries, const Safetensors& contents, const Target& target,
                              const SaveOptions& options) {
    if (options.max_shard_size != 0 || options.file_per_tensor) {
        return Error(ErrorKind::invalid_argument,
                     "shards need an index, so save to a name that ends in .safetensors.index.json");
    }
    SaveOptions plain{.sync = options.sync, .log = options.log};
    if (const std::uint64_t total = total_size(entries); options.progress) {
        plain.progress = [&options, total](std::uint64_t done, std::uint64_t /*unknown*/) {
            options.progress((std::min)(done, total), total);
        };
    }
    FileDocument document(entries, contents);
    return save_document(document, target, plain);
}

inline Result<void> stage(StagedFile& file, std::string_view text, bool sync) {
    Meter unseen;
    const Result<void> created = file.create();
    const Result<void> written = created ? file.write(text, unseen, sync) : created;
    return written ? file.finish(sync) : written;
}

/// An index and its shards are installed as a model and its data files are.
inline Result<void> save_set(std::span<Entry> entries, const Safetensors& contents,
                             const std::filesystem::path& path, SaveOptions options) {
    options.data_file = without(without(native::to_utf8(path.filename()), ".json"), ".index");
    DataFiles shards(path, options);
    const Result<std::vector<ExternalReference>> references =
        write_shards(entries, contents.metadata, shards, options);
    Result<void> step = references ? shards.finish() : references.error();
    const auto stage_index = [&](StagedFile& file, bool names_temporaries) {
        std::vector<StringStringEntryProto> weight_map;
        for (std::size_t i = 0; i < entries.size(); ++i) {
            const DataFile& shard = *shards.find((*references)[i].location);
            weight_map.push_back(
                {entries[i].name, names_temporaries ? shard.temporary_location() : shard.location});
        }
        return stage(file, index_text(weight_map, total_size(entries)), options.sync);
    };
    StagedFile index(path);
    step = step ? stage_index(index, false) : step;
    if (!step) {
        return step;
    }
    Installer installer(index, shards, options.sync);
    StagedFile bridge(path);
    FolderLock lock;
    lock.take(path);
    if (std::error_code error; std::filesystem::exists(path, error)) {
        step = stage_index(bridge, true);
        step = step ? installer.make_twins() : step;
    }
    if (!step) {
        return step;
    }
    if (file_watcher != nullptr) {
        file_watcher->will_install();
    }
    return bridge.is_disposable() ? installer.install_over(bridge) : installer.install();
}

}  // namespace detail::safetensors

ONNXIO_API Result<void> try_save_safetensors(const Safetensors& contents, const detail::Target& target,
                                             const SaveOptions& options) {
    namespace format = detail::safetensors;
    Result<std::vector<format::Entry>> entries = format::entries_of(contents);
    if (!entries) {
        return target.named(entries.error());
    }
    const Result<void> saved = format::is_index(target.path())
                                   ? format::save_set(*entries, contents, *target.path(), options)
                                   : format::save_file(*entries, contents, target, options);
    return saved ? saved : target.named(saved.error());
}

}  // namespace onnxio
