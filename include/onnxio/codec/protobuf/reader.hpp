#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/options.hpp"
#include "onnxio/codec/protobuf/input.hpp"
#include "onnxio/codec/protobuf/numbers.hpp"
#include "onnxio/codec/protobuf/runs.hpp"
#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/fields.hpp"
#include "onnxio/core/result.hpp"

// Protobuf bytes to any message. Each field costs one comparison and one call here, to keep programs
// small; the work is done in `input.hpp`, `numbers.hpp` and `runs.hpp`.
namespace onnxio::detail {
namespace wire {

template <Message T>
const char* read_message(Input& input, void* erased, const char* at, const char* end);

/// Reads one value at a cursor that is just past its tag.
template <WireType Type, class Value>
const char* read_value(Input& input, Value& value, const char* at, const char* end) {
    if constexpr (Message<Value>) {
        return input.read_nested(read_message<Value>, &value, sizeof value, at, end);
    } else if constexpr (Type == WireType::delimited) {
        return input.read(value, at, end);
    } else {
        return input.read_number<Type>(value, at, end);
    }
}

template <class Value, bool OftenLong>
Added extend_list(void* erased, std::size_t count) {
    auto& list = *static_cast<std::vector<Value>*>(erased);
    const std::size_t index = list.size();
    if (OftenLong && count * sizeof(Value) >= huge_page) {
        reserve_more(list, count);
    }
    list.resize(index + count);
    return {&list[index], index};
}

template <class Value, bool OftenLong>
inline constexpr ListType list_type{sizeof(Value), extend_list<Value, OftenLong>, read_message<Value>};
template <bool OftenLong>
inline constexpr ListType list_type<String, OftenLong>{sizeof(String), extend_list<String, true>,
                                                       Input::read_string};

/// A field as it was met: `start` is at its tag, `at` just past that, and `end` is its message's end.
struct Met {
    std::uint32_t tag;
    const char* start;
    const char* at;
    const char* end;
};

/// Returns `met.start` for a field that turns out to be unknown: one of another wire type, or a number
/// that a closed enum does not list.
template <class F>
const char* read_field(Input& input, typename F::Owner& message, const Met& met) {
    using Value = typename F::Value;
    constexpr WireType type = F::is_map ? WireType::delimited : wire_type_of(F::type);
    constexpr std::uint32_t tag = make_tag(F::number, type);
    if (met.tag != tag && !(F::is_list && met.tag == make_tag(F::number, WireType::delimited))) {
        return met.start;
    }
    if constexpr ((F::row.traits & watched) != 0) {
        input.met_watched = true;
    }
    if constexpr (F::is_map) {
        MapEntry<F> entry;
        const char* next =
            input.read_nested(read_message<MapEntry<F>>, &entry, sizeof(Value), met.at, met.end);
        insert_entry(message, entry);
        return next;
    } else if constexpr (F::is_list && type == WireType::delimited) {
        constexpr bool is_often_long = (F::row.traits & often_long) != 0;
        return read_run(input, list_type<Value, is_often_long>, &F::member(message), tag, met.at, met.end);
    } else if constexpr (F::is_list) {
        static_assert(!is_closed_enum<F>, "no schema here has a list of a closed enum");
        return read_numbers<type>(input, F::member(message), met.tag, met.start, met.at, met.end);
    } else if constexpr (is_closed_enum<F>) {
        Value value{};
        const char* next = read_value<type>(input, value, met.at, met.end);
        if (next != nullptr && enum_name(value).empty()) {
            return met.start;
        }
        F::add(message) = value;
        return next;
    } else {
        return read_value<type>(input, input.pool.add<F>(message), met.at, met.end);
    }
}

/// Compilers turn this chain of comparisons into a jump table.
template <class T, std::size_t... Indices>
const char* read_known_field(Input& input, T& message, const Met& met,
                             std::index_sequence<Indices...> /*all*/) {
    const std::uint32_t number = number_in(met.tag);
    const char* next = met.start;
    static_cast<void>(((number == FieldOf<T, Indices>::number &&
                        (next = read_field<FieldOf<T, Indices>>(input, message, met), true)) ||
                       ...));
    return next;
}

/// Each field's number, as a varint, and its name with a terminator: all that an error's path needs.
/// Having no pointers, it costs a program nothing but its characters.
template <class T, std::size_t... Indices>
constexpr auto list_fields(std::index_sequence<Indices...> /*all*/) {
    std::array<char,
               ((FieldOf<T, Indices>::name.size() + varint_size(FieldOf<T, Indices>::number) + 1) + ... + 1)>
        text{};
    char* at = text.data();
    for (const EnumValue field : {EnumValue{FieldOf<T, Indices>::number, FieldOf<T, Indices>::name}...}) {
        at = write_varint(at, static_cast<std::uint64_t>(field.number));
        for (const char letter : field.name) {
            *at++ = letter;
        }
        ++at;
    }
    return text;
}

template <class T>
inline constexpr auto field_names = list_fields<T>(FieldIndices<T>());

/// Merges the fields in the range into a `T`. A struct without `unknown_fields` drops those.
template <Message T>
[[gnu::noinline]] const char* read_message(Input& input, void* erased, const char* at, const char* end) {
    T& message = *static_cast<T*>(erased);
    constexpr bool keeps_unknown = requires { message.unknown_fields; };
    const std::size_t mark = input.unknown.size();
    if (input.depth++ > input.limits.max_depth) [[unlikely]] {
        return input.fail_depth(at);
    }
    while (at < end) {
        const Varint prefix = read_prefix(at, end);
        const auto tag = static_cast<std::uint32_t>(prefix.value >> 32U == 0 ? prefix.value : no_tag);
        const char* next = read_known_field(input, message, {tag, at, prefix.next, end}, FieldIndices<T>());
        if (next == nullptr) [[unlikely]] {
            return input.fail_in(field_names<T>.data(), number_in(tag));
        }
        if (next == at) [[unlikely]] {
            next = keeps_unknown ? input.gather_unknown(at, end) : input.skip_field(at, end);
            if (next == nullptr) {
                return nullptr;
            }
        }
        at = next;
    }
    --input.depth;
    if constexpr (keeps_unknown) {
        if (input.unknown.size() != mark) [[unlikely]] {
            return input.keep_unknown(message.unknown_fields, mark, end);
        }
    }
    return end;
}

/// `shared` holds the same bytes where `Bytes` fields may point into them, and is otherwise null.
template <Message T>
Result<T> read_root(std::string_view bytes, const Bytes* shared, const CodecOptions& options) {
    // After a failure on threads, one thread reads again to find the first fault in the file.
    for (unsigned threads = options.threads;; threads = 1) {
        Input input{bytes, shared, options.limits, threads};
        T message;
        if (bytes.empty() || read_message<T>(input, &message, bytes.data(), bytes.data() + bytes.size())) {
            if (options.met_watched != nullptr) {
                *options.met_watched = input.met_watched;
            }
            return message;
        }
        if (!input.failed_on_threads) {
            return DecodeError(input.cause, input.location);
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
