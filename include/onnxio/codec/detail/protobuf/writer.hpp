#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/protobuf/draft.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/fields.hpp"
#include "onnxio/core/detail/sink.hpp"
#include "onnxio/core/detail/system/memory.hpp"
#include "onnxio/core/detail/system/threads.hpp"

// Any message to protobuf bytes: rising field numbers, then the unknown fields as they came.
// A `Draft` grows at its front, so everything here is visited in the opposite order.
namespace onnxio::detail {
namespace wire {

/// What one thread needs while it encodes.
struct Output {
    unsigned threads;
    const StandIns* stand_ins;
    Keep keep_on_threads;  ///< For the drafts of the threads that share a list.
    Draft draft{};
    bool may_be_external = false;

    /// What to write for a message.
    template <class T>
    const T& stand_in(const T& message) const noexcept {
        if constexpr (requires { Table<T>::is_replaceable; }) {
            if (stand_ins != nullptr) [[unlikely]] {
                const auto found = stand_ins->find(&message);
                return found != stand_ins->end() ? *static_cast<const T*>(found->second) : message;
            }
        }
        return message;
    }
};

/// Writes values that stand side by side, each under `tag`.
using WriteValues = void (*)(Output& output, std::uint32_t tag, const void* first, std::size_t count);

/// A list with its type erased, which threads may share.
struct List {
    static constexpr std::size_t smallest_part = std::size_t{1} << 20U;  ///< In bytes of memory.

    WriteValues write;
    std::uint32_t tag;
    const void* first;
    std::size_t count;
    std::size_t element_size;

    List part(std::size_t from, std::size_t to) const noexcept {
        return {write, tag, static_cast<const std::byte*>(first) + from * element_size, to - from,
                element_size};
    }
};

/// Cuts a list in two for as long as there are threads, and enough of it to give each a part.
ONNXIO_COLD ONNXIO_NOINLINE inline void write_on_threads(Output& output, const List& list) {
    const auto threads = static_cast<unsigned>(
        (std::min<std::size_t>)(output.threads, list.count * list.element_size / List::smallest_part));
    if (threads <= 1) {
        return list.write(output, list.tag, list.first, list.count);
    }
    const auto output_for = [&output](unsigned share) {
        return Output{share, output.stand_ins, output.keep_on_threads, Draft(output.keep_on_threads)};
    };
    const std::size_t cut = list.count / threads * (threads / 2);
    const List parts[] = {list.part(cut, list.count), list.part(0, cut)};
    Output outputs[] = {output_for(threads - threads / 2), output_for(threads / 2)};
    std::atomic<std::size_t> next = 0;
    run_on_threads(2, [&] {
        for (std::size_t index = next++; index < 2; index = next++) {
            write_on_threads(outputs[index], parts[index]);
        }
    });
    for (Output& own : outputs) {
        output.draft.take_over(own.draft);
        output.may_be_external = output.may_be_external || own.may_be_external;
    }
}

template <class T>
concept RareMessage = Message<T> && !NumerousMessage<T>;

template <class T, std::size_t... Indices>
ONNXIO_ALWAYS_INLINE inline void write_fields(Output& output, const T& message,
                                              std::index_sequence<Indices...> all);

template <class T>
ONNXIO_ALWAYS_INLINE inline void write_messages(Output& output, std::uint32_t tag, const T* first,
                                                std::size_t count) {
    for (const T* message = first + count; message != first;) {
        const std::uint64_t mark = output.draft.size();
        write_fields(output, output.stand_in(*--message), FieldIndices<T>());
        if (tag != no_tag) {  // only the root has none
            output.draft.enclose(tag, mark);
        }
    }
}

template <WireType Type, class T>
    requires(!RareMessage<T>)
ONNXIO_NOINLINE void write_values(Output& output, std::uint32_t tag, const void* first, std::size_t count) {
    const T* values = static_cast<const T*>(first);
    if constexpr (Message<T>) {
        write_messages(output, tag, values, count);
    } else if constexpr (Type == WireType::delimited) {
        while (count-- != 0) {
            output.draft.bytes(tag, values[count].view());
        }
    } else {
        output.draft.numbers<Type>(tag, values, count);
    }
}

template <WireType Type, RareMessage T>
ONNXIO_COLD ONNXIO_NOINLINE void write_values(Output& output, std::uint32_t tag, const void* first,
                                              std::size_t count) {
    write_messages(output, tag, static_cast<const T*>(first), count);
}

/// One copy of `Draft::bytes` for all singular fields.
ONNXIO_NOINLINE inline void write_string(Output& output, std::uint32_t tag, std::string_view text) {
    output.draft.bytes(tag, text);
}

template <WireType Type, class T>
inline void write_value(Output& output, std::uint32_t number, const T& value) {
    if constexpr (Type == WireType::varint) {
        output.draft.varint(make_tag(number, Type), to_varint(value));
    } else if constexpr (Type == WireType::delimited && !Message<T>) {
        write_string(output, make_tag(number, Type), value.view());
    } else {
        write_values<Type, T>(output, make_tag(number, Type), &value, 1);
    }
}

template <class Kind>
inline void write_list(Output& output, std::uint32_t tag, const typename Kind::Member& list) {
    using Value = typename Kind::Value;
    constexpr WriteValues write = write_values<wire_type_of(Kind::type), Value>;
    constexpr bool may_be_shared = Kind::is_often_long || !Kind::is_message;
    if (may_be_shared && list.size() >= 2 * List::smallest_part / sizeof(Value)) [[unlikely]] {
        write_on_threads(output, {write, tag, list.data(), list.size(), sizeof(Value)});
    } else {
        write(output, tag, list.data(), list.size());
    }
}

template <class Kind>
ONNXIO_ALWAYS_INLINE inline void write_member(Output& output, std::uint32_t number,
                                              const typename Kind::Member& member) {
    constexpr WireType type = wire_type_of(Kind::type);
    if (!Kind::is_set(member)) [[likely]] {
        return;
    }
    if constexpr (Kind::is_map) {
        for (auto entry = member.rbegin(); entry != member.rend(); ++entry) {
            const std::uint64_t mark = output.draft.size();
            write_value<type>(output, 2, entry->second);
            write_value<wire_type_of(Kind::key_type)>(output, 1, entry->first);
            output.draft.enclose(make_tag(number, WireType::delimited), mark);
        }
    } else if constexpr (Kind::is_packed) {
        const std::uint64_t mark = output.draft.size();
        write_list<Kind>(output, no_tag, member);
        output.draft.enclose(make_tag(number, WireType::delimited), mark);
    } else if constexpr (Kind::is_list) {
        write_list<Kind>(output, make_tag(number, type), member);
    } else {
        if constexpr (Kind::marks_external) {
            output.may_be_external = true;
        }
        write_value<type>(output, number, Kind::set_value_in(member));
    }
}

template <class T, std::size_t... Indices>
inline void write_fields(Output& output, const T& message, std::index_sequence<Indices...> /*all*/) {
    [[maybe_unused]] constexpr std::size_t last = sizeof...(Indices) - 1;
    if (message.unknown_fields.has_value()) [[unlikely]] {
        output.draft.contents(message.unknown_fields.view());
    }
    (write_member<KindOf<T, last - Indices>>(output, row_of<T, last - Indices>.number,
                                             message.*row_of<T, last - Indices>.member),
     ...);
}

template <Message T>
void write_root(Output& output, const T& message) {
    write_values<WireType::delimited, T>(output, no_tag, &message, 1);
}

/// Appends a draft to a string, which is allocated once.
inline void append_draft(std::string& bytes, Draft& draft) {
    const std::uint64_t size = (std::min<std::uint64_t>)(bytes.size() + draft.size(), max_of<std::size_t>);
    bytes.reserve(static_cast<std::size_t>(size));
    expect_writes(bytes.data() + bytes.size(), static_cast<std::size_t>(draft.size()));
    draft.drain([&bytes](std::string_view piece) { bytes += piece; });
}

}  // namespace wire

template <Message T>
std::uint64_t protobuf_size(const T& message, const CodecOptions& options = {}) {
    wire::Output output{options.threads, options.stand_ins, wire::Keep::only_size,
                        wire::Draft(wire::Keep::only_size)};
    wire::write_root(output, message);
    return output.draft.size();
}

template <Message T>
void write_protobuf(const T& message, Sink& sink, const CodecOptions& options = {}) {
    wire::Output output{options.threads, options.stand_ins, wire::Keep::short_values};
    wire::write_root(output, message);
    output.draft.drain([&sink](std::string_view piece) { sink.write(piece); });
}

/// The same bytes in a string. If the options ask about `external_marker` fields and there is one, the
/// string stays empty.
template <Message T>
std::string protobuf_string(const T& message, const CodecOptions& options = {}) {
    // All the bytes end up in memory anyway, so threads may as well encode their numbers.
    wire::Output output{options.threads, options.stand_ins, wire::Keep::all_numbers};
    wire::write_root(output, message);
    std::string bytes;
    if (options.may_be_external == nullptr || !(*options.may_be_external = output.may_be_external)) {
        wire::append_draft(bytes, output.draft);
    }
    return bytes;
}

}  // namespace onnxio::detail
