#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/system/file_posix.hpp"
#include "onnxio/core/detail/system/file_watcher.hpp"
#include "onnxio/core/detail/system/file_windows.hpp"
#include "onnxio/core/result.hpp"

namespace onnxio::detail {

/// Such as "a.onnx: cannot open the file: No such file or directory".
ONNXIO_COLD inline Error file_error(std::string_view what, const std::filesystem::path& path,
                                    std::error_code cause = native::last_error()) {
    return {ErrorKind::io, concat(what, ": ", cause.message()), {.file = native::to_utf8(path)}};
}

struct Mapping {
    std::shared_ptr<const void> owner;
    std::string_view contents;
};

/// Owns a handle from `native`, which may be `no_handle`.
class File {
public:
    explicit File(native::Handle handle = native::no_handle) noexcept : handle_(handle) {}
    File(File&& other) noexcept : handle_(std::exchange(other.handle_, native::no_handle)) {}
    File& operator=(File other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~File() { close(); }

    bool is_open() const noexcept { return handle_ != native::no_handle; }
    native::Handle handle() const noexcept { return handle_; }

    /// A network file system may report a failed write only here.
    bool close() noexcept { return !is_open() || native::close(std::exchange(handle_, native::no_handle)); }

    /// The whole file of this name and state, if the system will map it.
    std::optional<Mapping> map(const native::Char* name, const FileState& state) const {
        const auto length = static_cast<std::size_t>(state.size);
        const char* start = length == state.size ? native::map(handle_, length) : nullptr;
        if (start == nullptr) {
            return std::nullopt;
        }
        Mapping mapping{{start, [length](const char* mapped) { native::unmap(mapped, length); }},
                        {start, length}};
        if (file_watcher != nullptr) {
            file_watcher->has_mapped(name, state, mapping.owner);
        }
        return mapping;
    }

private:
    native::Handle handle_;
};

inline Result<Mapping> map_file(const std::filesystem::path& path) {
    const File file(native::open_to_read(path.c_str()));
    if (!file.is_open()) {
        return file_error("cannot open the file", path);
    }
    const FileState state = native::state_of(file.handle());
    if (!state.is_regular) {
        return Error(ErrorKind::io, "only a regular file can be mapped", {.file = native::to_utf8(path)});
    }
    if (state.size > max_of<std::size_t>) {
        return file_error("cannot map the file", path, std::make_error_code(std::errc::file_too_large));
    }
    std::optional<Mapping> mapping = state.size == 0 ? Mapping() : file.map(path.c_str(), state);
    if (!mapping) {
        return file_error("cannot map the file", path);
    }
    return std::move(*mapping);
}

}  // namespace onnxio::detail
