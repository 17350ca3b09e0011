#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace onnxio::detail {

/// The size from which `expect_writes` does anything.
inline constexpr std::size_t large_buffer = std::size_t{4} << 20U;

/// Says that a fresh buffer is about to be filled. Page faults cost more than decoding does, so on
/// Linux a large buffer asks for huge pages. It is only a hint.
inline void expect_writes([[maybe_unused]] void* buffer, [[maybe_unused]] std::size_t size) noexcept {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    if (size < large_buffer) {
        return;
    }
    const std::size_t before = (huge_page - reinterpret_cast<std::uintptr_t>(buffer) % huge_page) % huge_page;
    ::madvise(static_cast<char*>(buffer) + before, (size - before) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace onnxio::detail
