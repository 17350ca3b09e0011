#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "onnxio/core/detail/string_lists.hpp"
#include "onnxio/graph/attribute.hpp"

// Nodes and typed values in one expression.
namespace onnxio {

/// One dimension as an argument: a size, a symbol, or unknown (`{}` or a negative size).
class DimSpec {
public:
    DimSpec() = default;

    template <std::integral Size>
    DimSpec(Size size) {
        if (static_cast<std::int64_t>(size) >= 0) {
            dim_.value = static_cast<std::int64_t>(size);
        }
    }

    template <StringLike Symbol>
    DimSpec(const Symbol& symbol) : dim_{.value = String(symbol)} {}

    const TensorShapeProto::Dimension& proto() const noexcept { return dim_; }

private:
    TensorShapeProto::Dimension dim_;
};

/// A shape as an argument: `{"batch", 3, -1}`, a vector of sizes, or `{}` for a scalar.
class ShapeSpec {
public:
    ShapeSpec() = default;
    ShapeSpec(TensorShapeProto shape) : shape_(std::move(shape)) {}
    ShapeSpec(std::initializer_list<DimSpec> dims) : ShapeSpec(std::vector<DimSpec>(dims)) {}

    template <std::convertible_to<DimSpec> Dim>
    ShapeSpec(const std::vector<Dim>& dims) {
        for (const Dim& dim : dims) {
            shape_.dim.push_back(DimSpec(dim).proto());
        }
    }

    const TensorShapeProto& proto() const noexcept { return shape_; }

private:
    TensorShapeProto shape_;
};

/// A tensor of unknown rank.
inline TypeProto make_tensor_type(TensorProto::DataType element_type) {
    return {.value = TypeProto::Tensor{.elem_type = element_type}};
}

inline TypeProto make_tensor_type(TensorProto::DataType element_type, const ShapeSpec& shape) {
    return {.value = TypeProto::Tensor{.elem_type = element_type, .shape = shape.proto()}};
}

/// A tensor of unknown rank.
inline ValueInfoProto make_tensor_value_info(String name, TensorProto::DataType element_type) {
    return {.name = std::move(name), .type = make_tensor_type(element_type)};
}

inline ValueInfoProto make_tensor_value_info(String name, TensorProto::DataType element_type,
                                             const ShapeSpec& shape) {
    return {.name = std::move(name), .type = make_tensor_type(element_type, shape)};
}

inline NodeProto make_node(String op_type, std::vector<String> inputs, std::vector<String> outputs,
                           std::vector<AttributeProto> attributes = {}, String name = {},
                           String domain = {}) {
    return {.input = std::move(inputs),
            .output = std::move(outputs),
            .name = std::move(name),
            .op_type = std::move(op_type),
            .attribute = std::move(attributes),
            .domain = std::move(domain)};
}

/// The same with any ranges of strings, one of which may be a braced list.
template <StringRange Inputs = std::vector<String>, StringRange Outputs = std::vector<String>>
    requires detail::NeedCopying<String, Inputs, Outputs>
NodeProto make_node(String op_type, Inputs&& inputs, Outputs&& outputs,
                    std::vector<AttributeProto> attributes = {}, String name = {}, String domain = {}) {
    return make_node(std::move(op_type), detail::copy_strings<String>(inputs),
                     detail::copy_strings<String>(outputs), std::move(attributes), std::move(name),
                     std::move(domain));
}

}  // namespace onnxio
