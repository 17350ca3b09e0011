#pragma once

#ifdef _WIN32

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

#include "onnxio/core/detail/system/file_state.hpp"
#include "onnxio/core/detail/text.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the system's own names
struct _BY_HANDLE_FILE_INFORMATION;
struct _OVERLAPPED;
struct _SECURITY_ATTRIBUTES;
// NOLINTEND(bugprone-reserved-identifier)

// The system calls behind files. `file_posix.hpp` has the same names, with their contracts.
namespace onnxio::detail::native {

// <windows.h> would flood the user's file with macros. These declarations match it type for type, so it may
// come before or after them.
namespace win32 {

using Word = unsigned long;
#ifdef _WIN64
using Size = unsigned long long;
#else
using Size = unsigned long;
#endif

// clang-format off
extern "C" {
__declspec(dllimport) int __stdcall CloseHandle(void*);
__declspec(dllimport) void* __stdcall CreateFileMappingW(void*, ::_SECURITY_ATTRIBUTES*, Word, Word, Word,
                                                         const wchar_t*);
__declspec(dllimport) void* __stdcall CreateFileW(const wchar_t*, Word, Word, ::_SECURITY_ATTRIBUTES*, Word,
                                                  Word, void*);
__declspec(dllimport) void* __stdcall CreateMutexW(::_SECURITY_ATTRIBUTES*, int, const wchar_t*);
__declspec(dllimport) int __stdcall FlushFileBuffers(void*);
__declspec(dllimport) int __stdcall GetFileInformationByHandle(void*, ::_BY_HANDLE_FILE_INFORMATION*);
__declspec(dllimport) Word __stdcall GetFileType(void*);
__declspec(dllimport) Word __stdcall GetFinalPathNameByHandleW(void*, wchar_t*, Word, Word);
__declspec(dllimport) Word __stdcall GetLastError();
__declspec(dllimport) void* __stdcall MapViewOfFile(void*, Word, Word, Word, Size);
__declspec(dllimport) int __stdcall MoveFileExW(const wchar_t*, const wchar_t*, Word);
__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, Word, const char*, int, wchar_t*, int);
__declspec(dllimport) int __stdcall ReadFile(void*, void*, Word, Word*, ::_OVERLAPPED*);
__declspec(dllimport) int __stdcall ReleaseMutex(void*);
__declspec(dllimport) int __stdcall ReplaceFileW(const wchar_t*, const wchar_t*, const wchar_t*, Word, void*,
                                                 void*);
__declspec(dllimport) void __stdcall SetLastError(Word);
__declspec(dllimport) int __stdcall UnmapViewOfFile(const void*);
__declspec(dllimport) Word __stdcall WaitForSingleObject(void*, Word);
__declspec(dllimport) int __stdcall WideCharToMultiByte(unsigned, Word, const wchar_t*, int, char*, int,
                                                        const char*, int*);
__declspec(dllimport) int __stdcall WriteFile(void*, const void*, Word, Word*, ::_OVERLAPPED*);
}
// clang-format on

inline constexpr Word generic_read = 0x80000000;
inline constexpr Word generic_write = 0x40000000;
inline constexpr Word share_all = 7;  // others may read, write and rename, as on POSIX
inline constexpr Word create_new = 1;
inline constexpr Word open_existing = 3;
inline constexpr Word backup_semantics = 0x02000000;  // opens folders too
inline constexpr Word file_type_disk = 1;
inline constexpr Word page_readonly = 2;
inline constexpr Word file_map_read = 4;
inline constexpr Word move_replace_existing = 1;
inline constexpr Word move_write_through = 8;
inline constexpr Word replace_ignore_merge_errors = 2;
inline constexpr Word error_broken_pipe = 109;
inline constexpr Word error_unable_to_move_replacement = 1176;
inline constexpr Word error_unable_to_move_replacement_2 = 1177;
inline constexpr Word wait_abandoned = 0x80;
inline constexpr Word wait_timeout = 0x102;
inline constexpr unsigned utf8_code_page = 65001;

/// Laid out as `BY_HANDLE_FILE_INFORMATION`.
struct FileInformation {
    Word attributes, created[2], accessed[2], written_low, written_high, volume;
    Word size_high, size_low, links, index_high, index_low;
};

inline bool get_information(void* file, FileInformation& about) noexcept {
    return GetFileInformationByHandle(file, reinterpret_cast<::_BY_HANDLE_FILE_INFORMATION*>(&about)) != 0;
}

}  // namespace win32

using Char = wchar_t;
using Handle = void*;
inline constexpr Handle no_handle = nullptr;

inline std::error_code last_error() noexcept {
    return {static_cast<int>(win32::GetLastError()), std::system_category()};
}

inline Handle open_with(const std::filesystem::path& path, win32::Word access, win32::Word disposition,
                        win32::Word flags = 0) noexcept {
    void* file =
        win32::CreateFileW(path.c_str(), access, win32::share_all, nullptr, disposition, flags, nullptr);
    return reinterpret_cast<std::intptr_t>(file) == -1 ? no_handle : file;
}

inline Handle open_to_read(const Char* path) {
    return open_with(path, win32::generic_read, win32::open_existing);
}

inline Handle open_device(const std::filesystem::path& path) noexcept {
    return open_with(path, win32::generic_write, win32::open_existing);
}

/// A new file takes its permissions from its folder.
inline Handle create(const std::filesystem::path& path, std::filesystem::perms /*permissions*/) noexcept {
    return open_with(path, win32::generic_write, win32::create_new);
}

inline bool close(Handle file) noexcept {
    return win32::CloseHandle(file) != 0;
}

inline FileState state_of(Handle file) noexcept {
    win32::FileInformation about{};
    if (win32::GetFileType(file) != win32::file_type_disk || !win32::get_information(file, about)) {
        return {};
    }
    const auto join = [](std::uint64_t high, std::uint64_t low) { return high << 32U | low; };
    return {true, about.volume, join(about.index_high, about.index_low),
            join(about.size_high, about.size_low), join(about.written_high, about.written_low)};
}

inline FileState state_of(const Char* path) {
    const Handle file = open_with(path, 0, win32::open_existing);
    if (file == no_handle) {
        return {};
    }
    const FileState state = state_of(file);
    close(file);
    return state;
}

/// NTFS gives a new file a new number.
inline void stamp(Handle /*file*/) noexcept {}

inline bool read(Handle file, char* buffer, std::size_t& size) noexcept {
    win32::Word count = 0;
    const bool done = win32::ReadFile(file, buffer, static_cast<win32::Word>(size), &count, nullptr) != 0;
    size = count;
    return done || win32::GetLastError() == win32::error_broken_pipe;  // which is how a pipe ends
}

inline bool write(Handle file, const char* bytes, std::size_t& size) noexcept {
    win32::Word count = 0;
    const bool done = win32::WriteFile(file, bytes, static_cast<win32::Word>(size), &count, nullptr) != 0;
    size = count;
    return done;
}

inline void preallocate(Handle /*file*/, std::uint64_t /*size*/) noexcept {}

inline void start_sync(Handle /*file*/) noexcept {}

inline bool sync(Handle file) noexcept {
    return win32::FlushFileBuffers(file) != 0;
}

/// `replace` writes names through, and a folder cannot be flushed.
inline bool sync_folder(const std::filesystem::path& /*folder*/) noexcept {
    return true;
}

inline const char* map(Handle file, std::size_t size) noexcept {
    void* mapping = win32::CreateFileMappingW(file, nullptr, win32::page_readonly, 0, 0, nullptr);
    if (mapping == nullptr) {
        return nullptr;
    }
    const void* start = win32::MapViewOfFile(mapping, win32::file_map_read, 0, 0, size);
    const win32::Word cause = win32::GetLastError();
    close(mapping);
    win32::SetLastError(cause);
    return static_cast<const char*>(start);
}

inline void unmap(const char* start, std::size_t /*size*/) noexcept {
    win32::UnmapViewOfFile(start);
}

inline void expect_reads(const char* /*bytes*/, std::size_t /*size*/) noexcept {}

inline void release_pages(const char* /*start*/, std::size_t /*size*/) noexcept {}

/// A mapped file cannot be renamed over. It can be swapped out, though not in one step.
inline bool replace(const std::filesystem::path& from, const std::filesystem::path& to) {
    constexpr win32::Word flags = win32::move_replace_existing | win32::move_write_through;
    if (win32::MoveFileExW(from.c_str(), to.c_str(), flags) != 0) {
        return true;
    }
    std::error_code ignored;
    const std::filesystem::path source = std::filesystem::absolute(from, ignored);
    const std::filesystem::path target = std::filesystem::absolute(to, ignored);
    if (win32::ReplaceFileW(target.c_str(), source.c_str(), nullptr, win32::replace_ignore_merge_errors,
                            nullptr, nullptr) != 0) {
        return true;
    }
    const win32::Word cause = win32::GetLastError();
    const bool is_old_gone = cause == win32::error_unable_to_move_replacement ||
                             cause == win32::error_unable_to_move_replacement_2;
    return is_old_gone && win32::MoveFileExW(from.c_str(), to.c_str(), flags) != 0;
}

/// MinGW's `std::filesystem::canonical` follows no links.
inline std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error) {
    constexpr win32::Word longest = 32768;
    const Handle file = open_with(path, 0, win32::open_existing, win32::backup_semantics);
    if (file == no_handle) {
        error = last_error();
        return {};
    }
    std::wstring name(longest, L'\0');
    name.resize(win32::GetFinalPathNameByHandleW(file, name.data(), longest, 0));
    close(file);
    error.clear();
    return name.empty() ? std::filesystem::canonical(path, error) : std::filesystem::path(name);
}

inline std::string to_utf8(const std::filesystem::path& path) {
    const std::wstring& wide = path.native();
    std::string text(wide.size() * 3, '\0');
    const int size =
        win32::WideCharToMultiByte(win32::utf8_code_page, 0, wide.data(), static_cast<int>(wide.size()),
                                   text.data(), static_cast<int>(text.size()), nullptr, nullptr);
    text.resize(static_cast<std::size_t>(size));
    return text;
}

inline std::filesystem::path from_utf8(const std::string& text) {
    std::wstring wide(text.size(), L'\0');
    const int room = static_cast<int>(text.size());
    const int size =
        win32::MultiByteToWideChar(win32::utf8_code_page, 0, text.data(), room, wide.data(), room);
    wide.resize(static_cast<std::size_t>(size));
    return wide;
}

/// A folder cannot be locked, so its lock is a mutex that is named after it, and holds on one machine.
inline Handle open_lock(const std::filesystem::path& folder) {
    const Handle handle = open_with(folder, 0, win32::open_existing, win32::backup_semantics);
    if (handle == no_handle) {
        return no_handle;
    }
    win32::FileInformation about{};
    const bool is_known = win32::get_information(handle, about);
    close(handle);
    const std::string name =
        concat("Global\\onnxio-", about.volume, '-', about.index_high, '-', about.index_low);
    return is_known ? win32::CreateMutexW(nullptr, 0, from_utf8(name).c_str()) : no_handle;
}

inline Locking try_lock(Handle lock) noexcept {
    const win32::Word outcome = win32::WaitForSingleObject(lock, 1);
    if (outcome == 0 || outcome == win32::wait_abandoned) {
        return Locking::taken;
    }
    return outcome == win32::wait_timeout ? Locking::busy : Locking::unsupported;
}

inline void unlock(Handle lock) noexcept {
    win32::ReleaseMutex(lock);
}

inline bool is_device(const std::filesystem::path& path) {
    const std::string name = to_lower(to_utf8(path));
    return name.starts_with(R"(\\.\)") || name == "nul" || name == "con";
}

}  // namespace onnxio::detail::native

#endif
