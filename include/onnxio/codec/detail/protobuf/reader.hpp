#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/codec/detail/protobuf/input.hpp"
#include "onnxio/codec/detail/protobuf/lists.hpp"
#include "onnxio/codec/detail/protobuf/numbers.hpp"
#include "onnxio/codec/detail/protobuf/runs.hpp"
#include "onnxio/codec/detail/protobuf/wire.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/fields.hpp"
#include "onnxio/core/result.hpp"

// Protobuf bytes to any message. Each field costs one comparison and one call here, to keep programs
// small; the work is done in `input.hpp`, `numbers.hpp` and `runs.hpp`. A function that reads a field
// returns the cursor after it, or `cursor.start` where the field turns out to be unknown.
namespace onnxio::detail {
namespace wire {

/// A `ReadFields`, and the `field_names` that go with it.
template <class T, class Indices = FieldIndices<T>>
struct Fields;

template <class T>
inline constexpr MessageReader message_reader{sizeof(T), Fields<T>::read, Fields<T>::names.text};

// nvcc cannot copy `message_reader<T>` here, for a message that holds a list of its own kind.
template <class T, bool OftenLong>
inline constexpr ListReader list_reader{extend_list<T, OftenLong>,
                                        {sizeof(T), Fields<T>::read, Fields<T>::names.text}};

template <class T, WireType Type>
inline constexpr NumbersReader numbers_reader{Type, sizeof(T), extend_values<T>, nullptr};
template <class T>
inline constexpr NumbersReader numbers_reader<T, WireType::varint>{WireType::varint, sizeof(T),
                                                                   extend_values<T>, trim_list<T>};

template <class Kind>
ONNXIO_ALWAYS_INLINE inline const char* read_singular(Input& input, typename Kind::Member& member,
                                                      const FieldCursor& cursor) {
    constexpr WireType type = wire_type_of(Kind::type);
    if (wire_type_in(cursor.tag) != type) [[unlikely]] {
        return cursor.start;
    }
    if constexpr (Kind::marks_external) {
        input.may_be_external = true;
    }
    if constexpr (Kind::is_message) {
        return input.read_nested(message_reader<typename Kind::Value>, &input.pool.add_to<Kind>(member),
                                 cursor);
    } else if constexpr (type == WireType::delimited) {
        return input.read(Kind::add_to(member), cursor);
    } else if constexpr (is_closed_enum<Kind>) {
        typename Kind::Value value{};
        const char* next = input.read_number<type>(value, cursor);
        if (next != nullptr && enum_name(value).empty()) {
            return cursor.start;
        }
        Kind::add_to(member) = value;
        return next;
    } else {
        return input.read_number<type>(Kind::add_to(member), cursor);
    }
}

template <class Kind>
const char* read_entry(Input& input, typename Kind::Member& map, const FieldCursor& cursor) {
    if (wire_type_in(cursor.tag) != WireType::delimited) {
        return cursor.start;
    }
    MapEntry<Kind> entry;
    MessageReader reader = message_reader<MapEntry<Kind>>;
    reader.size = sizeof(typename Kind::Value);
    const char* next = input.read_nested(reader, &entry, cursor);
    insert_entry(map, entry);
    return next;
}

// Each of these four reads the field that was met, and moves the cursor on to the next.
template <class Kind>
ONNXIO_NOINLINE void read_field(Input& input, typename Kind::Member& member, FieldCursor& cursor) {
    if constexpr (Kind::is_map) {
        cursor.move_to(read_entry<Kind>(input, member, cursor));
    } else {
        cursor.move_to(read_singular<Kind>(input, member, cursor));
    }
}

ONNXIO_NOINLINE inline void read_messages(Input& input, void* list, FieldCursor& cursor,
                                          const ListReader& type) {
    cursor.move_to(read_run<false>(input, list, cursor, type));
}

ONNXIO_NOINLINE inline void read_strings(Input& input, std::vector<String>& list, FieldCursor& cursor) {
    static constexpr ListReader type{extend_values<String>, {sizeof(String), nullptr, nullptr}};
    cursor.move_to(read_run<true>(input, &list, cursor, type));
}

ONNXIO_NOINLINE inline void read_number_list(Input& input, void* list, FieldCursor& cursor,
                                             const NumbersReader& type) {
    cursor.move_to(read_numbers(input, list, cursor, type));
}

/// Reads the field that was met, if it has this number.
template <class Kind>
ONNXIO_ALWAYS_INLINE inline void read_member(Input& input, FieldCursor& cursor, std::uint32_t number,
                                             typename Kind::Member& member) {
    constexpr WireType type = wire_type_of(Kind::type);
    if (cursor.number != number) [[likely]] {  // most members are absent
        return;
    }
    if constexpr (!Kind::is_list) {
        read_field<Kind>(input, member, cursor);
    } else if constexpr (Kind::is_message) {
        read_messages(input, &member, cursor, list_reader<typename Kind::Value, Kind::is_often_long>);
    } else if constexpr (type == WireType::delimited) {
        read_strings(input, member, cursor);
    } else {
        static_assert(!is_closed_enum<Kind>, "no schema here has a list of a closed enum");
        read_number_list(input, &member, cursor, numbers_reader<typename Kind::Value, type>);
    }
}

/// Having no pointers, it costs a program nothing but its characters.
template <std::size_t Size>
struct FieldNames {
    char text[Size]{};
};

/// Returns where the next field's number goes.
constexpr char* list_name(char* at, std::uint32_t number, std::string_view name) noexcept {
    at = write_varint(at, number);
    for (const char letter : name) {
        *at++ = letter;
    }
    return at + 1;
}

template <class T, std::size_t... Indices>
struct Fields<T, std::index_sequence<Indices...>> {
    /// Writers keep the order of the table, so one straight pass nearly always reads the whole message.
    /// Unlike a jump table, its branches are easy to predict.
    static void read(Input& input, void* erased, FieldCursor& cursor) {
        T& message = *static_cast<T*>(erased);
        if constexpr (requires { message.unknown_fields; }) {
            cursor.unknown = &message.unknown_fields;
        }
        (read_member<KindOf<T, Indices>>(input, cursor, row_of<T, Indices>.number,
                                         message.*row_of<T, Indices>.member),
         ...);
    }

    static constexpr auto names = [] {
        constexpr std::size_t letters = (row_of<T, Indices>.name.size() + ... + 0);
        constexpr std::size_t numbers = (varint_size(row_of<T, Indices>.number) + ... + 0);
        FieldNames<letters + numbers + sizeof...(Indices)> made;
        [[maybe_unused]] char* at = made.text;
        ((at = list_name(at, row_of<T, Indices>.number, row_of<T, Indices>.name)), ...);
        return made;
    }();
};

/// `shared` holds the same bytes where `Bytes` fields may point into them, and is otherwise null.
template <Message T>
ONNXIO_NOINLINE Result<T> read_root(std::string_view bytes, const Bytes* shared,
                                    const CodecOptions& options) {
    // After a failure on threads, one thread reads again to find the first fault in the file.
    for (unsigned threads = options.threads;; threads = 1) {
        Input input{bytes, shared, options.limits, threads};
        T message;
        if (input.read_whole(message_reader<T>, &message)) {
            if (options.may_be_external != nullptr) {
                *options.may_be_external = input.may_be_external;
            }
            return message;
        }
        if (!input.failed_on_threads) {
            return Error(ErrorKind::decode, input.cause, input.location);
        }
    }
}

}  // namespace wire

/// Copies what it keeps.
template <Message T>
Result<T> read_protobuf(std::string_view bytes, const CodecOptions& options = {}) {
    return wire::read_root<T>(bytes, nullptr, options);
}

/// `Bytes` fields share the input.
template <Message T>
Result<T> read_protobuf(const Bytes& bytes, const CodecOptions& options = {}) {
    return wire::read_root<T>(bytes.view(), &bytes, options);
}

}  // namespace onnxio::detail
