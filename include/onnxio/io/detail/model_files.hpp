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
#include "onnxio/io/detail/folder_lock.hpp"
#include "onnxio/io/detail/installer.hpp"
#include "onnxio/io/detail/placement.hpp"
#include "onnxio/io/detail/save_warnings.hpp"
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
        if (options_.data_format != nullptr) {
            return Error(ErrorKind::unsupported,
                         "a data_format needs all the tensors at once, so it takes none ahead");
        }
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
        lock_.release();
        if (installed && options_.log.accepts(LogLevel::warning)) {
            warn_of_other_files();
        }
        return installed;
    }

private:
    bool was_added(const TensorProto& tensor) const noexcept {
        return origin_ != nullptr && DataOrigin::of(tensor) == origin_.get() && !has_typed_values(tensor);
    }

    /// Appends the tensor's values, and returns its reference. Tensors that shared a range share one again.
    ONNXIO_COLD Result<Box<TensorProto>> store(const TensorProto& tensor) {
        const Result<Bytes> bytes = movable_bytes(tensor);
        if (!bytes) {
            return bytes.error();
        }
        const bool may_be_shared = is_external(tensor) && !has_typed_values(tensor);
        const void*& earlier =
            stored_.insert({may_be_shared ? bytes->data() : nullptr, nullptr}).first->second;
        const auto* twin = static_cast<const TensorProto*>(earlier);
        if (may_be_shared && twin != nullptr && twin->external_data.back().value == concat(bytes->size())) {
            return as_reference(tensor, twin->external_data);
        }
        const Result<ExternalReference> range = data_.append(tensor.name, bytes->view());
        if (!range) {
            return range.error();
        }
        Box<TensorProto> reference = reference_to(tensor, *range);
        earlier = &*reference;
        return reference;
    }

    /// Writes the data files, and gives each slot the replacement that it needs. A model that may go on using
    /// the data that is there takes its turn first, so that no other save replaces that data in between.
    ONNXIO_COLD Result<void> place(Document& document, TensorSlots& slot_list) {
        bool has_external = false;
        for (TensorSlot& slot : slot_list) {
            slot.is_in_data_file = was_added(*slot.tensor);
            has_external = has_external || is_external(*slot.tensor);
        }
        if (has_external && options_.weights == Weights::automatic) {
            lock_.take(path_);
        }
        const bool may_move = options_.weights == Weights::automatic || options_.weights == Weights::external;
        const bool must_load = may_move && choose_data_tensors(document, slot_list, folder_of(path_),
                                                               options_, origin_ != nullptr);
        keeps_references_ = must_load && origin_ == nullptr && has_default_layout(options_) &&
                            is_data_in_place(slot_list, path_);
        if (must_load && !keeps_references_) {
            lock_.release();
        }
        const Result<void> stored = store_chosen(slot_list);
        const Result<void> finished = stored ? data_.finish() : stored;
        const Result<void> taken = finished ? take_back(slot_list) : finished;
        return taken ? place_the_rest(slot_list, options_.weights, must_load) : taken;
    }

    ONNXIO_COLD Result<void> store_chosen(TensorSlots& slot_list) {
        if (options_.data_format != nullptr) {
            return options_.data_format->store(slot_list, data_, options_);
        }
        const auto is_stored = [this](const TensorSlot& slot) {
            return keeps_references_ || was_added(*slot.tensor);
        };
        std::uint64_t total = 0;
        for (const TensorSlot& slot : slot_list) {
            total += slot.is_in_data_file && !is_stored(slot) ? movable_size(*slot.tensor) : 0;
        }
        data_.expect(total);
        for (TensorSlot& slot : slot_list) {
            if (slot.is_in_data_file) {
                const TensorProto& tensor = *slot.tensor;
                Result<Box<TensorProto>> reference =
                    is_stored(slot) ? as_reference(tensor, tensor.external_data) : store(tensor);
                if (!reference) {
                    return reference.error();
                }
                slot.replacement = std::move(*reference);
            }
        }
        return {};
    }

    /// Reads back the tensors that were added ahead, and that the model turns out to need inline.
    ONNXIO_COLD Result<void> take_back(TensorSlots& slot_list) const {
        for (TensorSlot& slot : slot_list) {
            if (slot.must_be_inline && was_added(*slot.tensor)) {
                Box<TensorProto> staged = as_reference(*slot.tensor, slot.tensor->external_data);
                refer_to_temporary(staged.edit());
                const Result<Bytes> values = origin_->load(*staged);
                if (!values) {
                    return values.error();
                }
                slot.replacement = without_payload(*slot.tensor);
                slot.replacement.edit().raw_data = *values;
            }
        }
        return {};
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
    ONNXIO_COLD Result<void> install(Document& document, TensorSlots& slot_list, StagedFile& model) {
        Installer installer(model, data_, options_.sync);
        StagedFile bridge(path_);
        const auto prepare_bridge = [&]() -> Result<void> {
            std::error_code error;
            if (data_.files().empty() || bridge.is_disposable() || !std::filesystem::exists(path_, error)) {
                return {};
            }
            for (TensorSlot& slot : slot_list) {
                if (slot.is_in_data_file) {
                    refer_to_temporary(slot.replacement.edit());
                }
            }
            const Result<void> written = write(document, slot_list, bridge);
            return written ? installer.make_twins() : written;
        };
        Result<void> prepared = prepare_bridge();
        if (prepared && !data_.files().empty()) {
            lock_.take(path_);
            prepared = prepare_bridge();  // for a model that came while we waited
        }
        if (!prepared) {
            return prepared;
        }
        if (options_.log.accepts(LogLevel::warning)) {
            foreign_ = foreign_files(path_, document.encoding(), data_);
        }
        if (file_watcher != nullptr) {
            file_watcher->will_install();
        }
        return bridge.is_disposable() ? installer.install_over(bridge) : installer.install();
    }

    ONNXIO_COLD void refer_to_temporary(TensorProto& reference) const {
        for (StringStringEntryProto& entry : reference.external_data) {
            if (const DataFile* file = entry.key == "location" ? data_.find(entry.value) : nullptr) {
                set_entry(entry, "location", file->temporary_location());
            }
        }
    }

    ONNXIO_COLD void warn_of_other_files() const {
        const Log& log = options_.log;
        if (lock_.has_given_up()) {
            log.warning("another program keeps the folder locked, so this save did not wait for its turn");
        }
        foreign_.warn(log, "this save replaced ",
                      ", which no model at this path referred to; another model may");
        const Leftovers leftovers(path_, data_);
        if (!keeps_references_) {
            leftovers.unused.warn(log, "the model no longer uses ", ", left from an earlier save");
        }
        leftovers.temporary.warn(log, "a save that was cut short, or is still running, has left ", "");
    }

    const std::filesystem::path& path_;
    const SaveOptions& options_;
    DataFiles data_;
    StandIns stored_;                     ///< From the values of each external tensor to its new reference.
    std::shared_ptr<DataOrigin> origin_;  ///< That of the tensors that were added ahead.
    FolderLock lock_;
    FileGroup foreign_;              ///< The replaced files that were not the old model's.
    bool keeps_references_ = false;  ///< To files that this save does not write.
};

}  // namespace onnxio::detail
