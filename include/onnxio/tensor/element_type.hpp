#pragma once

#include <cstddef>
#include <iterator>
#include <optional>
#include <string_view>

#include "onnxio/tensor/detail/element_types.hpp"

namespace onnxio {

/// The ONNX type that stores `T` exactly.
template <class T>
inline constexpr TensorProto::DataType element_type_of = detail::data_type_for<T>();

/// A C++ type that tensors are read as and made from: `bool`, an integer, `float`, `double`, `Float16`,
/// `BFloat16`, `std::complex`, or a string.
template <class T>
concept Element = (element_type_of<T> != TensorProto::UNDEFINED);

/// "float", "int4"; "undefined" for a type that the schema does not list.
constexpr std::string_view type_name(TensorProto::DataType type) noexcept {
    return detail::element_type(type).name;
}

/// The reverse of `type_name`.
constexpr std::optional<TensorProto::DataType> find_type(std::string_view name) noexcept {
    for (std::size_t code = 1; code < std::size(detail::element_types); ++code) {
        if (detail::element_types[code].name == name) {
            return static_cast<TensorProto::DataType>(code);
        }
    }
    return std::nullopt;
}

/// The size of one element in `raw_data`; zero for strings and undefined types.
constexpr unsigned bit_width(TensorProto::DataType type) noexcept {
    return detail::element_type(type).bits;
}

}  // namespace onnxio
