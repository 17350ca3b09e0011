#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "onnxio/codec/detail/protobuf/writer.hpp"
#include "onnxio/compat/detail/access.hpp"
#include "onnxio/compat/detail/reader.hpp"

// Writes the classes into a draft of the binary writer, and so from their last field to their first.
namespace onnxio::compat::detail {

inline void write_numbers(wire::Draft& draft, std::uint32_t tag, Kind kind, const void* first,
                          std::size_t count) {
    using wire::WireType;
    if (kind == Kind::int64) {
        draft.numbers<WireType::varint>(tag, static_cast<const std::int64_t*>(first), count);
    } else if (kind == Kind::float32) {
        draft.numbers<WireType::fixed32>(tag, static_cast<const float*>(first), count);
    } else if (kind == Kind::float64) {
        draft.numbers<WireType::fixed64>(tag, static_cast<const double*>(first), count);
    } else if (count == 1 && tag != wire::no_tag) {
        // Read as bytes, because the one value of an enum field is no `int32_t`.
        draft.varint(tag, wire::to_varint(onnxio::detail::load_native<std::int32_t>(first)));
    } else {
        draft.numbers<WireType::varint>(tag, static_cast<const std::int32_t*>(first), count);
    }
}

/// The parser mostly allocates all that an element of a list holds before the next element. So this fetches
/// the memory between two elements that are still to come, which the CPU would not do going backwards.
inline void fetch_earlier(const Message& message, const Field& field, int index) noexcept {
    constexpr int ahead = 4;
    constexpr std::uintptr_t most_bytes = 4096;
    constexpr std::uintptr_t line = 64;
    if (index < ahead) {
        return;
    }
    const auto start = reinterpret_cast<std::uintptr_t>(value_at(message, field, index - ahead));
    const auto end = reinterpret_cast<std::uintptr_t>(value_at(message, field, index - ahead + 1));
    const std::uintptr_t size = end - start <= most_bytes ? end - start : line;
    for (std::uintptr_t offset = 0; offset < size; offset += line) {
        onnxio::detail::prefetch(reinterpret_cast<const void*>(start + offset));
    }
}

inline void write_fields(wire::Draft& draft, const Message& message) {
    if (Access::has_unknown_fields(message)) {
        draft.contents(message.unknown_fields());
    }
    for (FieldRange fields = Access::fields_set_in(message); fields != fields.end();) {
        const Field& field = fields.take_last();
        const int count = count_of(message, field);
        if (count == 0) {
            continue;
        }
        const std::uint32_t delimited = wire::make_tag(field.number, wire::WireType::delimited);
        if (field.kind == Kind::string) {
            for (int index = count - 1; index >= 0; --index) {
                draft.bytes(delimited, *static_cast<const std::string*>(value_at(message, field, index)));
            }
        } else if (field.kind == Kind::message) {
            for (int index = count - 1; index >= 0; --index) {
                fetch_earlier(message, field, index);
                const std::uint64_t mark = draft.size();
                write_fields(draft, *static_cast<const Message*>(value_at(message, field, index)));
                draft.enclose(delimited, mark);
            }
        } else if (field.label == Label::packed) {
            const std::uint64_t mark = draft.size();
            write_numbers(draft, wire::no_tag, field.kind, value_at(message, field, 0),
                          static_cast<std::size_t>(count));
            draft.enclose(delimited, mark);
        } else {
            write_numbers(draft, wire::make_tag(field.number, wire_type_of(field.kind)), field.kind,
                          value_at(message, field, 0), static_cast<std::size_t>(count));
        }
    }
}

inline std::size_t encoded_size(const Message& message) {
    wire::Draft draft(wire::Keep::only_size);
    write_fields(draft, message);
    return static_cast<std::size_t>(draft.size());
}

/// Drafts a message, and then writes it once on request.
class Writer {
public:
    explicit Writer(const Message& message) { write_fields(draft_, message); }

    std::size_t size() const noexcept { return static_cast<std::size_t>(draft_.size()); }

    /// Whether it is small enough for protobuf to read. If not, nothing is written.
    bool fits() const noexcept { return draft_.size() <= INT_MAX; }

    bool append_to(std::string& bytes) {
        if (fits()) {
            wire::append_draft(bytes, draft_);
        }
        return fits();
    }

    /// Returns the end of the bytes.
    char* copy_to(char* at) {
        if (fits()) {
            draft_.drain([&at](std::string_view piece) { at += piece.copy(at, piece.size()); });
        }
        return at;
    }

    bool write_to(onnxio::detail::Sink::Drain drain) {
        if (!fits()) {
            return false;
        }
        onnxio::detail::Sink sink(std::move(drain));
        draft_.drain([&sink](std::string_view piece) { sink.write(piece); });
        return sink.finish().has_value();
    }

private:
    wire::Draft draft_;
};

}  // namespace onnxio::compat::detail
