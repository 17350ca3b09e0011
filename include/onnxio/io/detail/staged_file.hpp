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
        if (count > Sink::capacity) {  // so it comes from a tensor, which may be mapped
            native::expect_reads(bytes.data(), count);
        }
        if (!native::write(file.handle(), bytes.data(), count)) {
            return file_error("cannot write the file", path);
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
        if (std::filesystem::is_directory(old) || std::filesystem::is_other(old)) {
            return Error(ErrorKind::io, "a folder or device has this name",
                         {.file = native::to_utf8(target_)});
        }
        if (!std::filesystem::exists(old) && !relative.empty()) {
            old = std::filesystem::status(relative, error);
        }
        do {
            choose_name();
            file_ = File(native::create(temporary_, old.permissions()));
        } while (!file_.is_open() && native::last_error() == std::errc::file_exists);
        is_ours_ = file_.is_open();
        return outcome(is_ours_, "cannot create the file");
    }

    /// Makes this a second name of a finished file, where the file system can.
    ONNXIO_COLD bool link_to(const StagedFile& other) {
        std::error_code error;
        choose_name();
        std::filesystem::create_hard_link(other.temporary_, temporary_, error);
        is_ours_ = !error;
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

    Result<void> finish(bool sync) {
        return outcome((!sync || native::sync(file_.handle())) && file_.close(), "cannot write the file");
    }

    Result<void> install() {
        is_ours_ = !native::replace(temporary_, target_);
        return outcome(!is_ours_, "cannot replace the file");
    }

    /// Leaves the file under its temporary name, because a model refers to that.
    void keep() noexcept { is_ours_ = false; }

    void remove() const noexcept {
        std::error_code ignored;
        std::filesystem::remove(temporary_, ignored);
    }

private:
    ONNXIO_NOINLINE Result<void> outcome(bool succeeded, const char* what) const {
        return succeeded ? Result<void>() : file_error(what, target_);
    }

    /// The name need only be unlikely: creating the file claims it.
    ONNXIO_COLD void choose_name() {
        constexpr std::size_t longest_stem = 200;
        const auto now =
            static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
        seed_ = (seed_ + now + reinterpret_cast<std::uintptr_t>(this)) * 0x9E3779B97F4A7C15;
        char digits[10];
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
};

}  // namespace onnxio::detail
