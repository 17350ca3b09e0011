#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>
#include <utility>

#include "onnxio/core/box.hpp"
#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/block.hpp"
#include "onnxio/core/detail/fields.hpp"
#include "onnxio/core/detail/short_text.hpp"
#include "onnxio/core/detail/system/memory.hpp"
#include "onnxio/core/string.hpp"

namespace onnxio::detail {

/// Carves a parser's strings and boxes out of shared blocks, and shares the strings that repeat in a large
/// input. It counts references without locking, so what it makes stays on its thread until it is destroyed.
class Pool {
public:
    explicit Pool(std::size_t input_size) noexcept
        : next_size_(std::clamp(input_size, smallest_block / 4, largest_first_block / 4) * 4),
          shares_strings_(input_size >= smallest_shared_input) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool() {
        while (link_ != nullptr) {
            release_piece(std::exchange(link_, link_->previous));
        }
    }

    ONNXIO_ALWAYS_INLINE String string(std::string_view text) {
        if (text.size() > longest_piece) [[unlikely]] {
            return {text};
        }
        String made;
        made.data_ = shares_strings_ ? share_string(text) : carve_string(text);
        return made;
    }

    /// A copy. The short ones of a block share one owner, and so need no allocation of their own.
    ONNXIO_NOINLINE Bytes bytes(std::string_view data) {
        if (data.empty() || data.size() > longest_piece) {
            return Bytes::copy(data);
        }
        auto* piece = static_cast<char*>(carve(data.size(), 0));
        copy_short(piece, data);
        if (block_owner_ == nullptr) {
            count(*block_);
            block_owner_.reset(piece, release_piece);
        }
        return Bytes::borrow(std::string_view(piece, data.size()), block_owner_);
    }

    /// `Kind::add_to`, with a new box taken from the pool.
    template <class Kind>
    typename Kind::Value& add_to(typename Kind::Member& held) {
        if constexpr (Kind::holder == Holder::box) {
            return fill(held);
        } else {
            return Kind::add_to(held);
        }
    }

private:
    static constexpr std::size_t longest_piece = 768;
    static constexpr std::size_t smallest_block = 1000;  ///< With its header, within malloc's quickest sizes.
    // A new block starts with its link. A piece has its header, its terminator and padding.
    static_assert(piece_alignment + sizeof(PieceHeader) + longest_piece + piece_alignment <= smallest_block,
                  "the longest piece must fit in any new block");
    static constexpr std::size_t largest_first_block = std::size_t{64} << 10U;
    static constexpr unsigned slot_bits = 8;
    /// In a smaller input, looking for a string costs more time than the memory that it saves is worth.
    static constexpr std::size_t smallest_shared_input = std::size_t{1} << 20U;

    /// A block's first piece. The pool holds it, so that `recent_` never dangles.
    struct Link {
        Link* previous;
    };

    template <class T>
    T& fill(Box<T>& box) {
        static_assert(sizeof(T) <= longest_piece);
        if (!box.has_value()) {
            box.message_ = ::new (carve_box(sizeof(T))) T;
        }
        return *box.message_;
    }

    ONNXIO_ALWAYS_INLINE static std::uint64_t hash_of(std::string_view text) noexcept {
        constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
        std::uint64_t hash = text.size();
        if (text.size() >= 16) {
            hash += load_little<std::uint64_t>(&text[text.size() - 16]) * odd;
        }
        if (text.size() >= 8) {
            hash = std::rotl(hash, 29) ^ load_little<std::uint64_t>(&text[text.size() - 8]);
        } else if (text.size() >= 4) {
            hash ^= std::uint64_t{load_little<std::uint32_t>(&text[text.size() - 4])} << 32U ^
                    load_little<std::uint32_t>(text.data());
        } else {
            for (const char letter : text) {
                hash = hash << 8U | static_cast<unsigned char>(letter);
            }
        }
        return hash * odd;
    }

    ONNXIO_ALWAYS_INLINE static void count(Block& block) noexcept {
        block.references.store(block.references.load(std::memory_order_relaxed) + 1,
                               std::memory_order_relaxed);
    }

    /// The piece is not counted yet.
    ONNXIO_ALWAYS_INLINE void* carve(std::size_t size, std::uint32_t length) {
        const std::size_t needed =
            sizeof(PieceHeader) + ((size + piece_alignment - 1) & ~(piece_alignment - 1));
        if (needed > size_ - used_) [[unlikely]] {
            start_block();
        }
        return place_piece(*block_, std::exchange(used_, used_ + needed) + sizeof(PieceHeader), length);
    }

    ONNXIO_ALWAYS_INLINE const char* carve_string(std::string_view text) {
        auto* piece = static_cast<char*>(carve(text.size() + 1, static_cast<std::uint32_t>(text.size())));
        count(*block_);
        piece[text.size()] = '\0';
        copy_short(piece, text);
        return piece;
    }

    /// A recent string with the same text, or else a new one.
    ONNXIO_ALWAYS_INLINE const char* share_string(std::string_view text) {
        const std::uint64_t hash = hash_of(text);
        const auto slot = static_cast<std::size_t>(hash >> (64 - slot_bits));
        const auto mark = static_cast<std::uint16_t>(hash >> 40U | 1U);
        const char*& recent = recent_[slot];
        if (std::exchange(marks_[slot], mark) == mark && header_of(recent).length == text.size() &&
            !differs_short(recent, text)) {
            count(block_of(recent));
        } else {
            recent = carve_string(text);
        }
        return recent;
    }

    ONNXIO_NOINLINE void* carve_box(std::size_t size) {
        void* const piece = carve(size, 0);
        count(*block_);
        return piece;
    }

    ONNXIO_NOINLINE void start_block() {
        const bool is_huge = next_size_ >= huge_page / 2;
        link_ = ::new (is_huge ? allocate_huge_piece() : allocate_piece(next_size_)) Link{link_};
        block_ = &block_of(link_);
        block_owner_.reset();
        used_ = first_piece + piece_alignment;
        size_ = is_huge ? huge_page : first_piece + next_size_;
        next_size_ *= is_huge ? 1 : 4;
    }

    Block* block_ = nullptr;
    std::size_t used_ = 0;
    std::size_t size_ = 0;
    std::size_t next_size_;
    bool shares_strings_;
    Link* link_ = nullptr;
    std::shared_ptr<const void> block_owner_;  ///< Holds `block_` for the `Bytes` in it, once there are any.
    /// More bits of each recent string's hash, which spare most looks at the string. Zero for an empty slot.
    std::array<std::uint16_t, std::size_t{1} << slot_bits> marks_{};
    std::array<const char*, std::size_t{1} << slot_bits> recent_;  ///< Set only where there is a mark.
};

}  // namespace onnxio::detail
