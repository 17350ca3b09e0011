#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "onnxio/core/result.hpp"

namespace onnxio::detail {

struct Mapping {
    std::shared_ptr<const void> owner;
    std::string_view contents;
};

class File {
public:
    static Result<File> open(const std::filesystem::path& path) {
        File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
        if (file.descriptor_ < 0) {
            return file.failure("cannot open the file");
        }
        return file;
    }

    File(File&& other) noexcept
        : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
    ~File() {
        if (descriptor_ >= 0) {
            ::close(descriptor_);
        }
    }

    Result<Mapping> map() const {
        struct stat status{};
        if (::fstat(descriptor_, &status) != 0) {
            return failure("cannot examine the file");
        }
        const auto size = static_cast<std::size_t>(status.st_size);
        if (size == 0) {
            return Mapping{};
        }
        void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
        if (start == MAP_FAILED) {
            return failure("cannot map the file");
        }
        return Mapping{{start, [size](void* mapped) { ::munmap(mapped, size); }},
                       {static_cast<const char*>(start), size}};
    }

private:
    File(int descriptor, std::filesystem::path path) : descriptor_(descriptor), path_(std::move(path)) {}

    Error failure(std::string_view what) const {
        return IoError(concat(what, ": ", std::generic_category().message(errno)), {.file = path_.string()});
    }

    int descriptor_;
    std::filesystem::path path_;
};

}  // namespace onnxio::detail
