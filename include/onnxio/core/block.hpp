#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

// The memory behind `String` and `Box`. A block is one reference-counted allocation that holds one
// piece, or many when a parser fills it. Each piece finds its block through the header before it, so
// its owner is one pointer wide and may outlive everything else in the block.
namespace onnxio::detail {

inline constexpr std::size_t piece_alignment = 8;

struct alignas(piece_alignment) Block {
    std::atomic<std::size_t> references{1};
};

struct PieceHeader {
    std::uint32_t offset;  ///< From the block to the piece.
    std::uint32_t length;  ///< Of a string, without its terminator.
};

/// Selects the constructors that take over a piece.
struct AdoptPiece {};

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

/// A piece of `size` bytes in a block of its own.
inline void* allocate_piece(std::size_t size, std::uint32_t length = 0) {
    constexpr std::size_t offset = sizeof(Block) + sizeof(PieceHeader);
    return place_piece(*::new (::operator new(offset + size)) Block, offset, length);
}

inline void retain(Block& block) noexcept {
    block.references.fetch_add(1, std::memory_order_relaxed);
}

// Kept out of line: every struct's destructor calls it many times over.
[[gnu::noinline]] inline void release_piece(const void* piece) noexcept {
    Block& block = block_of(piece);
    if (block.references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        ::operator delete(&block);
    }
}

}  // namespace onnxio::detail
