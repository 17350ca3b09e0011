#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/options.hpp"
#include "onnxio/codec/protobuf/plan.hpp"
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
    Plan& plan;
    std::string* target = nullptr;  ///< What the sink appends to, if threads may write there directly.

    /// A tag and the varint after it: a value or a length.
    [[gnu::noinline]] void write_head(std::uint32_t tag, std::uint64_t value) const {
        sink.commit(write_varint(write_varint(sink.reserve(longest_tag + longest_varint), tag), value));
    }

    [[gnu::noinline]] void write_length(std::uint32_t tag) const { write_head(tag, plan.next_length()); }

    [[gnu::noinline]] void write_delimited(std::uint32_t tag, std::string_view bytes) const {
        if (bytes.size() >= 0x80 || tag >= 0x80) {
            write_head(tag, bytes.size());
            sink.write(bytes);
            return;
        }
        char* at = sink.reserve(2 + bytes.size());
        at[0] = static_cast<char>(tag);
        at[1] = static_cast<char>(bytes.size());
        sink.commit(at + 2 + bytes.size());
        bytes.copy(at + 2, bytes.size());
    }

    /// Each number follows `tag`, unless that is `no_tag`.
    template <WireType Type, class Value>
    [[gnu::noinline]] void write_numbers(std::uint32_t tag, std::span<const Value> values) const {
        if (Type != WireType::varint && is_little_endian && tag == no_tag) {
            sink.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
            return;
        }
        while (!values.empty()) {
            const std::span<const Value> batch = values.first((std::min<std::size_t>)(values.size(), 256));
            char* at = sink.reserve(batch.size() * (longest_tag + longest_varint));
            for (const Value& value : batch) {
                at = tag == no_tag ? at : write_varint(at, tag);
                if constexpr (Type == WireType::varint) {
                    at = write_varint_padded(at, to_varint(value));
                } else {
                    store_little(at, value);
                    at += sizeof value;
                }
            }
            sink.commit(at);
            values = values.subspan(batch.size());
        }
    }
};

template <Message T>
void write_fields(const Output& output, const T& message);

template <FieldType Type, class Value>
void write_value(const Output& output, std::uint32_t tag, const Value& value) {
    constexpr WireType type = wire_type_of(Type);
    if constexpr (Type == FieldType::message) {
        output.write_length(tag);
        write_fields(output, value);
    } else if constexpr (type == WireType::delimited) {
        output.write_delimited(tag, value.view());
    } else if constexpr (type == WireType::varint) {
        output.write_head(tag, to_varint(value));
    } else {
        output.write_numbers<type, Value>(tag, {&value, 1});
    }
}

template <FieldType Type, class Value>
void write_values(const Output& output, std::uint32_t tag, const Values& values) {
    if constexpr (wire_type_of(Type) == WireType::delimited) {
        for (const Value& value : values.as<Value>()) {
            write_value<Type>(output, tag, value);
        }
    } else {
        output.write_numbers<wire_type_of(Type)>(tag, values.as<Value>());
    }
}

using WriteValues = void (*)(const Output&, std::uint32_t, const Values&);

[[gnu::noinline]] inline void write_parts(const Output& output, WriteValues write, std::uint32_t tag,
                                          const Values& values) {
    std::vector<Plan::Part>& parts = output.plan.next_parts();
    if (output.target == nullptr) {
        for (std::size_t index = 0; index < parts.size(); ++index) {
            write({output.sink, parts[index].plan}, tag, values.part(index));
        }
        return;
    }
    output.sink.flush();
    const std::size_t start = output.target->size();
    output.target->resize(start + static_cast<std::size_t>(parts.back().offset + parts.back().size));
    char* const list = output.target->data() + start;
    output.plan.share_out(parts.size(), [&](std::size_t index) {
        Sink sink([at = list + parts[index].offset](std::string_view piece) mutable {
            at += piece.copy(at, piece.size());
            return Result<void>();
        });
        write({sink, parts[index].plan}, tag, values.part(index));
        sink.flush();
    });
}

[[gnu::noinline]] inline void write_list(const Output& output, WriteValues write, std::uint32_t tag,
                                         const Values& values) {
    if (output.plan.divides(values)) {
        write_parts(output, write, tag, values);
    } else {
        write(output, tag, values);
    }
}

template <class F>
void write_field(const Output& output, const typename F::Owner& message) {
    constexpr std::uint32_t tag = make_tag(F::number, wire_type_of(F::type));
    constexpr std::uint32_t delimited_tag = make_tag(F::number, WireType::delimited);
    if (!F::present(message)) {
        return;
    }
    if constexpr (F::is_map) {
        for (const auto& [key, value] : F::member(message)) {
            output.write_length(delimited_tag);
            write_value<F::row.key_type>(output, make_tag(1, wire_type_of(F::row.key_type)), key);
            write_value<F::type>(output, make_tag(2, wire_type_of(F::type)), value);
        }
    } else if constexpr (F::is_list) {
        if (F::is_packed) {
            output.write_length(delimited_tag);
        }
        constexpr WriteValues write = write_values<F::type, typename F::Value>;
        write_list(output, write, F::is_packed ? no_tag : tag, Values::of(F::member(message)));
    } else {
        write_value<F::type>(output, tag, F::get(message));
    }
}

template <class T, std::size_t... Indices>
void write_known_fields(const Output& output, const T& message, std::index_sequence<Indices...> /*all*/) {
    (write_field<FieldOf<T, Indices>>(output, message), ...);
}

[[gnu::noinline]] inline void write_unknown_fields(const Output& output, const String& fields) {
    output.sink.write(fields.view());
}

template <Message T>
[[gnu::noinline]] void write_fields(const Output& output, const T& original) {
    const T& message = output.plan.stand_in(original);
    write_known_fields(output, message, FieldIndices<T>());
    if (message.unknown_fields.has_value()) {
        write_unknown_fields(output, message.unknown_fields);
    }
}

}  // namespace wire

template <Message T>
void write_protobuf(const T& message, Sink& sink, const CodecOptions& options = {}) {
    wire::Plan plan(options.threads, options.stand_ins);
    wire::measure_fields(plan, message);
    wire::write_fields({sink, plan}, message);
}

/// The same bytes in a string that is allocated once. If the options ask about `watched` fields and there is
/// one, it stops short of writing.
template <Message T>
std::string protobuf_string(const T& message, const CodecOptions& options = {}) {
    wire::Plan plan(options.threads, options.stand_ins);
    const std::uint64_t size = wire::measure_fields(plan, message);
    std::string bytes;
    if (options.met_watched != nullptr && (*options.met_watched = plan.met_watched)) {
        return bytes;
    }
    bytes.reserve(static_cast<std::size_t>((std::min<std::uint64_t>)(size, max_of<std::size_t>)));
    expect_writes(bytes.data(), bytes.capacity());
    Sink sink([&bytes](std::string_view piece) {
        bytes += piece;
        return Result<void>();
    });
    wire::write_fields({sink, plan, &bytes}, message);
    sink.flush();
    return bytes;
}

}  // namespace onnxio::detail
