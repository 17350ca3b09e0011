#pragma once

#include <cstdint>
#include <string>

#include "onnxio/schema/type.hpp"
#include "onnxio/tensor/detail/shape_text.hpp"
#include "onnxio/tensor/element_type.hpp"

namespace onnxio {

/// A type for people to read, on one printable line: `float[N,3]`, `seq(map(int64,float[]))`.
/// A scalar is `float[]`, an unknown rank `float[...]`, and an unknown dimension or type `?`.
inline std::string to_string(const TypeProto& type) {
    using detail::concat;
    if (type.has_tensor_type()) {
        return detail::tensor_type_text(type.tensor_type().elem_type, type.tensor_type().shape);
    }
    if (type.has_sparse_tensor_type()) {
        const TypeProto::SparseTensor& sparse = type.sparse_tensor_type();
        return concat("sparse_tensor(", detail::tensor_type_text(sparse.elem_type, sparse.shape), ')');
    }
    if (type.has_sequence_type()) {
        return concat("seq(", to_string(*type.sequence_type().elem_type), ')');
    }
    if (type.has_optional_type()) {
        return concat("optional(", to_string(*type.optional_type().elem_type), ')');
    }
    if (type.has_map_type()) {
        const TypeProto::Map& map = type.map_type();
        return concat("map(", type_name(map.key_type), ',', to_string(*map.value_type), ')');
    }
    if (type.has_opaque_type()) {
        const TypeProto::Opaque& opaque = type.opaque_type();
        return detail::printable(concat("opaque(", opaque.domain, ',', opaque.name, ')'));
    }
    return "?";
}

/// The type that a tensor has, which `to_string` spells.
inline TypeProto type_of(const TensorProto& tensor) {
    TypeProto type;
    type.edit_tensor_type().elem_type = tensor.data_type;
    TensorShapeProto& shape = type.edit_tensor_type().shape.edit();
    for (const std::int64_t dim : tensor.dims) {
        shape.dim.push_back({.value = dim});
    }
    return type;
}

}  // namespace onnxio
