#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "onnxio/schema/tensor.hpp"
#include "onnxio/tensor/small_float.hpp"

namespace onnxio::detail {

enum class ElementKind : std::uint8_t {
    undefined,
    signed_integer,
    unsigned_integer,
    boolean,
    real,
    complex,
    string
};

struct ElementType {
    std::string_view name;
    ElementKind kind;
    unsigned bits;
    FloatLayout layout{};  ///< Of a real type narrower than `float`.
};

/// Indexed by `TensorProto::DataType`.
inline constexpr ElementType element_types[] = {
    {"undefined", ElementKind::undefined, 0},
    {"float", ElementKind::real, 32},
    {"uint8", ElementKind::unsigned_integer, 8},
    {"int8", ElementKind::signed_integer, 8},
    {"uint16", ElementKind::unsigned_integer, 16},
    {"int16", ElementKind::signed_integer, 16},
    {"int32", ElementKind::signed_integer, 32},
    {"int64", ElementKind::signed_integer, 64},
    {"string", ElementKind::string, 0},
    {"bool", ElementKind::boolean, 8},
    {"float16", ElementKind::real, 16, float16_layout},
    {"double", ElementKind::real, 64},
    {"uint32", ElementKind::unsigned_integer, 32},
    {"uint64", ElementKind::unsigned_integer, 64},
    {"complex64", ElementKind::complex, 64},
    {"complex128", ElementKind::complex, 128},
    {"bfloat16", ElementKind::real, 16, bfloat16_layout},
    {"float8e4m3fn", ElementKind::real, 8, {4, 3, 7, FloatLayout::nan_at_top}},
    {"float8e4m3fnuz", ElementKind::real, 8, {4, 3, 8, FloatLayout::nan_at_minus0}},
    {"float8e5m2", ElementKind::real, 8, {5, 2, 15, FloatLayout::ieee}},
    {"float8e5m2fnuz", ElementKind::real, 8, {5, 2, 16, FloatLayout::nan_at_minus0}},
    {"uint4", ElementKind::unsigned_integer, 4},
    {"int4", ElementKind::signed_integer, 4},
    {"float4e2m1", ElementKind::real, 4, {2, 1, 1, FloatLayout::none}},
    {"float8e8m0", ElementKind::real, 8, {8, 0, 127, FloatLayout::powers_only}},
    {"uint2", ElementKind::unsigned_integer, 2},
    {"int2", ElementKind::signed_integer, 2},
    {"float6e2m3", ElementKind::real, 6, {2, 3, 1, FloatLayout::none}},
    {"float6e3m2", ElementKind::real, 6, {3, 2, 3, FloatLayout::none}},
};

/// A type that the schema does not list reads as undefined.
constexpr const ElementType& element_type(TensorProto::DataType type) noexcept {
    const auto index = static_cast<std::uint32_t>(type);
    return element_types[index < std::size(element_types) ? index : 0];
}

/// Whether the code may be that of an element type from a later release of ONNX.
constexpr bool is_newer_type(TensorProto::DataType type) noexcept {
    return type > TensorProto::UNDEFINED && element_type(type).kind == ElementKind::undefined;
}

/// `std::complex`, without the cost of its header.
template <class T>
concept ComplexNumber = std::floating_point<typename T::value_type> && requires(const T& number) {
    number.real();
    number.imag();
};

template <class T>
constexpr TensorProto::DataType data_type_for() noexcept {
    if constexpr (std::same_as<T, bool>) {
        return TensorProto::BOOL;
    } else if constexpr (std::same_as<T, float>) {
        return TensorProto::FLOAT;
    } else if constexpr (std::same_as<T, double>) {
        return TensorProto::DOUBLE;
    } else if constexpr (std::same_as<T, Float16>) {
        return TensorProto::FLOAT16;
    } else if constexpr (std::same_as<T, BFloat16>) {
        return TensorProto::BFLOAT16;
    } else if constexpr (StringLike<T>) {
        return TensorProto::STRING;
    } else if constexpr (std::integral<T> || ComplexNumber<T>) {
        const auto integer =
            std::is_signed_v<T> ? ElementKind::signed_integer : ElementKind::unsigned_integer;
        const ElementKind kind = std::integral<T> ? integer : ElementKind::complex;
        for (const ElementType& type : element_types) {
            if (type.kind == kind && type.bits == 8 * sizeof(T)) {
                return static_cast<TensorProto::DataType>(&type - element_types);
            }
        }
    }
    return TensorProto::UNDEFINED;
}

}  // namespace onnxio::detail
