#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace onnxio::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// Says that a fresh buffer is about to be filled. Page faults cost more than decoding does, so on
/// Linux the huge pages that fit inside it are asked for. It is only a hint.
inline void expect_writes([[maybe_unused]] void* buffer, [[maybe_unused]] std::size_t size) noexcept {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
    const std::size_t before = (huge_page - reinterpret_cast<std::uintptr_t>(buffer) % huge_page) % huge_page;
    if (size >= before + huge_page) {
        ::madvise(static_cast<char*>(buffer) + before, (size - before) / huge_page * huge_page,
                  MADV_HUGEPAGE);
    }
#endif
}

/// Says that many small allocations have just been freed. glibc merges those only at its next large one,
/// which after a whole model means fetching each from memory again; now they are still in the cache.
inline void merge_freed() noexcept {
#ifdef __GLIBC__
    void* volatile large = std::malloc(2048);
    std::free(large);
#endif
}

inline void prefetch([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
    __builtin_prefetch(address);
    __asm__ __volatile__("");  // Or g++ finds that the caller has no effect, and drops the call.
#endif
}

}  // namespace onnxio::detail
