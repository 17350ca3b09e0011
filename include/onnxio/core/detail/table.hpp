#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

// How a schema is written down. `fields.hpp` reads the tables.
namespace onnxio::detail {

/// The protobuf type of a field, numbered as in `descriptor.proto`.
enum class FieldType : std::uint8_t {
    float64 = 1,
    float32 = 2,
    int64 = 3,
    uint64 = 4,
    int32 = 5,
    fixed64 = 6,
    fixed32 = 7,
    boolean = 8,  ///< A list of these is a `std::vector<std::uint8_t>`.
    string = 9,
    message = 11,
    bytes = 12,
    uint32 = 13,
    enumeration = 14,
};

enum FieldTrait : unsigned {
    packed = 1U << 0U,             ///< The list is written as one run.
    implicit_presence = 1U << 1U,  ///< proto3: zero or empty is the same as absent.
    external_marker = 1U << 2U,    ///< The binary codec reports whether it met the field.
    often_long = 1U << 3U,         ///< The list can take megabytes, which earns it huge pages and threads.
};

inline constexpr std::size_t no_alternative = 0;

template <class Pointer>
struct Row {
    std::uint32_t number;
    std::string_view name;
    Pointer member;
    FieldType type;
    unsigned traits = 0;
    std::size_t alternative = no_alternative;  ///< The index in a oneof's variant.
    FieldType key_type = FieldType::string;    ///< Of a map, whose `type` is that of its values.
};

template <class Pointer>
constexpr Row<Pointer> row(std::uint32_t number, std::string_view name, Pointer member, FieldType type,
                           unsigned traits = 0) {
    return {number, name, member, type, traits};
}

template <class Pointer>
constexpr Row<Pointer> oneof_row(std::uint32_t number, std::string_view name, Pointer variant,
                                 std::size_t alternative, FieldType type) {
    return {number, name, variant, type, 0, alternative};
}

template <class Pointer>
constexpr Row<Pointer> map_row(std::uint32_t number, std::string_view name, Pointer map, FieldType key_type,
                               FieldType value_type) {
    return {number, name, map, value_type, 0, no_alternative, key_type};
}

// A flat tuple, which compiles far faster than `std::tuple`.
template <std::size_t Index, class Pointer>
struct NumberedRow {
    Row<Pointer> row;
};

template <class Indices, class... Pointers>
struct Rows;

template <std::size_t... Indices, class... Pointers>
struct Rows<std::index_sequence<Indices...>, Pointers...> : NumberedRow<Indices, Pointers>... {
    static constexpr std::size_t size = sizeof...(Indices);
};

/// Rows must stand in rising field-number order, the order in which every format writes them.
template <class... Pointers>
constexpr Rows<std::index_sequence_for<Pointers...>, Pointers...> make_rows(Row<Pointers>... rows) {
    return {{rows}...};
}

template <std::size_t Index, class Pointer>
constexpr Row<Pointer> row_at(const NumberedRow<Index, Pointer>& numbered) {
    return numbered.row;
}

/// Specialized beside each message, with its full `name` and its `rows`.
template <class T>
struct Table;

struct EnumValue {
    std::int32_t number;
    std::string_view name;
};

/// Specialized beside each enum, with its full `name` and its `values`. A proto3 enum, whose fields
/// keep unlisted numbers, also sets `is_open`.
template <class Enum>
struct EnumTable;

/// The name of a number; empty when it is not listed.
constexpr std::string_view find_enum_name(std::span<const EnumValue> values, std::int32_t number) noexcept {
    const auto usual_place = static_cast<std::size_t>(number);
    if (usual_place < values.size() && values[usual_place].number == number) {
        return values[usual_place].name;
    }
    for (const EnumValue& value : values) {
        if (value.number == number) {
            return value.name;
        }
    }
    return {};
}

template <class Enum>
constexpr std::string_view enum_name(Enum value) noexcept {
    return find_enum_name(EnumTable<Enum>::values, static_cast<std::int32_t>(value));
}

}  // namespace onnxio::detail
