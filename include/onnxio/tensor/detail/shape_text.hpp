#pragma once

#include <string>
#include <string_view>

#include "onnxio/core/detail/text.hpp"
#include "onnxio/schema/type.hpp"
#include "onnxio/tensor/element_type.hpp"

namespace onnxio::detail {

inline std::string dimension_text(const TensorShapeProto::Dimension& dim) {
    if (dim.has_dim_value()) {
        return concat(dim.dim_value());
    }
    return dim.dim_param().empty() ? "?" : printable(dim.dim_param());
}

inline std::string tensor_type_text(TensorProto::DataType element, const Box<TensorShapeProto>& shape) {
    if (!shape.has_value()) {
        return concat(type_name(element), "[...]");
    }
    std::string text = concat(type_name(element), '[');
    std::string_view separator;
    for (const TensorShapeProto::Dimension& dim : shape->dim) {
        text += concat(separator, dimension_text(dim));
        separator = ",";
    }
    return text + ']';
}

}  // namespace onnxio::detail
