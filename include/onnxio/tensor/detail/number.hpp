#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxio/tensor/payload.hpp"

// Conversion between any two numeric element types. Floats round; a value that an integer type cannot
// hold exactly, or an imaginary part that would be dropped, does not convert.
namespace onnxio::detail {

/// One element of any numeric type, held exactly.
struct Number {
    bool is_integer = false;
    bool is_negative = false;   ///< Of an integer.
    std::uint64_t integer = 0;  ///< Two's complement.
    double real = 0;            ///< Also set for an integer, though perhaps rounded.
    double imaginary = 0;
};

template <class T>
Number to_number(const T& value) noexcept {
    if constexpr (std::signed_integral<T>) {
        return {true, value < 0, static_cast<std::uint64_t>(value), static_cast<double>(value)};
    } else if constexpr (std::integral<T>) {
        return {true, false, value, static_cast<double>(value)};
    } else if constexpr (ComplexNumber<T>) {
        return {.real = static_cast<double>(value.real()), .imaginary = static_cast<double>(value.imag())};
    } else {
        return {.real = static_cast<double>(value)};
    }
}

inline double wide_real(std::uint64_t bits, unsigned width) noexcept {
    return width == 64 ? bit_cast<double>(bits)
                       : static_cast<double>(bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

inline Number read_number(const Payload& payload, std::size_t index) noexcept {
    const ElementType& type = element_type(payload.type);
    if (type.kind == ElementKind::complex) {
        return {.real = wide_real(payload.entry(2 * index), type.bits / 2),
                .imaginary = wide_real(payload.entry(2 * index + 1), type.bits / 2)};
    }
    const std::uint64_t bits = payload.element(index);
    const std::uint64_t sign = std::uint64_t{1} << (type.bits - 1);
    switch (type.kind) {
        case ElementKind::signed_integer:
            return to_number(static_cast<std::int64_t>((bits ^ sign) - sign));
        case ElementKind::unsigned_integer:
            return to_number(bits);
        case ElementKind::boolean:
            return to_number(bits != 0);
        default:
            return to_number(type.bits >= 32 ? wide_real(bits, type.bits)
                                             : decode_float(type.layout, static_cast<std::uint32_t>(bits)));
    }
}

/// The bits of `number` in an integer type.
inline std::optional<std::uint64_t> integer_bits(Number number, const ElementType& type) noexcept {
    if (!number.is_integer) {
        if (!(number.real >= -0x1p63 && number.real < 0x1p64) || std::trunc(number.real) != number.real) {
            return std::nullopt;
        }
        number = number.real < 0 ? to_number(static_cast<std::int64_t>(number.real))
                                 : to_number(static_cast<std::uint64_t>(number.real));
    }
    const bool is_signed = type.kind == ElementKind::signed_integer;
    const std::uint64_t mask = max_of<std::uint64_t> >> (64 - type.bits);
    const std::uint64_t largest = is_signed ? mask / 2 : mask;
    const bool fits =
        number.is_negative ? is_signed && ~number.integer <= largest : number.integer <= largest;
    return fits ? std::optional(number.integer & mask) : std::nullopt;
}

inline std::uint64_t wide_bits(double value, unsigned width) noexcept {
    return width == 64 ? bits_of(value) : bits_of(static_cast<float>(value));
}

/// The bits of `number` in a type that is neither complex nor a string.
inline std::optional<std::uint64_t> number_bits(const Number& number, const ElementType& type) noexcept {
    if (number.imaginary != 0) {
        return std::nullopt;
    }
    switch (type.kind) {
        case ElementKind::boolean:
            return number.real != 0 ? 1U : 0U;
        case ElementKind::real:
            return type.bits >= 32 ? wide_bits(number.real, type.bits)
                                   : encode_float(type.layout, number.real);
        default:
            return integer_bits(number, type);
    }
}

template <class T>
std::optional<T> from_number(const Number& number) noexcept {
    if constexpr (ComplexNumber<T>) {
        using Component = typename T::value_type;
        return T(static_cast<Component>(number.real), static_cast<Component>(number.imaginary));
    } else {
        const std::optional<std::uint64_t> bits = number_bits(number, element_type(element_type_of<T>));
        return bits ? std::optional(bit_cast<T>(static_cast<BitsOf<T>>(*bits))) : std::nullopt;
    }
}

/// Puts `number` into raw data that is zero there; false when it does not convert.
inline bool write_number(char* raw, std::size_t index, const ElementType& type,
                         const Number& number) noexcept {
    if (type.kind == ElementKind::complex) {
        const unsigned half = type.bits / 2;
        write_element(raw, 2 * index, half, wide_bits(number.real, half));
        write_element(raw, 2 * index + 1, half, wide_bits(number.imaginary, half));
        return true;
    }
    const std::optional<std::uint64_t> bits = number_bits(number, type);
    if (bits) {
        write_element(raw, index, type.bits, *bits);
    }
    return bits.has_value();
}

inline Error misfit_error(std::string_view name, std::size_t index, TensorProto::DataType type) {
    return tensor_error(name, concat("element ", index, " cannot be held exactly as ", type_name(type)),
                        ErrorKind::invalid_argument);
}

inline Error conversion_error(std::string_view name, TensorProto::DataType from, TensorProto::DataType to) {
    return tensor_error(name, concat(type_name(from), " values cannot be taken as ", type_name(to)),
                        ErrorKind::invalid_argument);
}

}  // namespace onnxio::detail
