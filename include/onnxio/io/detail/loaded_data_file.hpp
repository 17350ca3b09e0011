#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/file_state.hpp"

namespace onnxio::detail {

/// A data file in memory. Bytes never change, so a tensor that still points into it has the values that the
/// file has, and a save can tell so without reading either.
class LoadedDataFile {
public:
    /// The same bytes, which `find` knows for as long as a slice of them lives. `tensors` counts those that
    /// the loaded model had in the file.
    ONNXIO_COLD static Bytes track(const Bytes& contents, const FileState& state, std::size_t tensors) {
        if (contents.empty()) {
            return contents;
        }
        return Bytes::borrow(contents.view(),
                             std::shared_ptr<const void>(new LoadedDataFile(contents, state, tensors)));
    }

    /// The file that `values` are a slice of, from `offset` on; or null. It lives as long as they do.
    ONNXIO_COLD static const LoadedDataFile* find(const Bytes& values, std::uint64_t offset) {
        const std::uintptr_t start =
            reinterpret_cast<std::uintptr_t>(values.data()) - static_cast<std::uintptr_t>(offset);
        const std::lock_guard<std::mutex> lock(all().mutex);
        const auto found = all().by_start.find(reinterpret_cast<const void*>(start));
        const auto* file =
            found != all().by_start.end() ? static_cast<const LoadedDataFile*>(found->second) : nullptr;
        return file != nullptr && offset < file->contents_.size() + (values.empty() ? 1U : 0U) ? file
                                                                                               : nullptr;
    }

    LoadedDataFile(const LoadedDataFile&) = delete;
    LoadedDataFile& operator=(const LoadedDataFile&) = delete;
    ONNXIO_COLD ~LoadedDataFile() {
        const std::lock_guard<std::mutex> lock(index_.mutex);
        index_.by_start.erase(index_.by_start.find(contents_.data()));
    }

    const FileState& state() const noexcept { return state_; }
    std::size_t tensors() const noexcept { return tensors_; }

private:
    struct Index {
        std::mutex mutex;
        std::map<const void*, const void*> by_start;  ///< The type of `StandIns`, which is compiled anyway.
    };

    ONNXIO_COLD ONNXIO_NOINLINE static Index& all() {
        static Index& index = *new Index;  // never destroyed, so that a static model may outlive it
        return index;
    }

    LoadedDataFile(Bytes contents, const FileState& state, std::size_t tensors)
        : contents_(std::move(contents)), state_(state), tensors_(tensors) {
        const std::lock_guard<std::mutex> lock(index_.mutex);
        index_.by_start.insert({contents_.data(), this});
    }

    Index& index_ = all();  ///< Each shared library of a program may have its own.
    Bytes contents_;
    FileState state_;
    std::size_t tensors_;
};

}  // namespace onnxio::detail
