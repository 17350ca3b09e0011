#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/protobuf/pass.hpp"
#include "onnxio/codec/detail/protobuf/plan.hpp"
#include "onnxio/codec/detail/protobuf/varint_words.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/sink.hpp"
#include "onnxio/core/detail/system/memory.hpp"

// Any message to protobuf bytes: rising field numbers, then the unknown fields as they came.
namespace onnxio::detail {
namespace wire {

/// The second pass, which follows a `Plan`.
class Output : public PassSettings {
public:
    /// `target` is what the sink appends to, if threads may write there directly.
    Output(Sink& sink, const Plan& plan, std::string* target) noexcept
        : PassSettings(plan),
          sink_(sink),
          next_length_(plan.lengths().data()),
          next_part_(plan.parts().data()),
          target_(target) {}

    ONNXIO_NOINLINE void varint(std::uint32_t tag, std::uint64_t value) {
        sink_.commit(write_varint(write_varint(sink_.reserve(longest_tag + longest_varint), tag), value));
    }

    ONNXIO_NOINLINE void bytes(std::uint32_t tag, std::string_view value) {
        if (value.size() >= 0x80 || tag >= 0x80 || tag == no_tag) {
            if (tag != no_tag) {
                varint(tag, value.size());
            }
            sink_.write(value);
            return;
        }
        char* at = sink_.reserve(2 + value.size());
        at[0] = static_cast<char>(tag);
        at[1] = static_cast<char>(value.size());
        sink_.commit(at + 2 + value.size());
        value.copy(at + 2, value.size());
    }

    template <WireType Type, class Number>
    void numbers(std::uint32_t tag, const Number* value, std::size_t count) {
        if (Type != WireType::varint && is_little_endian && tag == no_tag) {
            return bytes(no_tag, {reinterpret_cast<const char*>(value), count * sizeof(Number)});
        }
        while (count != 0) {
            const std::size_t batch = (std::min<std::size_t>)(count, 256);
            char* at = sink_.reserve(batch * (longest_tag + longest_varint));
            for (const Number* end = value + batch; value != end; ++value) {
                at = tag == no_tag ? at : write_varint(at, tag);
                if constexpr (Type == WireType::varint) {
                    at = write_varint_padded(at, to_varint(*value));
                } else {
                    store_little(at, *value);
                    at += sizeof(Number);
                }
            }
            sink_.commit(at);
            count -= batch;
        }
    }

    ONNXIO_NOINLINE std::size_t enter(std::uint32_t tag) {
        const std::uint64_t length = *next_length_++;
        if (tag != no_tag) {
            varint(tag, length);
        }
        return 0;
    }

    void leave(std::uint32_t /*tag*/, std::size_t /*mark*/) noexcept {}

    ONNXIO_COLD ONNXIO_NOINLINE void divide(Show<Output> show, std::uint32_t tag, const LongList& list) {
        const std::size_t count = list.part_count();
        const PlannedPart* const parts = std::exchange(next_part_, next_part_ + count);
        const auto write_part = [&](Sink& sink, std::size_t index) {
            Output own(sink, parts[index], stand_ins);
            list.show_part(own, show, tag, index);
        };
        if (target_ == nullptr) {
            for (std::size_t index = 0; index < count; ++index) {
                write_part(sink_, index);
            }
            return;
        }
        sink_.flush();
        const std::size_t start = target_->size();
        target_->append(static_cast<std::size_t>(parts[count - 1].offset + parts[count - 1].size), '\0');
        char* const room = target_->data() + start;
        list.share_out(threads, [&](std::size_t index) {
            Sink sink([at = room + parts[index].offset](std::string_view piece) mutable {
                at += piece.copy(at, piece.size());
                return Result<void>();
            });
            write_part(sink, index);
            sink.flush();
        });
    }

private:
    Output(Sink& sink, const PlannedPart& part, const StandIns* replacements) noexcept
        : PassSettings{.stand_ins = replacements}, sink_(sink), next_length_(part.lengths.data()) {}

    Sink& sink_;
    const std::uint64_t* next_length_;
    const PlannedPart* next_part_ = nullptr;
    std::string* target_ = nullptr;
};

}  // namespace wire

template <Message T>
void write_protobuf(const T& message, Sink& sink, const CodecOptions& options = {}) {
    wire::Plan plan({options.threads, options.stand_ins});
    wire::show_root(plan, message);
    wire::Output output(sink, plan, nullptr);
    wire::show_root(output, message);
}

/// The same bytes in a string that is allocated once. If the options ask about `external_marker` fields and
/// there is one, it stops short of writing.
template <Message T>
std::string protobuf_string(const T& message, const CodecOptions& options = {}) {
    wire::Plan plan({options.threads, options.stand_ins});
    wire::show_root(plan, message);
    std::string bytes;
    if (options.may_be_external != nullptr && (*options.may_be_external = plan.may_be_external)) {
        return bytes;
    }
    bytes.reserve(static_cast<std::size_t>((std::min<std::uint64_t>)(plan.size(), max_of<std::size_t>)));
    expect_writes(bytes.data(), bytes.capacity());
    Sink sink([&bytes](std::string_view piece) {
        bytes += piece;
        return Result<void>();
    });
    wire::Output output(sink, plan, &bytes);
    wire::show_root(output, message);
    sink.flush();
    return bytes;
}

}  // namespace onnxio::detail
