#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/folder_lock.hpp"
#include "onnxio/io/detail/loaded_data_file.hpp"
#include "onnxio/io/detail/reading.hpp"
#include "onnxio/io/external_reference.hpp"
#include "onnxio/io/options.hpp"

namespace onnxio::detail {

/// Whether a normalized location names something below its folder, links aside.
inline bool stays_inside(const std::filesystem::path& location) {
    return !location.has_root_path() && !location.empty() && *location.begin() != "..";
}

/// Whether one real path is the other, or lies below it. `lexically_relative` cannot tell: it gives up on
/// the `\\?\C:` that real paths start with on Windows.
inline bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
    auto part = path.begin();
    for (const std::filesystem::path& name : folder) {
        if (!name.empty() && (part == path.end() || *part++ != name)) {
            return false;
        }
    }
    return !folder.empty();
}

/// Where the data files of one model come from, and those that have been opened. Deferred tensors share
/// it, so that each file is opened once, and keeps its old contents when a save replaces it.
class DataOrigin {
public:
    /// `model` is the model's file, or empty.
    ONNXIO_COLD DataOrigin(const std::filesystem::path& model, const LoadOptions& options)
        : provider_(options.data_provider),
          allow_outside_(options.allow_outside_folder),
          map_files_(options.map_files) {
        std::error_code error;
        if (!provider_) {
            const bool is_beside = options.data_folder.empty();
            folder_ = std::filesystem::absolute(is_beside ? folder_of(model) : options.data_folder, error);
            real_folder_ = native::real_path(folder_, error);
        }
        // In the Hugging Face cache, a model and its data files are links into one folder of blobs.
        std::filesystem::path real_home = native::real_path(model, error).parent_path();
        if (real_home.filename() == "blobs" && real_home != real_folder_) {
            blobs_ = std::move(real_home);
        }
    }

    /// The origin of a deferred tensor, or null. It rides in the absent `raw_data`, which has no other use
    /// for its owner and its size, so it follows every copy of the tensor and shows in no comparison or file.
    static DataOrigin* of(const TensorProto& tensor) noexcept {
        const Bytes& bytes = tensor.raw_data;
        const bool has_origin = !bytes.has_value() && bytes.data_.use_count() != 0;
        return has_origin ? reinterpret_cast<DataOrigin*>(bytes.size_) : nullptr;
    }

    static void defer(TensorProto& tensor, const std::shared_ptr<DataOrigin>& origin) noexcept {
        static_assert(sizeof(std::size_t) >= sizeof(DataOrigin*));
        tensor.raw_data.data_ = std::shared_ptr<const std::byte>(origin, nullptr);
        tensor.raw_data.size_ = reinterpret_cast<std::size_t>(origin.get());
    }

    /// Counts a tensor of the model, before any is loaded. One that is going to be deferred also fixes the
    /// version of the file that belongs to the model, if there is one yet.
    ONNXIO_COLD void expect(const TensorProto& tensor, bool will_defer) {
        const std::string location = external_value(tensor, "location");
        Entry& entry = remembered(location);
        if (entry.tensors++ == 0 && will_defer && !provider_) {
            entry.version = state_at(location);
        }
    }

    /// Whether references to this origin would load as they are from a model saved in `folder`. Once a file
    /// has been opened, a save may have replaced it; and a model that is no link cannot reach the blobs.
    ONNXIO_COLD bool serves(const std::filesystem::path& folder) {
        const std::lock_guard<std::mutex> lock(mutex_);
        for (const auto& [location, entry] : files_) {
            if (entry.bytes.has_value() || is_replaced(location, entry)) {
                return false;
            }
        }
        std::error_code error;
        return blobs_.empty() && !real_folder_.empty() && native::real_path(folder, error) == real_folder_;
    }

    /// The values of an external tensor.
    ONNXIO_COLD Result<Bytes> load(const TensorProto& tensor) {
        const Result<ExternalReference> reference = try_external_reference(tensor);
        if (!reference) {
            return reference.error();
        }
        Result<Bytes> values = read(tensor, *reference);
        if (!values) {
            return data_error(tensor, reference->location, values.error().cause(), values.error().kind());
        }
        return values;
    }

    /// The same, with errors that name neither the tensor nor the file.
    ONNXIO_COLD Result<Bytes> read(const TensorProto& tensor, const ExternalReference& reference) {
        const Result<Bytes> file = open(reference.location);
        if (!file) {
            return file.error();
        }
        const std::uint64_t offset = reference.offset;
        const std::uint64_t size = file->size();
        if (offset > size) {
            return Error(ErrorKind::invalid_model, concat("offset ", offset, " is past its end, at ", size));
        }
        const std::uint64_t length = reference.length.value_or(size - offset);
        if (const Result<void> fits = check_size(tensor, length); !fits) {
            return fits.error();
        }
        if (length > size - offset) {
            return Error(ErrorKind::invalid_model, concat("it is too short: it ends at byte ", size,
                                                          ", and the tensor at ", offset + length));
        }
        return file->slice(static_cast<std::size_t>(offset), static_cast<std::size_t>(length));
    }

    ONNXIO_COLD static Result<void> check_size(const TensorProto& tensor, std::uint64_t size) {
        const std::uint64_t expected = expected_size(tensor).value_or(size);
        if (size == expected && expected != max_of<std::uint64_t>) {
            return {};
        }
        const std::string type = concat(type_name(tensor.data_type), dims_text(tensor.dims));
        return Error(ErrorKind::invalid_model,
                     expected == max_of<std::uint64_t>
                         ? concat(type, " is not a possible shape")
                         : concat(type, " needs ", counted(expected, "byte"), ", but there are ", size));
    }

private:
    struct Entry {
        Bytes bytes;        ///< Absent until the file is opened.
        FileState version;  ///< The only one that deferred tensors accept, if it is known.
        std::size_t tensors = 0;
    };

    ONNXIO_COLD ONNXIO_NOINLINE static Error outside() {
        return {ErrorKind::invalid_model,
                "it lies outside the model's folder; if you trust the model, set allow_outside_folder"};
    }

    ONNXIO_COLD ONNXIO_NOINLINE Entry& remembered(const std::string& key) {
        return files_.insert({key, Entry()}).first->second;
    }

    ONNXIO_COLD FileState state_at(const std::string& location) const {
        const std::filesystem::path relative = native::from_utf8(location).lexically_normal();
        return allow_outside_ || stays_inside(relative) ? native::state_of((folder_ / relative).c_str())
                                                        : FileState();
    }

    bool is_replaced(const std::string& location, const Entry& entry) const {
        return entry.version.is_regular && state_at(location) != entry.version;
    }

    ONNXIO_COLD Result<Bytes> open(const std::string& location) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (location.find('\0') != std::string::npos) {
            return Error(ErrorKind::invalid_model, "a file name cannot hold a zero byte");
        }
        Entry& entry = remembered(location);
        if (entry.bytes.has_value()) {
            return entry.bytes;
        }
        const std::filesystem::path relative = native::from_utf8(location).lexically_normal();
        if (!allow_outside_ && !stays_inside(relative)) {
            return outside();
        }
        Result<Bytes> file = provider_ ? provider_(location) : open_in_folder(relative, entry.tensors);
        if (file && !file->has_value()) {
            return input_error("the data provider does not have it");
        }
        if (file && is_replaced(location, entry)) {
            return input_error(
                "it has been replaced or changed since the model was loaded; load the model again");
        }
        if (file) {
            entry.bytes = *file;
        }
        return file;
    }

    ONNXIO_COLD Result<Bytes> open_in_folder(const std::filesystem::path& relative, std::size_t tensors) {
        std::error_code error;
        const std::filesystem::path path = native::real_path(folder_ / relative, error);
        if (error) {
            return file_error(concat("cannot find it in ", quote(native::to_utf8(folder_))), path, error);
        }
        if (!allow_outside_ && !is_within(path, real_folder_) && path.parent_path() != blobs_) {
            return outside();
        }
        if (!std::filesystem::is_regular_file(folder_ / relative, error)) {
            return input_error("it is not a regular file");
        }
        Bytes& bytes = remembered(concat('\0', native::to_utf8(path))).bytes;
        if (!bytes.has_value()) {
            OpenedFile opened;
            const Result<Bytes> file = read_file(path.c_str(), map_files_, nullptr, opened);
            if (!file) {
                return file.error();
            }
            bytes = LoadedDataFile::track(*file, opened.state, tensors, opened.is_mapped);
        }
        return bytes;
    }

    DataProvider provider_;
    bool allow_outside_;
    bool map_files_;
    std::filesystem::path folder_;
    std::filesystem::path real_folder_;
    std::filesystem::path blobs_;
    std::mutex mutex_;
    std::map<std::string, Entry> files_;  ///< By location, and by a zero byte and the real path.
};

/// The values of an external tensor: those that it has, or those at its origin.
ONNXIO_COLD inline Result<Bytes> external_bytes(const TensorProto& tensor) {
    if (!is_deferred(tensor)) {
        return has_typed_values(tensor) ? try_raw_bytes(tensor) : tensor.raw_data;
    }
    if (DataOrigin* origin = DataOrigin::of(tensor)) {
        return origin->load(tensor);
    }
    return tensor_error(
        tensor.name,
        "its data is in an external file whose folder is not known, since the model came from none "
        "or its raw_data was cleared; load it with data_folder or data_provider",
        ErrorKind::invalid_argument);
}

}  // namespace onnxio::detail
