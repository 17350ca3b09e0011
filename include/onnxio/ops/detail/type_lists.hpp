#pragma once

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

#include "onnxio/graph/detail/text.hpp"
#include "onnxio/ops/detail/containers.hpp"
#include "onnxio/ops/detail/scanner.hpp"
#include "onnxio/tensor/element_type.hpp"

// Lists of types in the notation, such as `floats bool seq(int64)`.
namespace onnxio::detail::signatures {

struct TypeGroup {
    std::string_view name;
    std::string_view members;
};

/// A group never grows, since old versions of operators keep their types.
inline constexpr TypeGroup type_groups[] = {
    {"floats", "float16 float double"},
    {"short_floats", "bfloat16 float16 float"},
    {"float8s", "float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz"},
    {"float6s", "float6e2m3 float6e3m2"},
    {"signed", "int8 int16 int32 int64"},
    {"unsigned", "uint8 uint16 uint32 uint64"},
    {"integers", "signed unsigned"},
    {"wide_integers", "int32 int64 uint32 uint64"},
    {"indices", "int32 int64"},
    {"bytes", "int8 uint8"},
    {"int4s", "int4 uint4"},
    {"int2s", "int2 uint2"},
    {"complex", "complex64 complex128"},
    {"numbers", "floats integers"},
    {"basic", "numbers complex bool string"},
    {"narrow_28", "bfloat16 float8s float8e8m0 float6s float4e2m1 int4s int2s"},
};

/// Adds an element type or a group, and says whether there is one of this name.
inline bool add_types(ops::TypeSet& types, std::string_view name, ops::Container container) {
    for (const TypeGroup& group : type_groups) {
        if (group.name == name) {
            for (std::string_view rest = group.members; !rest.empty();) {
                add_types(types, take_until(rest, " "), container);
            }
            return true;
        }
    }
    const ops::ValueType type{find_type(name).value_or(TensorProto::UNDEFINED), container};
    types.insert(type);
    return type.is_known();
}

/// `container` is what the list stands in.
inline void read_types(Scanner& scanner, ops::TypeSet& types, ops::Container container) {
    do {
        const std::string_view name = scanner.take(Scanner::Kind::name, "a type");
        if (!scanner.accept("(")) {
            scanner.require(add_types(types, name, container), name, "is not a type or a group of types");
            continue;
        }
        std::string opening = concat(openings[static_cast<std::size_t>(container)], name, '(');
        if (name == "map") {
            opening += concat(scanner.take(Scanner::Kind::name, "the type of the keys"), ',');
            scanner.expect(",");
        }
        std::size_t inner = 0;
        while (inner < std::size(openings) && openings[inner] != opening) {
            ++inner;
        }
        if (inner == std::size(openings)) {
            return scanner.fail_at(name, concat("no type starts with ", quote(opening)));
        }
        read_types(scanner, types, static_cast<ops::Container>(inner));
        scanner.expect(")");
    } while (scanner.kind() == Scanner::Kind::name);
}

}  // namespace onnxio::detail::signatures
