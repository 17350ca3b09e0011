#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/protobuf/varint_words.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/block.hpp"
#include "onnxio/core/detail/short_text.hpp"
#include "onnxio/core/detail/system/memory.hpp"

// Protobuf bytes, written from the last to the first. A length stands before what it measures, so in this
// order it is known when it is needed, and one pass over a message is enough.
namespace onnxio::detail::wire {

/// Writes numbers, each under `tag`, so that they end at `at`, and returns their start.
/// It needs `longest_number` bytes for each. The `ahead` numbers that follow are fetched meanwhile, which
/// the CPU would not do by itself for a loop that runs the other way.
template <WireType Type, class Number>
char* prepend_numbers(char* at, std::uint32_t tag, const void* first, std::size_t count,
                      std::size_t ahead) noexcept {
    const auto* values = static_cast<const Number*>(first);
    while (count-- != 0) {
        prefetch(values + count + ahead);
        if constexpr (Type == WireType::varint) {
            at = prepend_varint_padded(at, to_varint(values[count]));
        } else {
            at -= sizeof(Number);
            store_little(at, values[count]);
        }
        at = tag == no_tag ? at : prepend_varint(at, tag);
    }
    return at;
}

template <WireType Type, class Number>
std::uint64_t size_of_numbers(std::uint32_t tag, const Number* values, std::size_t count) noexcept {
    std::uint64_t size = tag == no_tag ? 0 : std::uint64_t{count} * varint_size(tag);
    if constexpr (Type == WireType::varint) {
        for (std::size_t i = 0; i < count; ++i) {
            size += quick_varint_size(to_varint(values[i]));
        }
    } else {
        size += std::uint64_t{count} * sizeof(Number);
    }
    return size;
}

/// What a draft keeps in memory.
enum class Keep {
    only_size,     ///< It drops the bytes, and so holds one chunk however much is added.
    short_values,  ///< Long lists of numbers are encoded only while it is drained.
    all_numbers,   ///< They are encoded at once, by the thread that adds them.
};

/// Each function that adds something puts it before all that is there.
///
/// Long values are only referred to, so they must outlive the draft, and its memory does not grow with a
/// model's weights.
class Draft {
public:
    explicit Draft(Keep keep = Keep::short_values) noexcept : keep_(keep) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ONNXIO_NOINLINE ~Draft() = default;

    std::uint64_t size() const noexcept { return size_when_full_ - room_; }

    ONNXIO_ALWAYS_INLINE void varint(std::uint32_t tag, std::uint64_t value) {
        if ((tag | value) >= 0x80 || room_ < 2) [[unlikely]] {
            return long_varint(tag, value);
        }
        store_little(claim(2), static_cast<std::uint16_t>(tag | value << 8U));
    }

    /// Makes one field of all that was added since `size()` was `mark`.
    ONNXIO_ALWAYS_INLINE void enclose(std::uint32_t tag, std::uint64_t mark) { varint(tag, size() - mark); }

    ONNXIO_ALWAYS_INLINE void bytes(std::uint32_t tag, std::string_view value) {
        if ((tag | value.size()) >= 0x80 || room_ < 2 + value.size()) [[unlikely]] {
            return long_bytes(tag, value);
        }
        char* const start = claim(2 + value.size());
        store_little(start, static_cast<std::uint16_t>(tag | value.size() << 8U));
        copy_short(start + 2, value);
    }

    /// Bytes with no tag or length before them.
    ONNXIO_NOINLINE void contents(std::string_view value) {
        if (value.size() > longest_copy) {
            return add({value.data(), value.size()}, value.size());
        }
        make_room(value.size());
        copy_short(claim(value.size()), value);
    }

    /// With `no_tag`, they are the contents of a packed list.
    template <WireType Type, class Number>
    void numbers(std::uint32_t tag, const Number* values, std::size_t count) {
        if constexpr (Type == WireType::varint) {
            if (tag != no_tag && count <= few_numbers) {
                while (count-- != 0) {
                    varint(tag, to_varint(values[count]));
                }
                return;
            }
        } else if (is_little_endian && tag == no_tag) {
            return contents({reinterpret_cast<const char*>(values), count * sizeof(Number)});
        }
        Piece list{values, count, prepend_numbers<Type, Number>, sizeof(Number), tag};
        if (count > batch_size && keep_ != Keep::all_numbers) {
            add(std::move(list), size_of_numbers<Type>(tag, values, count));
        } else {
            encode(list);
        }
    }

    /// Adds the whole of another draft, which must not be used again.
    ONNXIO_COLD void take_over(Draft& other) {
        close_piece();
        other.close_piece();
        for (Piece& piece : other.pieces_) {
            push(std::move(piece));
        }
        size_when_full_ += other.size();
    }

    /// Calls `take` with the bytes, from the first to the last, and frees the memory as it goes.
    /// The draft must not be used again.
    template <class Take>
    void drain(const Take& take) {
        std::array<char, batch_size * longest_number> buffer;
        char* const end = buffer.data() + buffer.size();
        for (close_piece(); !pieces_.empty(); pieces_.pop_back()) {
            const Piece& piece = pieces_.back();
            if (piece.prepend == nullptr) {
                take(std::string_view(static_cast<const char*>(piece.first), piece.count));
                continue;
            }
            for (std::size_t done = 0; done < piece.count; done += batch_size) {
                const char* start = piece.prepend_part(end, done, (std::min)(piece.count - done, batch_size));
                take(std::string_view(start, distance(start, end)));
            }
        }
    }

private:
    static constexpr std::size_t longest_copy = 512;
    static constexpr std::size_t batch_size = 1024;  ///< The numbers that are encoded in one step.
    static constexpr std::size_t chunk_size = std::size_t{32} << 10U;
    static_assert(batch_size * longest_number <= chunk_size, "any one step must fit in a new chunk");

    struct Release {
        void operator()(char* chunk) const noexcept { release_piece(chunk); }
    };

    /// A stretch of the output: `count` bytes, or as many numbers if it has a function to encode them.
    struct Piece {
        const void* first = "";
        std::size_t count = 0;
        char* (*prepend)(char* at, std::uint32_t tag, const void* first, std::size_t count,
                         std::size_t ahead) = nullptr;
        std::uint32_t width = 1;
        std::uint32_t tag = no_tag;
        std::unique_ptr<char, Release> chunk{};  ///< Holds the bytes of the pieces that are added next.

        char* prepend_part(char* at, std::size_t from, std::size_t length) const noexcept {
            const std::size_t ahead = (std::min)(length, count - from - length);
            return prepend(at, tag, static_cast<const std::byte*>(first) + from * width, length, ahead);
        }
    };

    char* claim(std::size_t bytes) noexcept {
        room_ -= bytes;
        return chunk_ + room_;
    }

    void make_room(std::size_t bytes) {
        if (room_ < bytes) [[unlikely]] {
            start_chunk();
        }
    }

    /// After a mebibyte, page faults would cost more than the writing, so chunks become huge pages.
    ONNXIO_NOINLINE void start_chunk() {
        if (keep_ == Keep::only_size) {
            close_piece();
            pieces_.clear();
            chunks_ = 0;
        }
        const bool is_huge = ++chunks_ > huge_page / 2 / chunk_size;
        auto* chunk = static_cast<char*>(is_huge ? allocate_huge_piece() : allocate_piece(chunk_size));
        add({.chunk = std::unique_ptr<char, Release>(chunk)}, 0);
        chunk_ = chunk;
        piece_end_ = is_huge ? huge_page - first_piece : chunk_size;
        size_when_full_ = size() + piece_end_;
        room_ = piece_end_;
    }

    ONNXIO_NOINLINE void long_varint(std::uint32_t tag, std::uint64_t value) {
        make_room(longest_number);
        room_ = distance(chunk_, prepend_varint(prepend_varint(chunk_ + room_, value), tag));
    }

    ONNXIO_NOINLINE void long_bytes(std::uint32_t tag, std::string_view value) {
        contents(value);
        long_varint(tag, value.size());
    }

    ONNXIO_NOINLINE void encode(const Piece& list) {
        for (std::size_t left = list.count; left != 0;) {
            const std::size_t batch = (std::min)(left, batch_size);
            left -= batch;
            make_room(batch * longest_number);
            room_ = distance(chunk_, list.prepend_part(chunk_ + room_, left, batch));
        }
    }

    ONNXIO_NOINLINE void add(Piece&& piece, std::uint64_t bytes) {
        close_piece();
        push(std::move(piece));
        size_when_full_ += bytes;
    }

    /// Makes a piece of what has been written into the chunk since the last one.
    void close_piece() {
        if (room_ != piece_end_) {
            push({chunk_ + room_, piece_end_ - room_});
            piece_end_ = room_;
        }
    }

    ONNXIO_NOINLINE void push(Piece&& piece) { pieces_.push_back(std::move(piece)); }

    // The first `room_` bytes of the chunk are free, and those from there to `piece_end_` are no piece yet.
    char* chunk_ = nullptr;
    std::size_t room_ = 0;
    std::size_t piece_end_ = 0;
    std::uint64_t size_when_full_ = 0;
    std::vector<Piece> pieces_;  ///< The output's last piece comes first.
    std::size_t chunks_ = 0;
    Keep keep_;
};

}  // namespace onnxio::detail::wire
