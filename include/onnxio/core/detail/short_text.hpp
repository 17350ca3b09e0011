#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "onnxio/core/detail/attributes.hpp"

// Copying and comparing text of about a name's length, where calling the C library costs more than the work.
namespace onnxio::detail {

/// Calls `step` with a width such that the first and the last so many bytes cover `size` of them.
/// For all usual sizes the width is a constant.
template <class Step>
ONNXIO_ALWAYS_INLINE inline auto with_covering_width(std::size_t size, Step step) noexcept {
    if (size >= 16) {
        if (size <= 32) {
            return step(std::integral_constant<std::size_t, 16>());
        }
        return size <= 64 ? step(std::integral_constant<std::size_t, 32>()) : step(size);
    }
    if (size >= 4) {
        return size >= 8 ? step(std::integral_constant<std::size_t, 8>())
                         : step(std::integral_constant<std::size_t, 4>());
    }
    if (size >= 2) {
        return step(std::integral_constant<std::size_t, 2>());
    }
    return size == 1 ? step(std::integral_constant<std::size_t, 1>()) : decltype(step(size))();
}

// These two are not lambdas, which g++ stops inlining in a large file.
struct CopyEnds {
    char* target;
    std::string_view text;

    template <class Width>
    ONNXIO_ALWAYS_INLINE void operator()(Width width) const noexcept {
        std::memcpy(target, text.data(), width);
        if constexpr (!std::is_integral_v<Width>) {
            const std::size_t last = text.size() - width;
            std::memcpy(target + last, text.data() + last, width);
        }
    }
};

struct EndsDiffer {
    const char* other;
    std::string_view text;

    template <class Width>
    ONNXIO_ALWAYS_INLINE bool operator()(Width width) const noexcept {
        const std::size_t last = text.size() - width;
        return std::memcmp(other, text.data(), width) != 0 ||
               (!std::is_integral_v<Width> && std::memcmp(other + last, text.data() + last, width) != 0);
    }
};

ONNXIO_ALWAYS_INLINE inline void copy_short(char* target, std::string_view text) noexcept {
    with_covering_width(text.size(), CopyEnds{target, text});
}

/// Whether the text differs from as many bytes at `other`.
ONNXIO_ALWAYS_INLINE inline bool differs_short(const char* other, std::string_view text) noexcept {
    return with_covering_width(text.size(), EndsDiffer{other, text});
}

}  // namespace onnxio::detail
