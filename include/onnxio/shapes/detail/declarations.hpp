#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/symbols.hpp"
#include "onnxio/shapes/detail/lattice.hpp"

// The types that a model declares, as inference works with them.
namespace onnxio::detail::inference {

/// A symbol is repeated for every value that has it, so a long one would blow up the model.
inline constexpr std::size_t longest_symbol = 256;

/// Exporters write -1, "", "?" and "None" for any size at all, so none of them is a number or a symbol.
inline Dim declared_dim(const TensorShapeProto::Dimension& dim, bool with_symbols = true) {
    if (dim.has_dim_value()) {
        return dim.dim_value() >= 0 ? Dim(dim.dim_value()) : Dim();
    }
    return with_symbols && is_symbol(dim) && dim.dim_param().size() <= longest_symbol ? Dim(dim.dim_param())
                                                                                      : Dim();
}

inline Shape declared_shape(const Box<TensorShapeProto>& shape, bool with_symbols) {
    if (!shape.has_value() || std::cmp_greater(shape->dim.size(), Shape::max_rank)) {
        return {};
    }
    std::vector<Dim> dims;
    dims.reserve(shape->dim.size());
    for (const TensorShapeProto::Dimension& dim : shape->dim) {
        dims.push_back(declared_dim(dim, with_symbols));
    }
    return Shape(std::move(dims));
}

inline Type declared_type(const TypeProto& type, bool with_symbols = true) {
    if (type.has_tensor_type()) {
        const TypeProto::Tensor& tensor = type.tensor_type();
        return Type::tensor(tensor.elem_type, declared_shape(tensor.shape, with_symbols));
    }
    if (type.has_sparse_tensor_type()) {
        const TypeProto::SparseTensor& tensor = type.sparse_tensor_type();
        return {Type::Kind::sparse_tensor, tensor.elem_type, declared_shape(tensor.shape, with_symbols)};
    }
    if (type.has_sequence_type()) {
        return Type::sequence(declared_type(*type.sequence_type().elem_type, with_symbols));
    }
    if (type.has_map_type()) {
        return Type::map(type.map_type().key_type, declared_type(*type.map_type().value_type, with_symbols));
    }
    if (type.has_optional_type()) {
        return Type::optional(declared_type(*type.optional_type().elem_type, with_symbols));
    }
    return {type.has_opaque_type() ? Type::Kind::opaque : Type::Kind::unknown};
}

/// Whether a declaration of this type would be valid, which takes an element type.
inline bool is_declarable(const Type& type) {
    const bool has_element = type.element != TensorProto::UNDEFINED;
    switch (type.kind) {
        case Type::Kind::sequence:
        case Type::Kind::optional:
            return is_declarable(type.item());
        case Type::Kind::map:
            return has_element && is_declarable(type.item());
        default:
            return has_element;
    }
}

}  // namespace onnxio::detail::inference
