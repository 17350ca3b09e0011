#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/core/detail/fields.hpp"
#include "onnxio/core/detail/pool.hpp"

// A field table as constant data, so that the text codecs are compiled once and not for each message.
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

/// Some of one message's fields, with a bit for each row of its table.
using FieldSet = std::uint64_t;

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
    FieldSet bit = 0;
    FieldSet rivals = 0;  ///< The other members of its oneof.
    std::span<const EnumValue> enum_values{};
    const MessageInfo& (*message)() = nullptr;
    const MapInfo* map = nullptr;
    ValueRun (*values)(const void* message) = nullptr;
    void* (*add)(void* message, Pool& pool) = nullptr;
    void (*clear)(void* message) = nullptr;  ///< Only for a list of numbers or strings.

    const void* at(ValueRun run, std::size_t index) const noexcept {
        return static_cast<const char*>(run.first) + index * value_size;
    }
};

/// The value of a field of strings or bytes.
inline std::string_view text_of(const FieldInfo& field, const void* value) noexcept {
    return field.is_buffer ? static_cast<const Bytes*>(value)->view()
                           : static_cast<const String*>(value)->view();
}

/// Whether a value is an empty string, or a number with no bit set.
inline bool is_zero(const FieldInfo& field, const void* value) noexcept {
    if (is_text(field.type)) {
        return text_of(field, value).empty();
    }
    const std::string_view bytes(static_cast<const char*>(value), field.value_size);
    return field.type != FieldType::message && bytes.find_first_not_of('\0') == std::string_view::npos;
}

/// The fields of a set, for a loop. It is its own iterator.
struct FieldRange {
    const FieldInfo* all;
    FieldSet left;

    FieldRange begin() const noexcept { return *this; }
    FieldRange end() const noexcept { return {all, 0}; }
    const FieldInfo& operator*() const noexcept { return all[std::countr_zero(left)]; }
    void operator++() noexcept { left &= left - 1; }
    bool operator==(const FieldRange& other) const noexcept { return left == other.left; }
};

struct MessageInfo {
    std::string_view name;
    std::span<const FieldInfo> fields;
    /// The fields that have anything to write.
    FieldSet (*present)(const void* message);
    const String& (*unknown_fields)(const void* message);

    FieldRange fields_in(FieldSet set) const noexcept { return {fields.data(), set}; }
    FieldRange fields_set_in(const void* message) const { return fields_in(present(message)); }
};

/// The field called `name`, or null. Fields mostly come in order, so the search starts at `previous`.
inline const FieldInfo* find_field(const MessageInfo& type, std::string_view name,
                                   const FieldInfo* previous = nullptr) noexcept {
    const FieldInfo* const first = type.fields.data();
    const FieldInfo* field = previous != nullptr ? previous : first;
    for (std::size_t left = type.fields.size(); left != 0; --left) {
        if (field->name == name) {
            return field;
        }
        field = field == &type.fields.back() ? first : field + 1;
    }
    return nullptr;
}

template <Message T>
const MessageInfo& describe();

/// `emplace_back`. A list of strings or messages grows as in the binary reader, and so shares its code.
template <class Value>
ONNXIO_NOINLINE Value& append(std::vector<Value>& list) {
    if constexpr (Scalar<Value>) {
        return list.emplace_back();
    } else {
        const std::size_t index = list.size();
        list.resize(index + 1);
        return list[index];
    }
}

template <class F>
struct ErasedField {
    using Owner = typename F::Owner;

    static ValueRun values(const void* message) {
        const auto& member = static_cast<const Owner*>(message)->*F::row.member;
        if constexpr (F::is_map) {
            return {nullptr, member.size()};
        } else if constexpr (F::is_list) {
            return {member.data(), member.size()};
        } else {
            return F::is_set(member) ? ValueRun{&F::set_value_in(member), 1} : ValueRun{nullptr, 0};
        }
    }

    static void* add(void* message, [[maybe_unused]] Pool& pool) {
        auto& member = static_cast<Owner*>(message)->*F::row.member;
        if constexpr (F::is_list) {
            return &append(member);
        } else {
            return &pool.add_to<typename F::Kind>(member);
        }
    }

    static void clear(void* message) { (static_cast<Owner*>(message)->*F::row.member).clear(); }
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
        auto& map = F::member(*static_cast<Owner*>(message));
        insert_entry(map, entry);
        return &map[FieldOf<MapEntry<F>, 0>::get(entry)];
    }

    static constexpr MapInfo info{each, insert};
};

template <class F, class Other>
constexpr bool are_rivals() {
    if constexpr (std::same_as<typename Other::Member, typename F::Member>) {
        return Other::row.member == F::row.member && Other::index != F::index;
    } else {
        return false;
    }
}

template <class F, std::size_t... Indices>
constexpr FieldSet oneof_rivals(std::index_sequence<Indices...> /*all*/) {
    return ((FieldSet{are_rivals<F, FieldOf<typename F::Owner, Indices>>()} << Indices) | ...);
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
                    .bit = FieldSet{1} << F::index,
                    .values = ErasedField<F>::values};
    if constexpr (F::is_map) {
        field.message = describe<MapEntry<F>>;
        field.map = &ErasedMap<F>::info;
    } else {
        field.add = ErasedField<F>::add;
        if constexpr (F::is_message) {
            field.message = describe<Value>;
        } else if constexpr (F::is_list) {
            field.clear = ErasedField<F>::clear;
        }
    }
    if constexpr (std::is_enum_v<Value>) {
        field.enum_values = EnumTable<Value>::values;
    }
    if constexpr (F::is_oneof) {
        field.rivals = oneof_rivals<F>(FieldIndices<typename F::Owner>());
    }
    return field;
}

template <class T, class Indices = FieldIndices<T>>
struct Description;

template <class T, std::size_t... Indices>
struct Description<T, std::index_sequence<Indices...>> {
    static FieldSet present(const void* message) {
        const T& owner = *static_cast<const T*>(message);
        return ((FieldSet{KindOf<T, Indices>::is_set(owner.*row_of<T, Indices>.member)} << Indices) | ...);
    }

    static const String& unknown_fields([[maybe_unused]] const void* message) {
        if constexpr (requires { &T::unknown_fields; }) {
            return static_cast<const T*>(message)->unknown_fields;
        } else {
            return empty_value<String>();
        }
    }

    static constexpr FieldInfo fields[] = {describe_field<FieldOf<T, Indices>>()...};
    static constexpr MessageInfo info{Table<T>::name, fields, present, unknown_fields};
};

template <Message T>
const MessageInfo& describe() {
    return Description<T>::info;
}

}  // namespace onnxio::detail
