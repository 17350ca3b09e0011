#pragma once

#include <cstddef>
#include <cstdint>

namespace onnxio {

/// What a file may cost. The defaults are far above what real models need.
struct Limits {
    /// Levels of messages below the root, as in libprotobuf. Each nested `If` takes three.
    std::size_t max_depth = 100;
    /// An input may grow to `base_bytes + max_expansion * its size` in memory.
    std::uint64_t max_expansion = 64;
    std::uint64_t base_bytes = std::uint64_t{64} << 20U;
};

}  // namespace onnxio
