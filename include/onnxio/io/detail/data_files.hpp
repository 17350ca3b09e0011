#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/sink.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/io/detail/staged_file.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"
#include "onnxio/io/options.hpp"

namespace onnxio::detail {
class DataFiles;
}

/// Only the programs that name a layout compile its code.
struct onnxio::DataFormat {
    std::string_view extension;
    /// Writes the slots that are in data files, and gives each its reference.
    Result<void> (*store)(detail::TensorSlots& slot_list, detail::DataFiles& files,
                          const SaveOptions& options);
};

namespace onnxio::detail {

/// A tensor's name as the end of a file name that means nothing special to any system or shell.
ONNXIO_COLD inline std::string safe_name(std::string_view name) {
    constexpr std::size_t longest = 80;
    std::string safe(name.substr(name.size() - (std::min)(name.size(), longest)));
    for (char& letter : safe) {
        const char lower = to_lower(letter);
        letter = (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9') ? letter : '_';
    }
    return safe.empty() ? "_" : safe;
}

struct DataFile {
    ONNXIO_COLD DataFile(const std::filesystem::path& folder, std::string name)
        : location(std::move(name)), staged(folder / native::from_utf8(location)) {}

    /// The location of the staged file.
    ONNXIO_COLD std::string temporary_location() const {
        return concat(std::string_view(location).substr(0, location.rfind('/') + 1),
                      native::to_utf8(staged.temporary().filename()));
    }

    std::string location;
    StagedFile staged;
    std::uint64_t size = 0;
};

inline std::string_view data_extension(const SaveOptions& options) noexcept {
    return options.data_format != nullptr ? options.data_format->extension : ".data";
}

/// Lays tensors out in the staged data files of one model. One file is open at a time.
class DataFiles {
public:
    ONNXIO_COLD DataFiles(const std::filesystem::path& model, const SaveOptions& options)
        : model_(model),
          options_(options),
          stem_(options.data_file.empty() ? concat(native::to_utf8(model.filename()), data_extension(options))
                                          : options.data_file),
          meter_{&options.progress},
          sink_([this](std::string_view bytes) {
              return files_.back()->staged.write(bytes, meter_, options_.sync);
          }) {}

    const std::vector<std::unique_ptr<DataFile>>& files() const noexcept { return files_; }

    /// The file at a location, or null. Letter case does not count, as on macOS and Windows.
    ONNXIO_COLD const DataFile* find(std::string_view location) const {
        const auto found = by_location_.find(to_lower(location));
        return found != by_location_.end() ? files_[found->second].get() : nullptr;
    }

    /// Every data file's location is this, or this, a dot and more, unless a `DataFormat` names them.
    const std::string& stem() const noexcept { return stem_; }

    void expect(std::uint64_t bytes) noexcept { meter_.total = bytes == 0 ? 0 : meter_.done + bytes; }

    ONNXIO_COLD Result<ExternalReference> append(std::string_view name, std::string_view bytes) {
        const std::uint64_t alignment = (std::max)(options_.alignment, std::uint64_t{1});
        const std::uint64_t end = files_.empty() ? 0 : files_.back()->size;
        std::uint64_t padding = (alignment - end % alignment) % alignment;
        const bool is_full =
            options_.max_shard_size != 0 && end + padding + bytes.size() > options_.max_shard_size;
        if (files_.empty() || options_.file_per_tensor || is_full) {
            padding = 0;
            if (Result<void> started = start_file(next_location(name)); !started) {
                sink_.fail(started.error());
            }
        }
        if (!sink_.failed()) {
            pad(padding);
            sink_.write(bytes);
        }
        if (sink_.failed()) {
            return sink_.finish().error();
        }
        DataFile& file = *files_.back();
        file.size += padding + bytes.size();
        return ExternalReference{file.location, file.size - bytes.size(), bytes.size()};
    }

    /// Completes the open file, and opens another, which `sink` then writes to.
    ONNXIO_COLD Result<void> start_file(std::string location) {
        if (Result<void> ready = files_.empty() ? prepare_folder() : finish(); !ready) {
            return ready;
        }
        if (to_lower(location) == to_lower(native::to_utf8(model_.filename()))) {
            return Error(ErrorKind::invalid_argument, "a data file cannot have the model's own name");
        }
        DataFile& file =
            *files_.emplace_back(std::make_unique<DataFile>(model_.parent_path(), std::move(location)));
        by_location_.insert({to_lower(file.location), files_.size() - 1});
        if (file_watcher != nullptr) {
            file_watcher->will_write_data(file.staged.target());
        }
        return file.staged.create(model_);
    }

    Sink& sink() noexcept { return sink_; }

    /// Completes the open file, if there is one.
    ONNXIO_COLD Result<void> finish() {
        Result<void> flushed = sink_.finish();
        if (!flushed || files_.empty()) {
            return flushed;
        }
        files_.back()->staged.stamp();
        return files_.back()->staged.finish(options_.sync);
    }

private:
    void pad(std::uint64_t count) {
        while (count != 0) {
            const auto step = static_cast<std::size_t>((std::min)(count, std::uint64_t{Sink::capacity}));
            sink_.commit(std::fill_n(sink_.reserve(step), step, '\0'));
            count -= step;
        }
    }

    ONNXIO_COLD std::string next_location(std::string_view tensor_name) const {
        if (!options_.file_per_tensor) {
            return files_.empty() ? stem_ : concat(stem_, '.', files_.size());
        }
        const std::string plain = concat(stem_, '.', safe_name(tensor_name));
        return find(plain) == nullptr ? plain : concat(plain, '-', files_.size());  // no safe name has a dash
    }

    /// Makes sure that the data files will have a folder, and one that loading accepts.
    ONNXIO_COLD Result<void> prepare_folder() const {
        constexpr std::uint64_t largest_alignment = std::uint64_t{1} << 30U;
        if (options_.alignment > largest_alignment) {
            return Error(ErrorKind::invalid_argument, "the alignment is more than 1 GiB");
        }
        const std::filesystem::path relative = native::from_utf8(stem_);
        const bool is_plain = stays_inside(relative) && relative.has_filename() && relative != "." &&
                              relative == relative.lexically_normal() &&
                              stem_.find('\0') == std::string::npos;
        std::error_code error;
        const std::filesystem::path home = native::real_path(folder_of(model_), error);
        if (error) {
            return file_error("cannot create the file", model_, error);
        }
        std::filesystem::path folder = home;
        bool is_inside = is_plain;
        for (const std::filesystem::path& part : relative.parent_path()) {
            if (is_inside) {
                std::filesystem::create_directory(folder / part, error);
                folder = native::real_path(folder / part, error);
                is_inside = !error && is_within(folder, home);
            }
        }
        if (!is_inside) {
            return Error(
                ErrorKind::invalid_argument,
                concat("the data file ", quote(stem_), " is not a plain path inside the model's folder"));
        }
        return {};
    }

    const std::filesystem::path& model_;
    const SaveOptions& options_;
    std::string stem_;
    std::vector<std::unique_ptr<DataFile>> files_;
    NumberedNames by_location_;
    Meter meter_;
    Sink sink_;
};

}  // namespace onnxio::detail
