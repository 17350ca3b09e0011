#pragma once

#include <filesystem>
#include <functional>

// What keeps a signal, or an input that shrinks under its mapping, from leaving files or wrong values behind.
namespace onnxio::cli {

/// From now on, a mapped input that cannot be read any more ends the command with an error that names it,
/// and without temporary files.
void watch_files();

/// Fails if a file that is still mapped has been written to, since what was read of it may be wrong.
void require_unchanged_inputs();

/// Lives for one save to a path. It holds Ctrl-C, SIGTERM and a closed terminal or pipe back, so that the
/// save can remove its temporary files first. A second Ctrl-C or SIGTERM takes effect at once.
class WatchedSave {
public:
    using DataFileCheck = std::function<void(const std::filesystem::path&)>;

    /// `on_data_file` is given the name of each data file before that is written, and may throw.
    explicit WatchedSave(DataFileCheck on_data_file);
    WatchedSave(const WatchedSave&) = delete;
    WatchedSave& operator=(const WatchedSave&) = delete;
    ~WatchedSave();

    /// Fails if a signal is being held back.
    static void require_no_signal();
};

}  // namespace onnxio::cli
