#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/file.hpp"
#include "onnxio/core/detail/system/memory.hpp"

namespace onnxio::detail {

/// A data file in memory. Bytes never change, so a tensor that still points into it has the values that the
/// file has, and a save can tell so without reading either.
class LoadedDataFile {
public:
    /// The same bytes, which `find` knows for as long as a slice of them lives. `tensors` counts those that
    /// the loaded model had in the file.
    ONNXIO_COLD static Bytes track(const Bytes& contents, const FileState& state, std::size_t tensors,
                                   bool is_mapped) {
        if (contents.empty()) {
            return contents;
        }
        return Bytes::borrow(contents.view(), std::shared_ptr<const void>(
                                                  new LoadedDataFile(contents, state, tensors, is_mapped)));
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

    /// Says that `part` has been read. If it lies in a mapped data file, it stops counting as resident
    /// memory, and so do the pages around it, which the system may have brought in with it.
    ONNXIO_COLD static void release(std::string_view part) {
        const std::lock_guard<std::mutex> lock(all().mutex);
        auto after = all().by_start.upper_bound(part.data());
        if (after == all().by_start.begin()) {
            return;
        }
        const auto& file = *static_cast<const LoadedDataFile*>((--after)->second);
        const std::string_view whole = file.contents_.view();
        const std::size_t offset =
            reinterpret_cast<std::uintptr_t>(part.data()) - reinterpret_cast<std::uintptr_t>(whole.data());
        if (file.is_mapped_ && offset < whole.size()) {
            const std::size_t first = offset - offset % huge_page;
            const std::size_t size = (offset - first + part.size() + huge_page - 1) / huge_page * huge_page;
            native::release_pages(whole.data() + first, (std::min)(size, whole.size() - first));
        }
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

    LoadedDataFile(Bytes contents, const FileState& state, std::size_t tensors, bool is_mapped)
        : contents_(std::move(contents)), state_(state), tensors_(tensors), is_mapped_(is_mapped) {
        const std::lock_guard<std::mutex> lock(index_.mutex);
        index_.by_start.insert({contents_.data(), this});
    }

    Index& index_ = all();  ///< Each shared library of a program may have its own.
    Bytes contents_;
    FileState state_;
    std::size_t tensors_;
    bool is_mapped_;
};

}  // namespace onnxio::detail
