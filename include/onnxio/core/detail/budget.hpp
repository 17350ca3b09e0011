#pragma once

#include <cstdint>
#include <string>

#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/text.hpp"
#include "onnxio/core/limits.hpp"

namespace onnxio::detail {

/// The memory that an input may still claim. Readers charge it for each message before they make it.
class Budget {
public:
    explicit Budget(std::uint64_t bytes) noexcept : total_(bytes), left_(bytes) {}
    Budget(const Limits& limits, std::uint64_t input_size) noexcept
        : Budget(saturating_add(limits.base_bytes, saturating_multiply(limits.max_expansion, input_size))) {}

    [[nodiscard]] bool take(std::uint64_t bytes) noexcept {
        if (bytes > left_) {
            return false;
        }
        left_ -= bytes;
        return true;
    }

    std::uint64_t left() const noexcept { return left_; }

    /// The cause to report when `take` refuses.
    std::string exceeded() const {
        return concat("the input would take more than ", total_,
                      " bytes of memory; if it is genuine, raise limits.max_expansion (--max-expansion in "
                      "the command)");
    }

private:
    std::uint64_t total_;
    std::uint64_t left_;
};

/// The cause to report for a message below `max_depth`.
inline std::string too_deep(const Limits& limits) {
    return concat("messages are nested more than ", limits.max_depth,
                  " levels deep; if that is genuine, raise limits.max_depth (--max-depth in the command)");
}

}  // namespace onnxio::detail
