#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/options.hpp"
#include "onnxio/codec/protobuf/size.hpp"
#include "onnxio/codec/protobuf/varint_words.hpp"
#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/fields.hpp"
#include "onnxio/core/sink.hpp"
#include "onnxio/core/system/memory.hpp"

// Any message to protobuf bytes: rising field numbers, then the unknown fields as they came.
namespace onnxio::detail {
namespace wire {

struct Output {
    Sink& sink;
    Lengths& lengths;

    /// A tag and the varint after it: a value or a length.
    [[gnu::noinline]] void write_head(std::uint32_t tag, std::uint64_t value) const {
        sink.commit(write_varint(write_varint(sink.reserve(longest_tag + longest_varint), tag), value));
    }

    [[gnu::noinline]] void write_delimited(std::uint32_t tag, std::string_view bytes) const {
        write_head(tag, bytes.size());
        sink.write(bytes);
    }

    /// Each number follows `tag`, unless that is `no_tag`.
    template <WireType Type, class Value>
    [[gnu::noinline]] void write_numbers(std::uint32_t tag, const Value* values, std::size_t count) const {
        if (Type != WireType::varint && is_little_endian && tag == no_tag) {
            sink.write({reinterpret_cast<const char*>(values), count * sizeof(Value)});
            return;
        }
        constexpr std::size_t batch = 256;
        for (std::size_t first = 0; first < count; first += batch) {
            const std::size_t last = (std::min)(count, first + batch);
            char* at = sink.reserve((last - first) * (longest_tag + longest_varint));
            for (std::size_t i = first; i < last; ++i) {
                at = tag == no_tag ? at : write_varint(at, tag);
                if constexpr (Type == WireType::varint) {
                    at = write_varint_padded(at, to_varint(values[i]));
                } else {
                    store_little(at, values[i]);
                    at += sizeof(Value);
                }
            }
            sink.commit(at);
        }
    }
};

template <Message T>
void write_fields(const Output& output, const T& message);

template <FieldType Type, class Value>
void write_value(const Output& output, std::uint32_t number, const Value& value) {
    constexpr WireType type = wire_type_of(Type);
    const std::uint32_t tag = make_tag(number, type);
    if constexpr (Type == FieldType::message) {
        output.write_head(tag, output.lengths.next());
        write_fields(output, value);
    } else if constexpr (type == WireType::delimited) {
        output.write_delimited(tag, value.view());
    } else if constexpr (type == WireType::varint) {
        output.write_head(tag, to_varint(value));
    } else {
        output.write_numbers<type>(tag, &value, 1);
    }
}

template <class F>
void write_field(const Output& output, const typename F::Owner& message) {
    constexpr WireType type = wire_type_of(F::type);
    if (!F::present(message)) {
        return;
    }
    const auto& member = F::member(message);
    if constexpr (F::is_map) {
        for (const auto& [key, value] : member) {
            output.write_head(make_tag(F::number, WireType::delimited), output.lengths.next());
            write_value<F::row.key_type>(output, 1, key);
            write_value<F::type>(output, 2, value);
        }
    } else if constexpr (F::is_packed) {
        output.write_head(make_tag(F::number, WireType::delimited), output.lengths.next());
        output.write_numbers<type>(no_tag, member.data(), member.size());
    } else if constexpr (F::is_list && type != WireType::delimited) {
        output.write_numbers<type>(make_tag(F::number, type), member.data(), member.size());
    } else if constexpr (F::is_list) {
        for (const auto& value : member) {
            write_value<F::type>(output, F::number, value);
        }
    } else {
        write_value<F::type>(output, F::number, F::get(message));
    }
}

template <Message T>
[[gnu::noinline]] void write_fields(const Output& output, const T& message) {
    for_each_field<T>([&]<class F>(F) { write_field<F>(output, message); });
    if (message.unknown_fields.has_value()) {
        output.sink.write(message.unknown_fields.view());
    }
}

}  // namespace wire

template <Message T>
void write_protobuf(const T& message, Sink& sink, const CodecOptions& /*options*/ = {}) {
    wire::Lengths lengths;
    wire::measure_fields(lengths, message);
    wire::write_fields({sink, lengths}, message);
}

/// The same bytes in a string that is allocated once.
template <Message T>
std::string protobuf_string(const T& message, const CodecOptions& /*options*/ = {}) {
    wire::Lengths lengths;
    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(wire::measure_fields(lengths, message)));
    expect_writes(bytes.data(), bytes.capacity());
    Sink sink([&bytes](std::string_view piece) {
        bytes += piece;
        return Result<void>();
    });
    wire::write_fields({sink, lengths}, message);
    sink.finish().value();
    return bytes;
}

}  // namespace onnxio::detail
