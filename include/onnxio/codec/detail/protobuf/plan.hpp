#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/protobuf/lists.hpp"
#include "onnxio/codec/detail/protobuf/pass.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"

// The first of the writer's two passes. A length stands before what it measures, so a stream needs every
// length before it starts.
namespace onnxio::detail {
namespace wire {

/// The length of each message, map entry and packed list, in the order they are written.
using Lengths = std::vector<std::uint64_t>;

/// What one thread has measured of a `LongList`.
struct PlannedPart {
    Lengths lengths;
    std::uint64_t offset = 0;  ///< From the start of the list.
    std::uint64_t size = 0;
    bool may_be_external = false;
};

class Plan : public PassSettings {
public:
    explicit Plan(const PassSettings& settings) noexcept : PassSettings(settings) {}
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ONNXIO_NOINLINE ~Plan() = default;

    std::uint64_t size() const noexcept { return size_; }
    const Lengths& lengths() const noexcept { return lengths_; }
    const std::vector<PlannedPart>& parts() const noexcept { return parts_; }

    void varint(std::uint32_t tag, std::uint64_t value) noexcept {
        size_ += varint_size(tag) + varint_size(value);
    }

    void bytes(std::uint32_t tag, std::string_view value) noexcept {
        size_ += value.size();
        if (tag != no_tag) {
            varint(tag, value.size());
        }
    }

    template <WireType Type, class Number>
    void numbers(std::uint32_t tag, const Number* values, std::size_t count) noexcept {
        std::uint64_t size = tag == no_tag ? 0 : std::uint64_t{count} * varint_size(tag);
        if constexpr (Type == WireType::varint) {
            for (std::size_t i = 0; i < count; ++i) {
                size += varint_size(to_varint(values[i]));
            }
        } else {
            size += std::uint64_t{count} * sizeof(Number);
        }
        size_ += size;
    }

    /// Keeps a place for a length that is not known yet.
    ONNXIO_NOINLINE std::size_t enter(std::uint32_t /*tag*/) {
        if (entered_ == lengths_.size()) [[unlikely]] {
            extend_list<std::uint64_t, true>(&lengths_, std::clamp<std::size_t>(entered_, 64, 4096), 1);
        }
        lengths_[entered_] = size_;
        return entered_++;
    }

    ONNXIO_NOINLINE void leave(std::uint32_t tag, std::size_t mark) noexcept {
        lengths_[mark] = size_ - lengths_[mark];
        if (tag != no_tag) {
            varint(tag, lengths_[mark]);
        }
    }

    ONNXIO_COLD ONNXIO_NOINLINE void divide(Show<Plan> show, std::uint32_t tag, const LongList& list) {
        const std::size_t first = parts_.size();
        parts_.resize(first + list.part_count());
        list.share_out(threads, [&](std::size_t index) {
            Plan own({.stand_ins = stand_ins});
            list.show_part(own, show, tag, index);
            parts_[first + index] = {std::move(own.lengths_), 0, own.size_, own.may_be_external};
        });
        const std::uint64_t start = size_;
        for (std::size_t index = first; index < parts_.size(); ++index) {
            parts_[index].offset = size_ - start;
            size_ += parts_[index].size;
            may_be_external = may_be_external || parts_[index].may_be_external;
        }
    }

private:
    std::uint64_t size_ = 0;
    Lengths lengths_;
    std::size_t entered_ = 0;
    std::vector<PlannedPart> parts_;
};

}  // namespace wire

template <Message T>
std::uint64_t protobuf_size(const T& message, const CodecOptions& options = {}) {
    wire::Plan plan({options.threads, options.stand_ins});
    wire::show_root(plan, message);
    return plan.size();
}

}  // namespace onnxio::detail
