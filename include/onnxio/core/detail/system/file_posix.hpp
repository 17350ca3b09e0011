#pragma once

#ifndef _WIN32

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <string>
#include <system_error>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/file_state.hpp"

// The system calls behind files. `file_windows.hpp` has the same names, and the contracts given here.
namespace onnxio::detail::native {

using Char = char;  ///< Of a file name.
using Handle = int;
inline constexpr Handle no_handle = -1;

// A 32-bit program opens files above 2 GiB only when it asks to.
#ifdef __USE_LARGEFILE64
using FileStatus = struct ::stat64;
inline constexpr int open_flags = O_CLOEXEC | O_NOCTTY | O_LARGEFILE;
inline int get_status(Handle file, FileStatus& status) noexcept {
    return ::fstat64(file, &status);
}
inline int get_status(const Char* path, FileStatus& status) noexcept {
    return ::stat64(path, &status);
}
#else
using FileStatus = struct ::stat;
inline constexpr int open_flags = O_CLOEXEC | O_NOCTTY;
inline int get_status(Handle file, FileStatus& status) noexcept {
    return ::fstat(file, &status);
}
inline int get_status(const Char* path, FileStatus& status) noexcept {
    return ::stat(path, &status);
}
#endif

/// Why the last call that failed did so. Each function here fails with false, `no_handle` or null.
inline std::error_code last_error() noexcept {
    return {errno, std::generic_category()};
}

template <class Call>
auto uninterrupted(Call call) noexcept {
    auto result = call();
    while (result < 0 && errno == EINTR) {
        result = call();
    }
    return result;
}

inline Handle open_with(const Char* path, int flags, ::mode_t mode = 0) noexcept {
    return uninterrupted([&] { return ::open(path, flags | open_flags, mode); });
}

inline Handle open_to_read(const Char* path) noexcept {
    return open_with(path, O_RDONLY);
}

inline Handle open_device(const std::filesystem::path& path) noexcept {
    return open_with(path.c_str(), O_WRONLY | O_TRUNC);
}

/// Fails if the name is taken. Unknown permissions mean those of any new file.
inline Handle create(const std::filesystem::path& path, std::filesystem::perms permissions) noexcept {
    const bool is_known = permissions != std::filesystem::perms::unknown;
    const auto mode = static_cast<::mode_t>(is_known ? static_cast<unsigned>(permissions) & 0777U : 0666U);
    const Handle file = open_with(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
    if (file != no_handle && is_known) {
        ::fchmod(file, mode);  // undoes the umask, where the file system has permissions at all
    }
    return file;
}

inline bool close(Handle file) noexcept {
    return ::close(file) == 0 || errno == EINTR;
}

/// Of a handle, or of what a name leads to.
template <class Source>
FileState state_of(Source file) noexcept {
    FileStatus status{};
    if (get_status(file, status) != 0 || !S_ISREG(status.st_mode)) {
        return {};
    }
#ifdef __APPLE__
    const ::timespec& modified = status.st_mtimespec;
#else
    const ::timespec& modified = status.st_mtim;
#endif
    const auto wide = [](auto number) { return static_cast<std::uint64_t>(number); };
    return {true, wide(status.st_dev), wide(status.st_ino), wide(status.st_size),
            wide(modified.tv_sec) * 1'000'000'000U + wide(modified.tv_nsec)};
}

/// Gives a written file the exact time. The system's own advances in steps of milliseconds, within which
/// a later file of the same number and size would have the same `FileState`.
inline void stamp(Handle file) noexcept {
    ::timespec times[2]{};
    ::clock_gettime(CLOCK_REALTIME, &times[0]);
    times[1] = times[0];
    ::futimens(file, times);
}

/// Reads up to `size` bytes, less than 2 GiB, and sets `size` to their count, which is zero at the end.
inline bool read(Handle file, char* buffer, std::size_t& size) noexcept {
    const auto count = uninterrupted([&] { return ::read(file, buffer, size); });
    size = static_cast<std::size_t>(count);
    return count >= 0;
}

/// Writes up to `size` bytes, less than 2 GiB, and sets `size` to their count.
inline bool write(Handle file, const char* bytes, std::size_t& size) noexcept {
    const auto count = uninterrupted([&] { return ::write(file, bytes, size); });
    size = static_cast<std::size_t>(count);
    return count >= 0;
}

/// Sets room aside for the first `size` bytes of a new file, which spares the file system work for each
/// page that is written. It is only a hint.
inline void preallocate([[maybe_unused]] Handle file, [[maybe_unused]] std::uint64_t size) noexcept {
#if defined(__GLIBC__) && defined(FALLOC_FL_KEEP_SIZE) && defined(__USE_LARGEFILE64)
    ::fallocate64(file, FALLOC_FL_KEEP_SIZE, 0, static_cast<::off64_t>(size));
#endif
}

/// Has the disk start on what has been written, so that `sync` waits for less. It is only a hint.
inline void start_sync([[maybe_unused]] Handle file) noexcept {
#if defined(__GLIBC__) && defined(SYNC_FILE_RANGE_WRITE)
    ::sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

/// Waits until the file is on the disk. A file system that has no such notion succeeds.
inline bool sync(Handle file) noexcept {
#ifdef F_FULLFSYNC
    if (::fcntl(file, F_FULLFSYNC) == 0) {  // on macOS, fsync stops at the drive's cache
        return true;
    }
#endif
    return uninterrupted([&] { return ::fsync(file); }) == 0 || errno == EINVAL || errno == ENOTSUP;
}

/// Waits until a folder's names are on the disk, if we may open it.
inline bool sync_folder(const std::filesystem::path& folder) noexcept {
    const Handle handle = open_with(folder.c_str(), O_RDONLY | O_DIRECTORY);
    if (handle == no_handle) {
        return true;
    }
    const bool synced = sync(handle);
    const int cause = errno;
    close(handle);
    errno = cause;
    return synced;
}

/// What writers in a folder take turns on. The lock is the folder's own, so it needs no file.
inline Handle open_lock(const std::filesystem::path& folder) noexcept {
    return open_with(folder.c_str(), O_RDONLY | O_DIRECTORY);
}

/// Where another has the lock, this takes about a millisecond. The end of a process releases its locks.
inline Locking try_lock(Handle lock) noexcept {
    if (::flock(lock, LOCK_EX | LOCK_NB) == 0) {
        return Locking::taken;
    }
    if (errno != EWOULDBLOCK && errno != EINTR) {
        return Locking::unsupported;
    }
    const ::timespec pause{0, 1'000'000};
    ::nanosleep(&pause, nullptr);
    return Locking::busy;
}

/// Closing is not enough where a child process has a copy of the handle.
inline void unlock(Handle lock) noexcept {
    ::flock(lock, LOCK_UN);
}

/// The mapping outlives the handle.
inline const char* map([[maybe_unused]] Handle file, [[maybe_unused]] std::size_t size) noexcept {
#ifdef __EMSCRIPTEN__
    errno = ENOTSUP;  // its mmap is a copy, and one that fails badly on large files
    return nullptr;
#else
    void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    return start == MAP_FAILED ? nullptr : static_cast<const char*>(start);
#endif
}

inline void unmap(const char* start, std::size_t size) noexcept {
    ::munmap(const_cast<char*>(start), size);
}

/// Brings in the pages of what may be a mapping with one call, where `write` would stumble over each.
/// It is only a hint.
inline void expect_reads([[maybe_unused]] const char* bytes, [[maybe_unused]] std::size_t size) noexcept {
#if defined(__linux__) && defined(MADV_POPULATE_READ)
    const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
    const auto start = reinterpret_cast<std::uintptr_t>(bytes);
    ::madvise(reinterpret_cast<void*>(start - start % page), size + start % page, MADV_POPULATE_READ);
#endif
}

/// Takes whole pages of a mapping, and of nothing else, out of this process's resident memory. They stay
/// readable, and come back from the file cache. It is only a hint.
inline void release_pages([[maybe_unused]] const char* start, [[maybe_unused]] std::size_t size) noexcept {
#ifdef __linux__
    ::madvise(const_cast<char*>(start), size, MADV_DONTNEED);
#endif
}

/// Renames in one step, over whatever has the new name, even a link or a mapped file.
inline bool replace(const std::filesystem::path& from, const std::filesystem::path& to) noexcept {
    return std::rename(from.c_str(), to.c_str()) == 0;
}

/// The absolute path of something that exists, with every link followed.
inline std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error) {
    return std::filesystem::canonical(path, error);
}

/// Whether the path leads to a pipe, a device or an open descriptor, which renaming cannot replace.
ONNXIO_COLD inline bool is_device(std::filesystem::path path) {
    namespace fs = std::filesystem;
    constexpr int most_links = 40;
    std::error_code error;
    if (fs::is_other(fs::status(path, error))) {
        return true;
    }
    for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
        const std::string folder = fs::canonical(path.parent_path() / ".", error).native();
        if (folder.starts_with("/proc/") && folder.ends_with("/fd")) {
            return true;
        }
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    return path.native().starts_with("/dev/fd/");  // on macOS, these are not links
}

inline std::string to_utf8(const std::filesystem::path& path) {
    return path.native();
}

inline std::filesystem::path from_utf8(const std::string& text) {
    return text;
}

}  // namespace onnxio::detail::native

#endif
