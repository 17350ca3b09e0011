#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/codec/options.hpp"
#include "onnxio/codec/protobuf/input.hpp"
#include "onnxio/codec/protobuf/lists.hpp"
#include "onnxio/codec/protobuf/runs.hpp"
#include "onnxio/codec/protobuf/wire.hpp"
#include "onnxio/core/fields.hpp"
#include "onnxio/core/result.hpp"

// Protobuf bytes to any message. Each function reads at a cursor that is just past a field's tag.
namespace onnxio::detail {
namespace wire {

template <Message T>
const char* read_fields(Input& input, T& message, const char* at, const char* end);

template <Message T>
const char* read_nested(Input& input, T& message, const char* at, const char* end) {
    const Span body = read_delimited(at, end);
    if (body.end == nullptr) [[unlikely]] {
        return input.fail_value(WireType::delimited, at, end);
    }
    if (input.levels_left == 0) [[unlikely]] {
        return input.fail_depth(at);
    }
    --input.levels_left;
    at = read_fields(input, message, body.begin, body.end);
    ++input.levels_left;
    return at;
}

template <WireType Type, class Value>
const char* read_value(Input& input, Value& value, const char* at, const char* end) {
    if constexpr (Message<Value>) {
        return read_nested(input, value, at, end);
    } else if constexpr (Type == WireType::delimited) {
        return input.read(value, at, end);
    } else if constexpr (Type == WireType::varint) {
        const Varint number = read_varint(at, end);
        value = from_varint<Value>(number.value);
        return number.next != nullptr ? number.next : input.fail_value(Type, at, end);
    } else {
        if (distance(at, end) < sizeof value) {
            return input.fail_value(Type, at, end);
        }
        copy_little(&value, at, 1, sizeof value);
        return at + sizeof value;
    }
}

template <class Value>
[[gnu::cold, gnu::noinline]] void* extend_rare_list(std::vector<Value>& list, std::size_t count) {
    reserve_more(list, count);
    list.resize(list.size() + count);
    return &list[list.size() - count];
}

template <class Value>
void* extend_list(void* erased, std::size_t count) {
    auto& list = *static_cast<std::vector<Value>*>(erased);
    if (list.empty() && count * sizeof(Value) < huge_page) [[likely]] {
        std::vector<Value>(count).swap(list);
        return list.data();
    }
    return extend_rare_list(list, count);
}

template <class Value>
const char* read_element(Input& input, void* element, const char* at, const char* end) {
    return read_value<WireType::delimited>(input, *static_cast<Value*>(element), at, end);
}

template <class Value>
inline constexpr ListType list_type{sizeof(Value), extend_list<Value>, read_element<Value>};

template <WireType Type, class Value>
const char* read_packed(Input& input, std::vector<Value>& list, const char* at, const char* end) {
    const Span run = read_delimited(at, end);
    if (run.end == nullptr) {
        return input.fail_value(WireType::delimited, at, end);
    }
    if constexpr (Type == WireType::varint) {
        at = read_varints(list, no_tag, run.begin, run.end);
    } else {
        read_fixed(list, run.begin, run.size() / sizeof(Value), sizeof(Value));
        at = run.end - run.size() % sizeof(Value);
    }
    return at == run.end ? at : input.fail(at, "a packed list holds an incomplete number");
}

/// A field as it was met: `start` is at its tag, `at` just past that, and `end` is its message's end.
struct Met {
    std::uint32_t tag;
    const char* start;
    const char* at;
    const char* end;
};

/// Either encoding is accepted, whichever the schema asks for.
template <WireType Type, class Value>
[[gnu::noinline]] const char* read_numbers(Input& input, std::vector<Value>& list, std::uint32_t tag,
                                           const char* start, const char* at, const char* end) {
    if (wire_type_in(tag) == WireType::delimited) {
        return read_packed<Type>(input, list, at, end);
    }
    const char* next = nullptr;
    if constexpr (Type == WireType::varint) {
        next = read_varints(list, tag, start, end);
    } else {
        next = read_tagged_fixed(list, tag, at, end);
    }
    return next != nullptr && next != start ? next : input.fail_value(Type, at, end);
}

/// Returns `met.start` for a field that turns out to be unknown: one of another wire type, or a number
/// that a closed enum does not list.
template <class F>
const char* read_field(Input& input, typename F::Owner& message, const Met& met) {
    using Value = typename F::Value;
    constexpr WireType type = F::is_map ? WireType::delimited : wire_type_of(F::type);
    const WireType found = wire_type_in(met.tag);
    if (found != type && !(F::is_list && found == WireType::delimited)) [[unlikely]] {
        return met.start;
    }
    if constexpr ((F::row.traits & watched) != 0) {
        input.met_watched = true;
    }
    const char* next = nullptr;
    if constexpr (F::is_map) {
        MapEntry<F> entry;
        next = input.budget.take(sizeof entry + sizeof(Value)) ? read_nested(input, entry, met.at, met.end)
                                                               : input.fail_budget(met.at);
        insert_entry(message, entry);
    } else if constexpr (F::is_list && type == WireType::delimited) {
        auto& list = F::member(message);
        return read_run(input, {list_type<Value>, &list, list.size(), F::name}, met.tag, met.at, met.end);
    } else if constexpr (F::is_list) {
        static_assert(!is_closed_enum<F>, "no schema here has a list of a closed enum");
        next = read_numbers<type>(input, F::member(message), met.tag, met.start, met.at, met.end);
    } else if constexpr (is_closed_enum<F>) {
        Value value{};
        next = read_value<type>(input, value, met.at, met.end);
        if (enum_name(value).empty()) {
            return met.start;
        }
        F::add(message) = value;
    } else if (F::holder == Holder::box && !input.budget.take(sizeof(Value))) {
        next = input.fail_budget(met.at);
    } else {
        next = read_value<type>(input, input.pool.add<F>(message), met.at, met.end);
    }
    return next != nullptr ? next : input.fail_in(F::name, nullptr);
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

/// Merges the fields in the range into `message`. A struct without `unknown_fields` drops those.
template <Message T>
[[gnu::noinline]] const char* read_fields(Input& input, T& message, const char* at, const char* end) {
    constexpr bool keeps_unknown = requires { message.unknown_fields; };
    const std::size_t mark = input.unknown.size();
    while (at < end) {
        const Varint tag = read_prefix(at, end);
        const Met met{tag.value >> 32U == 0 ? static_cast<std::uint32_t>(tag.value) : no_tag, at, tag.next,
                      end};
        at = read_known_field(input, message, met, FieldIndices<T>());
        if (at == met.start) [[unlikely]] {
            at = keeps_unknown ? input.gather_unknown(at, end) : input.skip_field(at, end);
        }
        if (at == nullptr) [[unlikely]] {
            return nullptr;
        }
    }
    if constexpr (keeps_unknown) {
        if (input.unknown.size() != mark) [[unlikely]] {
            return input.keep_unknown(message.unknown_fields, mark, end);
        }
    }
    return end;
}

template <Message T>
Result<T> read_root(std::string_view bytes, const Bytes* shared, const CodecOptions& options) {
    Input input{bytes, shared, options.limits, options.threads};
    T message;
    if (!bytes.empty() && read_fields(input, message, bytes.data(), bytes.data() + bytes.size()) == nullptr) {
        // Whichever thread failed first, one thread alone reports the first fault in the file.
        return input.failed_on_threads
                   ? read_root<T>(bytes, shared,
                                  {.limits = options.limits, .met_watched = options.met_watched})
                   : DecodeError(input.cause, input.location);
    }
    if (options.met_watched != nullptr) {
        *options.met_watched = input.met_watched;
    }
    return message;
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
