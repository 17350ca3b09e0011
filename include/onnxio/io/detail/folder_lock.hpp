#pragma once

#include <chrono>
#include <filesystem>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/file.hpp"

namespace onnxio::detail {

inline std::filesystem::path folder_of(const std::filesystem::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

/// A turn at renaming files in a folder, among threads and processes. Where the file system has no locks,
/// every turn is granted.
class FolderLock {
public:
    /// Any program may lock a folder, even the one that waits for ours, so the wait has an end.
    explicit FolderLock(std::chrono::milliseconds patience = std::chrono::seconds(30)) noexcept
        : patience_(patience) {}
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { release(); }

    /// Waits for the folder of `file`, unless it has the lock or has given up before.
    ONNXIO_COLD ONNXIO_NOINLINE void take(const std::filesystem::path& file) {
        if (held_.is_open() || has_given_up_) {
            return;
        }
        File lock(native::open_lock(folder_of(file)));
        const auto deadline = std::chrono::steady_clock::now() + patience_;
        Locking outcome = lock.is_open() ? native::try_lock(lock.handle()) : Locking::unsupported;
        while (outcome == Locking::busy && std::chrono::steady_clock::now() < deadline) {
            outcome = native::try_lock(lock.handle());
        }
        has_given_up_ = outcome == Locking::busy;
        if (outcome == Locking::taken) {
            held_ = std::move(lock);
        }
    }

    void release() noexcept {
        if (held_.is_open()) {
            native::unlock(held_.handle());
            held_.close();
        }
    }

    bool has_given_up() const noexcept { return has_given_up_; }

private:
    std::chrono::milliseconds patience_;
    File held_;
    bool has_given_up_ = false;
};

}  // namespace onnxio::detail
