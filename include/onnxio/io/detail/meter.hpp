#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "onnxio/core/log.hpp"

namespace onnxio::detail {

/// The most that one read or write moves, so that progress shows between them.
inline constexpr std::size_t transfer_size = std::size_t{1} << 20U;

/// Adds up bytes for a progress callback, which may be null or empty.
struct Meter {
    const Progress* progress = nullptr;
    std::uint64_t total = 0;  ///< Zero where it is not known.
    std::uint64_t done = 0;

    void advance(std::uint64_t bytes) {
        const std::uint64_t before = done;
        done = total == 0 ? done + bytes : (std::min)(done + bytes, total);
        if (done != before && progress != nullptr && *progress) {
            (*progress)(done, total);
        }
    }
};

}  // namespace onnxio::detail
