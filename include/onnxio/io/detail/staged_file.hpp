#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/sink.hpp"
#include "onnxio/core/detail/system/file.hpp"
#include "onnxio/io/detail/loaded_data_file.hpp"
#include "onnxio/io/detail/meter.hpp"

namespace onnxio::detail {

/// `path` is the name to give in an error. For a file that is going to be synced, `unstarted` counts the
/// bytes that the disk has not been told of, so that it works on each step while the next is written.
ONNXIO_COLD inline Result<void> write_all(const File& file, std::string_view bytes,
                                          const std::filesystem::path& path, Meter& meter,
                                          std::size_t* unstarted = nullptr) {
    constexpr std::size_t sync_step = std::size_t{8} << 20U;
    while (!bytes.empty()) {
        std::size_t count = (std::min)(bytes.size(), transfer_size);
        const bool may_be_mapped = count > Sink::capacity;  // since it comes from a tensor
        if (may_be_mapped) {
            native::expect_reads(bytes.data(), count);
        }
        if (!native::write(file.handle(), bytes.data(), count)) {
            const std::error_code cause = native::last_error();
            return file_error(cause == std::errc::bad_address
                                  ? "the values to write come from a mapped file that has been cut short"
                                  : "cannot write the file",
                              path, cause);
        }
        if (may_be_mapped) {
            LoadedDataFile::release(bytes.substr(0, count));
        }
        bytes.remove_prefix(count);
        meter.advance(count);
        if (unstarted != nullptr && (*unstarted += count) >= sync_step) {
            native::start_sync(file.handle());
            *unstarted = 0;
        }
    }
    return {};
}

/// A temporary file's name is that of its target, a dot, this many hexadecimal digits and ".tmp".
inline constexpr std::size_t temporary_digits = 10;

/// The name of the target that a temporary file stands for; empty if the name is not of that form.
inline std::string_view target_of_temporary(std::string_view name) noexcept {
    constexpr std::size_t tail = temporary_digits + 5;
    const std::size_t dot = name.size() - tail;
    const bool is_temporary = name.size() > tail && name.ends_with(".tmp") && name[dot] == '.' &&
                              name.find_first_not_of("0123456789abcdef", dot + 1) == name.size() - 4;
    return name.substr(0, is_temporary ? dot : 0);
}

/// The next contents of a path, under a temporary name beside it until they are installed.
/// Unless they have been installed or kept, they are removed with this object.
class StagedFile {
public:
    explicit StagedFile(std::filesystem::path target) noexcept : target_(std::move(target)) {}
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ONNXIO_NOINLINE ~StagedFile() {
        file_.close();
        if (is_ours_) {
            remove();
        }
    }

    const std::filesystem::path& target() const noexcept { return target_; }
    const std::filesystem::path& temporary() const noexcept { return temporary_; }

    /// The file takes the permissions of the one that it replaces, or else those of `relative`, if any.
    ONNXIO_COLD Result<void> create(const std::filesystem::path& relative = {}) {
        std::error_code error;
        std::filesystem::file_status old = std::filesystem::status(target_, error);
        replaces_file_ = std::filesystem::exists(old);
        if (std::filesystem::is_directory(old) || std::filesystem::is_other(old)) {
            return Error(ErrorKind::io, "a folder or device has this name",
                         {.file = native::to_utf8(target_)});
        }
        if (!replaces_file_ && !relative.empty()) {
            old = std::filesystem::status(relative, error);
        }
        do {
            choose_name();
            file_ = File(native::create(temporary_, old.permissions()));
        } while (!file_.is_open() && native::last_error() == std::errc::file_exists);
        Result<void> created = outcome(file_.is_open(), "cannot create the file");
        claim();  // even after an error, which a network file system may report for a file that it made
        return created;
    }

    /// Makes this a second name of a finished file, where the file system can.
    ONNXIO_COLD bool link_to(const StagedFile& other) {
        std::error_code error;
        choose_name();
        std::filesystem::create_hard_link(other.temporary_, temporary_, error);
        if (!error || state().is_same_file(other.state())) {
            claim();
        }
        return is_ours_;
    }

    Result<void> write(std::string_view bytes, Meter& meter, bool sync) {
        return write_all(file_, bytes, target_, meter, sync ? &unstarted_ : nullptr);
    }

    /// Says that the file will have at least this size.
    void expect(std::uint64_t size) const noexcept {
        if (size >= transfer_size) {
            native::preallocate(file_.handle(), size);
        }
    }

    /// For a data file, whose readers must be able to tell it from the next one. Write nothing after it.
    void stamp() const noexcept { native::stamp(file_.handle()); }

    Result<void> finish(bool sync) {
        return outcome((!sync || native::sync(file_.handle())) && file_.close(), "cannot write the file");
    }

    /// A rename may work and report failure, as on NFS, or fail when the old file is gone, as on Windows.
    /// So after an error the files tell what happened. Unless nothing did, the temporary file is kept.
    ONNXIO_COLD Result<void> install() {
        const FileState ours = state();
        is_ours_ = false;
        if (native::replace(temporary_, target_)) {
            return {};
        }
        const std::error_code cause = native::last_error();
        const FileState there = native::state_of(target_.c_str());
        const bool is_unmoved = state().is_regular;
        if (!is_unmoved && there.is_same_file(ours)) {
            return {};
        }
        is_ours_ = is_unmoved && (there.is_regular || !replaces_file_);
        const std::string name = quote(native::to_utf8(temporary_.filename()));
        return file_error(
            concat("cannot replace the file",
                   is_unmoved && !is_ours_ ? concat(", whose new contents are kept as ", name) : ""),
            target_, cause);
    }

    /// False once the file has been installed or kept, or may have been.
    bool is_disposable() const noexcept { return is_ours_; }

    /// Leaves the file under its temporary name, because a model refers to that.
    void keep() noexcept { is_ours_ = false; }

    void remove() const noexcept {
        std::error_code ignored;
        std::filesystem::remove(temporary_, ignored);
    }

private:
    FileState state() const { return native::state_of(temporary_.c_str()); }

    void claim() {
        is_ours_ = true;
        if (file_watcher != nullptr) {
            file_watcher->has_created_temporary(temporary_);
        }
    }

    ONNXIO_NOINLINE Result<void> outcome(bool succeeded, const char* what) const {
        return succeeded ? Result<void>() : file_error(what, target_);
    }

    /// The name need only be unlikely: creating the file claims it.
    ONNXIO_COLD void choose_name() {
        constexpr std::size_t longest_stem = 200;
        const auto now =
            static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
        seed_ = (seed_ + now + reinterpret_cast<std::uintptr_t>(this)) * 0x9E3779B97F4A7C15;
        char digits[temporary_digits];
        for (std::size_t i = 0; i < sizeof digits; ++i) {
            digits[i] = hex_digit(static_cast<std::uint32_t>(seed_ >> (60 - 4 * i)));
        }
        const std::string name = native::to_utf8(target_.filename());
        const std::string_view stem = name.size() > longest_stem ? std::string_view("onnxio") : name;
        temporary_ = target_.parent_path() /
                     native::from_utf8(concat(stem, '.', std::string_view(digits, sizeof digits), ".tmp"));
    }

    std::filesystem::path target_;
    std::filesystem::path temporary_;
    File file_;
    std::size_t unstarted_ = 0;  ///< Bytes since the last `start_sync`.
    std::uint64_t seed_ = 0;
    bool is_ours_ = false;
    bool replaces_file_ = false;
};

}  // namespace onnxio::detail
