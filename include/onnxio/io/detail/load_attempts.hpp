#pragma once

#include <filesystem>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/folder_lock.hpp"
#include "onnxio/io/detail/reading.hpp"

namespace onnxio::detail {

/// Keeps a load from pairing one save's model with another's data. A save replaces the model before it
/// replaces any data, so data that was opened while the model was still in place belongs to it.
class LoadAttempts {
public:
    /// Where each attempt opens the model.
    OpenedFile model;

    /// Whether to drop the last attempt, and start another.
    bool must_repeat() noexcept { return std::exchange(must_repeat_, false); }

    /// Judges an attempt that has opened the data files, or failed to. Later attempts hold the writers' lock,
    /// so that a busy writer cannot outrun them. A model that names temporary files is whole, but not for
    /// long.
    ONNXIO_COLD Result<void> conclude(const Result<void>& outcome, const std::filesystem::path& path,
                                      bool names_temporary_files) {
        constexpr int most = 10;
        const File now(native::open_to_read(path.c_str()));
        // Some file systems describe a name and an open file differently, so ask as the attempt did.
        const bool is_replaced = now.is_open() ? native::state_of(now.handle()) != model.state
                                               : !native::state_of(path.c_str()).is_regular;
        ++count_;
        must_repeat_ = (is_replaced && count_ < most) || (names_temporary_files && count_ == 1);
        if (must_repeat_) {
            lock_.take(path);
        }
        return is_replaced ? input_error("the file was replaced each time that it was read") : outcome;
    }

private:
    FolderLock lock_;
    int count_ = 0;
    bool must_repeat_ = false;
};

}  // namespace onnxio::detail
