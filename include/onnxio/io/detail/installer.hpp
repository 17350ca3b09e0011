#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/data_files.hpp"
#include "onnxio/io/detail/reading.hpp"
#include "onnxio/io/detail/staged_file.hpp"

namespace onnxio::detail {

/// Gives a staged model and its data files their final names, in an order that leaves a whole model at
/// every moment.
class Installer {
public:
    Installer(StagedFile& model, const DataFiles& data, bool sync) noexcept
        : model_(model), data_(data), sync_(sync) {}

    /// For where no old model can refer to the new data.
    ONNXIO_COLD Result<void> install() const {
        std::vector<StagedFile*> data;
        for (const auto& file : data_.files()) {
            data.push_back(&file->staged);
        }
        return install_in_order(data);
    }

    /// The slow part of `install_over`, which changes nothing that others see.
    ONNXIO_COLD Result<void> make_twins() {
        for (const auto& file : data_.files()) {
            StagedFile& twin = *twins_.emplace_back(std::make_unique<StagedFile>(file->staged.target()));
            if (Result<void> made = duplicate(file->staged, twin); !made) {
                return made;
            }
        }
        return {};
    }

    /// Replacing the data and then the model would leave the old graph with new weights in between. So a
    /// bridge goes first: the new model, referring to the data files by their temporary names. Under its
    /// cover, twins of those files take the final names, and the final model follows.
    ONNXIO_COLD Result<void> install_over(StagedFile& bridge) const {
        std::vector<StagedFile*> data;
        for (const auto& twin : twins_) {
            data.push_back(twin.get());
        }
        Result<void> step = sync_names();
        step = step ? bridge.install() : step;
        if (bridge.is_disposable()) {
            return step;
        }
        for (const auto& file : data_.files()) {
            file->staged.keep();
        }
        step = step ? sync_names() : step;
        step = step ? install_in_order(data) : step;
        if (!step) {
            return Error(ErrorKind::io,
                         concat(step.error().cause(), "; the new model may need the files that end in .tmp"),
                         step.error().location());
        }
        for (const auto& file : data_.files()) {
            file->staged.remove();
        }
        return {};
    }

private:
    /// Makes the renames so far last, so that a power cut cannot keep a later one without them.
    ONNXIO_COLD Result<void> sync_names() const {
        const std::filesystem::path home = folder_of(model_.target());
        const std::filesystem::path data =
            data_.files().empty() ? home : folder_of(data_.files()[0]->staged.target());
        if (!sync_ || (native::sync_folder(home) && (data == home || native::sync_folder(data)))) {
            return {};
        }
        return file_error("cannot sync its folder", model_.target());
    }

    ONNXIO_COLD Result<void> install_in_order(const std::vector<StagedFile*>& data) const {
        for (StagedFile* file : data) {
            if (Result<void> installed = file->install(); !installed) {
                return installed;
            }
        }
        if (Result<void> synced = data.empty() ? Result<void>() : sync_names(); !synced) {
            return synced;
        }
        const Result<void> installed = model_.install();
        return installed ? sync_names() : installed;
    }

    /// Gives a staged file a second name, or where the file system has no hard links, a copy.
    ONNXIO_COLD Result<void> duplicate(const StagedFile& file, StagedFile& twin) const {
        if (twin.link_to(file)) {
            return {};
        }
        if (Result<void> created = twin.create(file.temporary()); !created) {
            return created;
        }
        const Result<Bytes> bytes = read_file(file.temporary().c_str(), true, nullptr);
        if (!bytes) {
            return bytes.error();
        }
        Meter unseen;
        const Result<void> written = twin.write(bytes->view(), unseen, sync_);
        twin.stamp();
        return written ? twin.finish(sync_) : written;
    }

    StagedFile& model_;
    const DataFiles& data_;
    bool sync_;
    std::vector<std::unique_ptr<StagedFile>> twins_;
};

}  // namespace onnxio::detail
