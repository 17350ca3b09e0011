#include "interruptions.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "command.hpp"
#include "console.hpp"
#include "onnxio/core/detail/system/file.hpp"
#include "platform.hpp"

namespace onnxio::cli {
namespace {

namespace fs = std::filesystem;

struct MappedFile {
    fs::path path;
    detail::FileState state;
    std::weak_ptr<const void> mapping;
    std::uintptr_t start;
    std::string last_words;  ///< Made ahead, since a signal handler may not allocate.
};

IoError changed_error(const fs::path& path) {
    return IoError("the file was cut short or changed while it was being read",
                   {.file = detail::native::to_utf8(path)});
}

struct Watcher final : detail::FileWatcher {
    void has_mapped(const fs::path& file, const detail::FileState& state,
                    const std::shared_ptr<const void>& start) override {
        mapped.push_back({file, state, start, reinterpret_cast<std::uintptr_t>(start.get()),
                          message_line(LogLevel::error, changed_error(file).what())});
    }

    void will_write_data(const fs::path& file) override {
        if (on_data_file) {
            on_data_file(file);
        }
    }

    void has_created_temporary(const fs::path& file) override { temporaries.push_back(file); }

    void will_install() override {
        WatchedSave::require_no_signal();
        require_unchanged_inputs();
    }

    std::vector<MappedFile> mapped;
    /// No input is read once a save has begun to rename, so a fault finds none of these in use by a model.
    std::vector<fs::path> temporaries;
    WatchedSave::DataFileCheck on_data_file;
};

Watcher watcher;

void end_if_in_mapped_file(const void* address) {
    static std::atomic<bool> is_ending = false;
    for (const MappedFile& file : watcher.mapped) {
        if (!file.mapping.expired() &&
            reinterpret_cast<std::uintptr_t>(address) - file.start < file.state.size) {
            while (is_ending.exchange(true)) {  // another thread has met the same fault, and is about to exit
            }
            for (const fs::path& temporary : watcher.temporaries) {
                std::error_code ignored;
                fs::remove(temporary, ignored);
            }
            std::fputs(file.last_words.c_str(), stderr);
            std::_Exit(static_cast<int>(Exit::error));
        }
    }
}

#ifdef _WIN32
constexpr int held_signals[] = {SIGINT, SIGTERM};
#else
constexpr int held_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
#endif

volatile std::sig_atomic_t pending_signal = 0;

void hold(int number) {
    pending_signal = number;
    if (number == SIGINT || number == SIGTERM) {  // the others come twice without anyone insisting
        std::signal(number, SIG_DFL);
    }
}

/// Leaves alone the signals that are ignored, as under `nohup`.
void handle_signals(void (*handler)(int)) {
    for (const int number : held_signals) {
        if (std::signal(number, handler) == SIG_IGN) {
            std::signal(number, SIG_IGN);
        }
    }
}

}  // namespace

void watch_files() {
    detail::file_watcher = &watcher;
    on_unreadable_page(end_if_in_mapped_file);
}

void require_unchanged_inputs() {
    for (const MappedFile& file : watcher.mapped) {
        const detail::FileState now = detail::native::state_of(file.path.c_str());
        if (!file.mapping.expired() && now.is_same_file(file.state) && now != file.state) {
            throw changed_error(file.path);
        }
    }
}

WatchedSave::WatchedSave(DataFileCheck on_data_file) {
    watcher.on_data_file = std::move(on_data_file);
    handle_signals(hold);
}

WatchedSave::~WatchedSave() {
    watcher.on_data_file = nullptr;
    watcher.temporaries.clear();
    handle_signals(SIG_DFL);
    if (pending_signal != 0) {
        std::raise(pending_signal);
    }
}

void WatchedSave::require_no_signal() {
    if (pending_signal != 0) {
        fail("interrupted");
    }
}

}  // namespace onnxio::cli
