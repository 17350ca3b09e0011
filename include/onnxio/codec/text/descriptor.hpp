#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxio/core/fields.hpp"
#include "onnxio/core/pool.hpp"

// A field table as constant data, so that JSON and textproto are compiled once and not for each message.
namespace onnxio::detail {

constexpr bool is_real(FieldType type) noexcept {
    return type == FieldType::float32 || type == FieldType::float64;
}

constexpr bool is_text(FieldType type) noexcept {
    return type == FieldType::string || type == FieldType::bytes;
}

constexpr bool is_signed(FieldType type) noexcept {
    return type == FieldType::int32 || type == FieldType::int64 || type == FieldType::enumeration;
}

struct MessageInfo;

/// A field's values, side by side. A map has only a count.
struct ValueRun {
    const void* first = nullptr;
    std::size_t count = 0;
};

struct MapInfo {
    using Visit = std::function<void(const void* key, const void* value)>;
    using Fill = std::function<void(void* entry)>;

    /// Visits the entries in key order.
    void (*each)(const void* message, const Visit& visit);
    /// Has `fill` complete a new entry, moves it into the map, and returns its value there.
    void* (*insert)(void* message, const Fill& fill);
};

/// A map counts as a repeated message, whose two fields describe its keys and its values.
struct FieldInfo {
    std::string_view name{};
    FieldType type{};
    bool is_repeated = false;
    bool is_buffer = false;  ///< Its value is a `Bytes`, and not a `String`.
    bool is_closed = false;  ///< It refuses numbers that `enum_values` lacks.
    std::size_t value_size = 0;
    std::uint64_t bit = 0;     ///< Stands for it in a set of one message's fields.
    std::uint64_t rivals = 0;  ///< The other members of its oneof.
    std::span<const EnumValue> enum_values{};
    const MessageInfo& (*message)() = nullptr;
    const MapInfo* map = nullptr;
    ValueRun (*values)(const void* message) = nullptr;
    void* (*add)(void* message, Pool& pool) = nullptr;

    const void* at(ValueRun run, std::size_t index) const noexcept {
        return static_cast<const char*>(run.first) + index * value_size;
    }
};

struct MessageInfo {
    std::string_view name;
    std::span<const FieldInfo> fields;
    bool (*has_unknown_fields)(const void* message);
};

template <Message T>
const MessageInfo& describe();

template <class F>
struct ErasedField {
    using Owner = typename F::Owner;

    static ValueRun values(const void* message) {
        const Owner& owner = *static_cast<const Owner*>(message);
        if constexpr (F::is_map) {
            return {nullptr, F::member(owner).size()};
        } else {
            const auto run = F::values(owner);
            return {run.data(), run.size()};
        }
    }

    static void* add(void* message, Pool& pool) { return &pool.add<F>(*static_cast<Owner*>(message)); }
};

template <class F>
struct ErasedMap {
    using Owner = typename F::Owner;

    static void each(const void* message, const MapInfo::Visit& visit) {
        for (const auto& [key, value] : F::member(*static_cast<const Owner*>(message))) {
            visit(&key, &value);
        }
    }

    static void* insert(void* message, const MapInfo::Fill& fill) {
        MapEntry<F> entry;
        fill(&entry);
        Owner& owner = *static_cast<Owner*>(message);
        insert_entry<F>(owner, entry);
        return &F::member(owner)[FieldOf<MapEntry<F>, 0>::get(entry)];
    }

    static constexpr MapInfo info{each, insert};
};

template <class F>
constexpr std::uint64_t oneof_rivals() {
    std::uint64_t rivals = 0;
    for_each_field<typename F::Owner>([&]<class Other>(Other) {
        if constexpr (std::same_as<typename Other::Member, typename F::Member> && Other::index != F::index) {
            rivals |= Other::row.member == F::row.member ? std::uint64_t{1} << Other::index : 0;
        }
    });
    return rivals;
}

template <class F>
constexpr FieldInfo describe_field() {
    using Value = typename F::Value;
    FieldInfo field{.name = F::name,
                    .type = F::is_map ? FieldType::message : F::type,
                    .is_repeated = F::is_list || F::is_map,
                    .is_buffer = std::same_as<Value, Bytes>,
                    .is_closed = is_closed_enum<F>,
                    .value_size = sizeof(Value),
                    .bit = std::uint64_t{1} << F::index,
                    .values = ErasedField<F>::values};
    if constexpr (F::is_map) {
        field.message = describe<MapEntry<F>>;
        field.map = &ErasedMap<F>::info;
    } else {
        field.add = ErasedField<F>::add;
        if constexpr (F::is_message) {
            field.message = describe<Value>;
        }
    }
    if constexpr (std::is_enum_v<Value>) {
        field.enum_values = EnumTable<Value>::values;
    }
    if constexpr (F::is_oneof) {
        field.rivals = oneof_rivals<F>();
    }
    return field;
}

template <class T>
bool holds_unknown_fields([[maybe_unused]] const void* message) {
    if constexpr (requires { &T::unknown_fields; }) {
        return !static_cast<const T*>(message)->unknown_fields.empty();
    } else {
        return false;
    }
}

template <class T, class Indices = FieldIndices<T>>
struct Description;

template <class T, std::size_t... Indices>
struct Description<T, std::index_sequence<Indices...>> {
    static constexpr FieldInfo fields[] = {describe_field<FieldOf<T, Indices>>()...};
    static constexpr MessageInfo info{Table<T>::name, fields, holds_unknown_fields<T>};
};

template <Message T>
const MessageInfo& describe() {
    return Description<T>::info;
}

}  // namespace onnxio::detail
