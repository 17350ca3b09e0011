#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/system/memory.hpp"

// The memory behind `String` and `Box`. A block is one reference-counted allocation that holds one
// piece, or many when a parser fills it. Each piece finds its block through the header before it, so
// its owner is one pointer wide and may outlive everything else in the block.
namespace onnxio::detail {

inline constexpr std::size_t piece_alignment = 8;

struct alignas(piece_alignment) Block {
    /// Set in `references` where the block is one huge page.
    static constexpr std::size_t is_huge_page = ~(~std::size_t{0} >> 1U);

    std::atomic<std::size_t> references{1};
};

struct PieceHeader {
    std::uint32_t offset;  ///< From the block to the piece.
    std::uint32_t length;  ///< Of a string, without its terminator.
};

class Pool;

inline const PieceHeader& header_of(const void* piece) noexcept {
    return *std::launder(static_cast<const PieceHeader*>(piece) - 1);
}

inline Block& block_of(const void* piece) noexcept {
    auto* bytes = static_cast<std::byte*>(const_cast<void*>(piece));
    return *std::launder(reinterpret_cast<Block*>(bytes - header_of(piece).offset));
}

/// Starts a piece `offset` bytes into the block, which must already count it.
inline void* place_piece(Block& block, std::size_t offset, std::uint32_t length) noexcept {
    std::byte* piece = reinterpret_cast<std::byte*>(&block) + offset;
    ::new (piece - sizeof(PieceHeader)) PieceHeader{static_cast<std::uint32_t>(offset), length};
    return piece;
}

inline constexpr std::size_t first_piece = sizeof(Block) + sizeof(PieceHeader);

/// A piece of `size` bytes in a block of its own.
inline void* allocate_piece(std::size_t size, std::uint32_t length = 0) {
    return place_piece(*::new (::operator new(first_piece + size)) Block, first_piece, length);
}

/// A piece that takes all of a huge page.
inline void* allocate_huge_piece() {
    void* page = ::operator new(huge_page, std::align_val_t{huge_page});
    expect_writes(page, huge_page);
    return place_piece(*::new (page) Block{1 | Block::is_huge_page}, first_piece, 0);
}

inline void retain(Block& block) noexcept {
    block.references.fetch_add(1, std::memory_order_relaxed);
}

// Kept out of line: every struct's destructor calls it many times over.
ONNXIO_NOINLINE inline void release_piece(const void* piece) noexcept {
    Block& block = block_of(piece);
    const std::size_t before = block.references.fetch_sub(1, std::memory_order_acq_rel);
    if (before == 1) {
        ::operator delete(&block);
    } else if (before == (1 | Block::is_huge_page)) {
        ::operator delete(&block, std::align_val_t{huge_page});
    } else if (before % 512 == 0 && before > Block::is_huge_page) {
        merge_freed();  // a small model stays in the cache anyway
    }
}

}  // namespace onnxio::detail
