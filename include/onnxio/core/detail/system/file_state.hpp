#pragma once

#include <cstdint>

namespace onnxio::detail {

/// Which regular file something is, and which version of it. All is zero for anything else.
struct FileState {
    bool is_regular = false;
    std::uint64_t device = 0;
    std::uint64_t number = 0;  ///< A new file may get that of one that is deleted and open nowhere.
    std::uint64_t size = 0;
    std::uint64_t modified = 0;

    bool is_same_file(const FileState& other) const noexcept {
        return is_regular && other.is_regular && device == other.device && number == other.number;
    }

    bool operator==(const FileState&) const = default;
};

/// How an attempt at a lock ended.
enum class Locking { taken, busy, unsupported };

}  // namespace onnxio::detail
