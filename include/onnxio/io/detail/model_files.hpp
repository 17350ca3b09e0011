#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/data_files.hpp"
#include "onnxio/io/detail/document.hpp"
#include "onnxio/io/detail/installer.hpp"
#include "onnxio/io/detail/placement.hpp"
#include "onnxio/io/detail/staged_file.hpp"

namespace onnxio::detail {

inline void warn_if_too_large(const Document& document, std::uint64_t size, const Log& log) {
    if (document.is_protobuf() && size > largest_protobuf) {
        log.warning("the model is larger than 2 GiB, which few other programs read; use external weights");
    }
}

/// The size of the document, where a progress callback needs it and we can know it.
inline Meter meter_for(const Document& document, const SaveOptions& options) {
    return {&options.progress, options.progress && document.is_protobuf() ? document.protobuf_size() : 0};
}

/// One save to a path. It stages the model and its data files, and hands them to an `Installer`.
class ModelFiles {
public:
    /// The path and the options must outlive it.
    ONNXIO_COLD ModelFiles(const std::filesystem::path& path, const SaveOptions& options)
        : path_(path), options_(options), data_(path, options) {}

    /// Writes a tensor's values ahead of its model. The reference is deferred, to where they will be.
    ONNXIO_COLD Result<TensorProto> add(const TensorProto& tensor) {
        const bool moves = is_worth_moving(tensor, options_);
        if (!moves && !is_external(tensor)) {
            return tensor;
        }
        Result<Box<TensorProto>> written = moves ? store(tensor) : inlined(tensor);
        stored_.clear();  // the caller is about to free the values
        if (!written) {
            return written.error();
        }
        if (moves && origin_ == nullptr) {
            origin_ = std::make_shared<DataOrigin>("", LoadOptions{.data_folder = folder_of(path_)});
        }
        if (moves) {
            DataOrigin::defer(written->edit(), origin_);
        }
        return std::move(written->edit());
    }

    ONNXIO_COLD Result<void> save(Document& document) {
        TensorSlots slot_list = document.tensors();
        if (Result<void> placed = place(document, slot_list); !placed) {
            return placed;
        }
        if (Result<void> checked = check_references(slot_list); !checked) {
            return checked;
        }
        StagedFile model(path_);
        document.replace(slot_list);
        if (Result<void> written = write(document, slot_list, model); !written) {
            return written;
        }
        Result<void> installed = install(document, slot_list, model);
        if (installed && !keeps_references_) {
            warn_of_leftovers();
        }
        return installed;
    }

private:
    bool was_added(const TensorProto& tensor) const noexcept {
        return origin_ != nullptr && DataOrigin::of(tensor) == origin_.get();
    }

    /// Appends the tensor's values, and returns its reference. Tensors that shared a range share one again.
    ONNXIO_COLD Result<Box<TensorProto>> store(const TensorProto& tensor) {
        const Result<Bytes> bytes = is_external(tensor) ? external_bytes(tensor) : try_raw_bytes(tensor);
        if (!bytes) {
            return bytes.error();
        }
        if (const Result<void> fits = DataOrigin::check_size(tensor, data_.stem(), bytes->size()); !fits) {
            return fits.error();
        }
        const void*& earlier =
            stored_.insert({is_external(tensor) ? bytes->data() : nullptr, nullptr}).first->second;
        const auto* twin = static_cast<const TensorProto*>(earlier);
        if (is_external(tensor) && twin != nullptr &&
            twin->external_data.back().value == concat(bytes->size())) {
            return as_reference(tensor, twin->external_data);
        }
        const Result<ExternalReference> range = data_.append(tensor.name, bytes->view());
        if (!range) {
            return range.error();
        }
        std::vector<StringStringEntryProto> entries(3);
        set_entry(entries[0], "location", range->location);
        set_entry(entries[1], "offset", concat(range->offset));
        set_entry(entries[2], "length", concat(bytes->size()));
        Box<TensorProto> reference = as_reference(tensor, entries);
        earlier = &*reference;
        return reference;
    }

    ONNXIO_COLD ONNXIO_NOINLINE static void set_entry(StringStringEntryProto& entry, std::string_view key,
                                                      std::string_view value) {
        entry.key = key;
        entry.value = value;
    }

    /// Writes the data files, and gives each slot the replacement that it needs.
    ONNXIO_COLD Result<void> place(Document& document, TensorSlots& slot_list) {
        for (TensorSlot& slot : slot_list) {
            slot.is_in_data_file = was_added(*slot.tensor);
        }
        const bool may_move = options_.weights == Weights::automatic || options_.weights == Weights::external;
        const bool must_load = may_move && choose_data_tensors(document, slot_list, folder_of(path_),
                                                               options_, origin_ != nullptr);
        std::uint64_t total = 0;
        for (const TensorSlot& slot : slot_list) {
            total += slot.is_in_data_file && !was_added(*slot.tensor) ? movable_size(*slot.tensor) : 0;
        }
        data_.expect(total);
        for (TensorSlot& slot : slot_list) {
            if (slot.is_in_data_file) {
                const TensorProto& tensor = *slot.tensor;
                Result<Box<TensorProto>> reference =
                    was_added(tensor) ? as_reference(tensor, tensor.external_data) : store(tensor);
                if (!reference) {
                    return reference.error();
                }
                slot.replacement = std::move(*reference);
            }
        }
        const Result<void> finished = data_.finish();
        return finished ? place_the_rest(slot_list, options_.weights, must_load) : finished;
    }

    /// Looks at the references that are written as they were.
    ONNXIO_COLD Result<void> check_references(const TensorSlots& slot_list) {
        bool may_warn = options_.weights != Weights::keep && options_.weights != Weights::verbatim;
        for (const TensorSlot& slot : slot_list) {
            const TensorProto& tensor = slot.replacement.has_value() ? *slot.replacement : *slot.tensor;
            if (slot.is_in_data_file || !is_external(tensor)) {
                continue;
            }
            keeps_references_ = true;
            const Result<ExternalReference> reference = try_external_reference(tensor);
            if (!reference) {
                continue;
            }
            const std::string& location = reference->location;
            const std::filesystem::path relative = native::from_utf8(location).lexically_normal();
            if (data_.find(location) != nullptr || data_.find(native::to_utf8(relative)) != nullptr ||
                relative == path_.filename()) {
                return data_error(tensor, location,
                                  "it has not been loaded, and this save would overwrite it",
                                  ErrorKind::invalid_argument);
            }
            std::error_code error;
            if (may_warn && !std::filesystem::exists(path_.parent_path() / relative, error)) {
                options_.log.warning(data_error(tensor, location, "it is not beside the saved model").what());
                may_warn = false;
            }
        }
        return {};
    }

    ONNXIO_COLD Result<void> write(const Document& document, const TensorSlots& slot_list,
                                   StagedFile& file) const {
        if (Result<void> created = file.create(); !created) {
            return created;
        }
        std::uint64_t inline_bytes = 0;
        for (const TensorSlot& slot : slot_list) {
            inline_bytes += (slot.replacement.has_value() ? *slot.replacement : *slot.tensor).raw_data.size();
        }
        file.expect(document.is_protobuf() ? inline_bytes : 0);
        Meter meter = data_.files().empty() ? meter_for(document, options_) : Meter();
        const Result<void> written =
            document.write([&](std::string_view bytes) { return file.write(bytes, meter, options_.sync); });
        warn_if_too_large(document, meter.done, options_.log);
        return written ? file.finish(options_.sync) : written;
    }

    /// A model that is already there may use the names of the data files, and then it takes a bridge.
    ONNXIO_COLD Result<void> install(Document& document, TensorSlots& slot_list, StagedFile& model) const {
        const Installer installer(model, data_, options_.sync);
        std::error_code error;
        if (data_.files().empty() || !std::filesystem::exists(path_, error)) {
            return installer.install();
        }
        for (TensorSlot& slot : slot_list) {
            if (slot.is_in_data_file) {
                refer_to_temporary(slot.replacement.edit());
            }
        }
        StagedFile bridge(path_);
        const Result<void> written = write(document, slot_list, bridge);
        return written ? installer.install_over(bridge) : written;
    }

    ONNXIO_COLD void refer_to_temporary(TensorProto& reference) const {
        for (StringStringEntryProto& entry : reference.external_data) {
            if (const DataFile* file = entry.key == "location" ? data_.find(entry.value) : nullptr) {
                set_entry(entry, "location", file->temporary_location());
            }
        }
    }

    /// They are never removed: another model may refer to them.
    ONNXIO_COLD void warn_of_leftovers() const {
        const std::filesystem::path first = path_.parent_path() / native::from_utf8(data_.stem());
        std::error_code error;
        if (!options_.log.accepts(LogLevel::warning) ||
            (data_.files().empty() && !std::filesystem::exists(first, error))) {
            return;
        }
        const std::string_view stem = data_.stem();
        const std::string_view subfolder = stem.substr(0, stem.rfind('/') + 1);
        std::uint64_t count = 0;
        std::string example;
        for (std::filesystem::directory_iterator entry(folder_of(first), error), end; !error && entry != end;
             entry.increment(error)) {
            const std::string location = concat(subfolder, native::to_utf8(entry->path().filename()));
            if (concat(location, '.').starts_with(concat(stem, '.')) && data_.find(location) == nullptr &&
                location != native::to_utf8(path_.filename())) {
                example = ++count == 1 || location < example ? location : example;
            }
        }
        if (count != 0) {
            options_.log.warning(concat("the model no longer uses ", quote(example),
                                        count > 1 ? concat(" and ", counted(count - 1, "more file")) : "",
                                        ", left from an earlier save"));
        }
    }

    const std::filesystem::path& path_;
    const SaveOptions& options_;
    DataFiles data_;
    StandIns stored_;                     ///< From the values of each external tensor to its new reference.
    std::shared_ptr<DataOrigin> origin_;  ///< That of the tensors that were added ahead.
    bool keeps_references_ = false;
};

}  // namespace onnxio::detail
