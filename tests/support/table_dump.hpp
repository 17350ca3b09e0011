// Prints field tables, for `descriptors.py` to compare with protobuf's own descriptors.
#pragma once

#include <cstdio>
#include <string>

#include "onnxio/core/detail/walk.hpp"

namespace support {

template <class... Parts>
void print_line(const Parts&... parts) {
    std::puts(onnxio::detail::concat(onnxio::detail::concat(parts, ' ')...).c_str());
}

template <class Enum>
void dump_enum() {
    using Table = onnxio::detail::EnumTable<Enum>;
    for (const auto& value : Table::values) {
        print_line("enum", Table::name, value.name, value.number);
    }
}

template <class F>
void dump_field() {
    using namespace onnxio::detail;
    std::string traits = F::is_list ? "list" : F::is_oneof ? "oneof" : "single";
    if (F::is_map) {
        traits = concat("map", static_cast<int>(F::row.key_type));
    }
    traits += F::is_packed ? ",packed" : "";
    traits += (F::row.traits & implicit_presence) != 0 ? ",implicit" : "";
    std::string_view target = "-";
    if constexpr (F::is_message) {
        target = Table<typename F::Value>::name;
    } else if constexpr (std::is_enum_v<typename F::Value>) {
        dump_enum<typename F::Value>();
        target = F::type == FieldType::enumeration ? EnumTable<typename F::Value>::name : target;
    }
    print_line("field", Table<typename F::Owner>::name, F::number, F::name, static_cast<int>(F::type), traits,
               target);
}

template <class... Messages>
void dump_messages(onnxio::detail::TypeSet<Messages...> /*all*/) {
    (onnxio::detail::for_each_field<Messages>([]<class F>(F) { dump_field<F>(); }), ...);
}

/// Prints the table of `Root` and of every message and enum that it reaches.
template <onnxio::Message Root>
void dump_tables() {
    dump_messages(onnxio::detail::nested_types<Root, 0>(onnxio::detail::TypeSet<Root>()));
}

}  // namespace support
