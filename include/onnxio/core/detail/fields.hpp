#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/core/box.hpp"
#include "onnxio/core/bytes.hpp"
#include "onnxio/core/detail/bits.hpp"
#include "onnxio/core/detail/oneof.hpp"
#include "onnxio/core/field.hpp"
#include "onnxio/core/message.hpp"
#include "onnxio/core/string.hpp"

// One view of every kind of member, for the templates that work over field tables.
namespace onnxio::detail {

struct Access {
    template <class F>
    static auto& stored(F& field) noexcept {
        return field.stored_.value;
    }
    template <class T>
    static T& make_present(Field<T>& field) noexcept {
        field.present_ = true;
        return field.stored_.value;
    }
    template <class T>
    static const T& boxed(const Box<T>& box) noexcept {
        return *box.message_;
    }
};

enum class Holder { plain, field, box, list, oneof, map };

/// How a member of type `Member` holds its values, and their type. Plain ones are `String` and `Bytes`.
template <class Member, std::size_t Alternative>
struct Holding {
    static constexpr Holder holder = Holder::plain;
    using Value = Member;
};
template <class T>
struct Holding<Field<T>, no_alternative> {
    static constexpr Holder holder = Holder::field;
    using Value = T;
};
template <class T>
struct Holding<Box<T>, no_alternative> {
    static constexpr Holder holder = Holder::box;
    using Value = T;
};
template <class T>
struct Holding<std::vector<T>, no_alternative> {
    static constexpr Holder holder = Holder::list;
    using Value = T;
};
template <class... Ts, std::size_t Alternative>
struct Holding<std::variant<Ts...>, Alternative> {
    static constexpr Holder holder = Holder::oneof;
    using Value = std::variant_alternative_t<Alternative, std::variant<Ts...>>;
};
template <class Map>
    requires requires { typename Map::mapped_type; }
struct Holding<Map, no_alternative> {
    static constexpr Holder holder = Holder::map;
    using Value = typename Map::mapped_type;
};

/// What a field is, apart from its number and its message. Unless it is a map, it is a run of `Value`s
/// (numbers, enums, `String`, `Bytes` or messages), of which a singular field has none or one.
/// Code that is written for a kind is compiled once for all the fields that share it.
template <class Held, FieldType Type, unsigned Traits, std::size_t Alternative, FieldType KeyType>
struct FieldKind {
    using Kind = FieldKind;
    using Member = Held;
    using Value = typename Holding<Member, Alternative>::Value;

    static constexpr FieldType type = Type;
    static constexpr FieldType key_type = KeyType;
    static constexpr Holder holder = Holding<Member, Alternative>::holder;
    static constexpr bool is_message = Type == FieldType::message;
    static constexpr bool is_list = holder == Holder::list;
    static constexpr bool is_oneof = holder == Holder::oneof;
    static constexpr bool is_map = holder == Holder::map;
    static constexpr bool is_packed = (Traits & packed) != 0;
    static constexpr bool marks_external = (Traits & external_marker) != 0;
    static constexpr bool is_often_long = (Traits & often_long) != 0;
    static_assert(!marks_external || !(is_list || is_map), "the binary codec watches only singular fields");
    static_assert(!is_often_long || (is_list && is_message), "other lists get threads by themselves");

    /// Whether the member has anything to write.
    static bool is_set(const Member& held) noexcept {
        if constexpr (is_oneof) {
            return held.index() == Alternative;
        } else if constexpr (is_list || is_map) {
            return !held.empty();
        } else if constexpr ((Traits & implicit_presence) == 0) {
            return held.has_value();
        } else if constexpr (holder == Holder::field) {
            return bits_of(Access::stored(held)) != 0;
        } else {
            return !held.empty();
        }
    }

    /// The value of a singular member, or an empty one.
    static const Value& value_in(const Member& held) noexcept {
        if constexpr (is_oneof) {
            return read_alternative<Alternative>(held);
        } else if constexpr (holder == Holder::field) {
            return Access::stored(held);
        } else if constexpr (holder == Holder::box) {
            return *held;
        } else {
            return held;
        }
    }

    /// The value of a singular member that is set. It spares a program the empty messages.
    static const Value& set_value_in(const Member& held) noexcept {
        if constexpr (is_oneof) {
            return *std::get_if<Alternative>(&held);
        } else if constexpr (holder == Holder::box) {
            return Access::boxed(held);
        } else {
            return value_in(held);
        }
    }

    /// The place for one more value: a list's new last element, or the singular value, made present.
    /// A singular message keeps what it has, which is how protobuf merges.
    static Value& add_to(Member& held) {
        if constexpr (is_list) {
            return held.emplace_back();
        } else if constexpr (is_oneof) {
            return edit_alternative<Alternative>(held);
        } else if constexpr (holder == Holder::field) {
            return Access::make_present(held);
        } else if constexpr (holder == Holder::box) {
            return held.edit();
        } else {
            return held;
        }
    }
};

template <class T, std::size_t Index>
inline constexpr auto row_of = row_at<Index>(Table<T>::rows);

template <class T, std::size_t Index>
using KindOf = FieldKind<std::remove_reference_t<decltype(std::declval<T&>().*row_of<T, Index>.member)>,
                         row_of<T, Index>.type, row_of<T, Index>.traits, row_of<T, Index>.alternative,
                         row_of<T, Index>.key_type>;

/// The field in row `Index` of `T`'s table, with the functions of its kind applied to a whole message.
template <class T, std::size_t Index>
struct FieldOf : KindOf<T, Index> {
    using Owner = T;
    using Member = typename KindOf<T, Index>::Member;
    using Value = typename KindOf<T, Index>::Value;

    static constexpr auto row = row_of<T, Index>;
    static constexpr std::size_t index = Index;
    static constexpr std::uint32_t number = row.number;
    static constexpr std::string_view name = row.name;

    /// The member itself, for a `T` or a `const T`.
    static auto& member(auto& message) noexcept { return message.*row.member; }

    static bool present(const T& message) noexcept { return FieldOf::is_set(message.*row.member); }
    static const Value& get(const T& message) noexcept { return FieldOf::value_in(message.*row.member); }
    static Value& add(T& message) { return FieldOf::add_to(message.*row.member); }

    static std::span<const Value> values(const T& message) noexcept {
        if constexpr (FieldOf::is_list) {
            return {member(message).data(), member(message).size()};
        } else {
            return present(message) ? std::span<const Value>(&get(message), 1) : std::span<const Value>();
        }
    }

    static void clear(T& message) {
        if (!FieldOf::is_oneof || present(message)) {
            message.*row.member = Member();
        }
    }
};

template <class T>
inline constexpr std::size_t field_count = decltype(Table<T>::rows)::size;

template <class T>
using FieldIndices = std::make_index_sequence<field_count<T>>;

template <class T, class Visit, std::size_t... Indices>
constexpr bool any_field_of(Visit& visit, std::index_sequence<Indices...> /*all*/) {
    return (visit(FieldOf<T, Indices>()) || ...);
}

template <class T, class Visit, std::size_t... Indices>
constexpr void each_field_of(Visit& visit, std::index_sequence<Indices...> /*all*/) {
    (visit(FieldOf<T, Indices>()), ...);
}

/// Calls `visit(FieldOf<T, I>())` in field-number order until one call returns true.
template <Message T, class Visit>
constexpr bool any_field(Visit visit) {
    return any_field_of<T>(visit, FieldIndices<T>());
}

template <Message T, class Visit>
constexpr void for_each_field(Visit visit) {
    each_field_of<T>(visit, FieldIndices<T>());
}

/// Whether an enum field refuses numbers that its enum does not list. An `int32` field that we type as
/// an enum is not closed.
template <class F>
inline constexpr bool is_closed_enum =
    F::type == FieldType::enumeration && !requires { EnumTable<typename F::Value>::is_open; };

/// The member that holds one `Value`.
template <class Value>
struct Singular {
    using Member = Value;
};
template <Scalar Value>
struct Singular<Value> {
    using Member = Field<Value>;
};
template <Message Value>
struct Singular<Value> {
    using Member = Box<Value>;
};

/// One entry of a map field of kind `F`, as protobuf and textproto spell it: a message of key and value.
template <class F>
struct MapEntry {
    typename Singular<typename F::Member::key_type>::Member key{};
    typename Singular<typename F::Value>::Member value{};
    String unknown_fields{};
};

template <class F>
struct Table<MapEntry<F>> {
    static constexpr std::string_view name = "map entry";
    static constexpr auto rows = make_rows(row(1, "key", &MapEntry<F>::key, F::key_type),
                                           row(2, "value", &MapEntry<F>::value, F::type));
};

/// Moves an entry into its map, where it replaces any other of that key.
template <class F>
void insert_entry(typename F::Member& map, MapEntry<F>& entry) {
    map[FieldOf<MapEntry<F>, 0>::get(entry)] = std::move(FieldOf<MapEntry<F>, 1>::add(entry));
}

}  // namespace onnxio::detail
