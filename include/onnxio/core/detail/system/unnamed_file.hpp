#pragma once

#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "onnxio/core/detail/system/file.hpp"

namespace onnxio::detail::native {

/// Where large temporary files go. `/tmp` is often kept in memory, so `/var/tmp` comes before it.
inline std::filesystem::path folder_for_large_files() {
    std::error_code error;
#ifndef _WIN32
    if (std::getenv("TMPDIR") == nullptr && ::access("/var/tmp", W_OK) == 0) {
        return "/var/tmp";
    }
#endif
    return std::filesystem::temp_directory_path(error);
}

/// A new file to write and to map, which is gone once it is closed and unmapped, or the process ends.
/// It has `path` as its name for a moment, or on Windows until then. Fails if the name is taken.
inline Handle create_unnamed(const std::filesystem::path& path) noexcept {
#ifdef _WIN32
    constexpr win32::Word delete_on_close = 0x04000000;
    return open_with(path, win32::generic_read | win32::generic_write, win32::create_new, delete_on_close);
#else
    const Handle file = open_with(path.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file != no_handle) {
        ::unlink(path.c_str());
    }
    return file;
#endif
}

}  // namespace onnxio::detail::native
