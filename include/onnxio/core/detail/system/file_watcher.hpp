#pragma once

#include <filesystem>
#include <memory>

#include "onnxio/core/detail/system/file_state.hpp"

namespace onnxio::detail {

/// Is told which files the library touches, by the thread that touches them. The command needs that to
/// protect other models, and to tidy up after a fault in a mapped file. A call may throw to end the save.
class FileWatcher {
public:
    virtual ~FileWatcher() = default;

    virtual void has_mapped(const std::filesystem::path& file, const FileState& state,
                            const std::shared_ptr<const void>& start) = 0;
    /// A data file is about to be written, to take this name in the end.
    virtual void will_write_data(const std::filesystem::path& file) = 0;
    virtual void has_created_temporary(const std::filesystem::path& file) = 0;
    /// A save has read all that it writes, and has changed nothing yet.
    virtual void will_install() = 0;
};

inline FileWatcher* file_watcher = nullptr;

}  // namespace onnxio::detail
