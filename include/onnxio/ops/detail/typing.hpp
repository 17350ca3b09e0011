#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxio/graph/attribute.hpp"
#include "onnxio/ops/signature.hpp"
#include "onnxio/tensor/element_type.hpp"

// The types of a node's outputs, as far as its signature tells them.
namespace onnxio::detail::signatures {

/// An integer or a string names an element type, unless it is the value of a `Constant`. Any other attribute
/// has one. Nothing for the number 0, which stands for "not set".
inline std::optional<TensorProto::DataType> element_in(std::string_view name, const AttributeProto& value) {
    const bool is_constant = name.starts_with("value");
    switch (value.ref_attr_name.empty() ? attribute_type(value) : AttributeProto::UNDEFINED) {
        case AttributeProto::INT:
            if (is_constant) {
                return TensorProto::INT64;
            }
            if (value.i < 0 || value.i > max_of<std::int32_t>) {
                return TensorProto::UNDEFINED;
            }
            return value.i != 0 ? std::optional(static_cast<TensorProto::DataType>(value.i.value()))
                                : std::nullopt;
        case AttributeProto::STRING:
            return is_constant ? TensorProto::STRING
                               : find_type(to_lower(value.s)).value_or(TensorProto::UNDEFINED);
        case AttributeProto::TENSOR:
            return value.t->data_type.value();
        case AttributeProto::SPARSE_TENSOR:
            return value.sparse_tensor->values->data_type.value();
        case AttributeProto::FLOAT:
        case AttributeProto::FLOATS:
            return TensorProto::FLOAT;
        case AttributeProto::INTS:
            return TensorProto::INT64;
        case AttributeProto::STRINGS:
            return is_constant || !value.strings.empty() ? std::optional(TensorProto::STRING) : std::nullopt;
        default:
            return TensorProto::UNDEFINED;
    }
}

/// What typing asks of a node.
class TypedNode {
public:
    virtual std::size_t input_count() const = 0;
    /// Nothing where the input is omitted.
    virtual std::optional<ops::ValueType> input_type(std::size_t position) const = 0;
    /// Null where the node does not have it.
    virtual const AttributeProto* attribute(const ops::Attribute& declared) const = 0;

protected:
    ~TypedNode() = default;
};

/// The type of the inputs that share a variable; nothing where the node has none of them.
inline std::optional<ops::ValueType> bound_type(const ops::Signature& signature, std::string_view variable,
                                                const TypedNode& node) {
    std::optional<ops::ValueType> bound;
    for (std::size_t i = 0; i < node.input_count() && !(bound && bound->is_known()); ++i) {
        const ops::Parameter* input = signature.input(i);
        if (input != nullptr && !input->is_mixed && signature.variables[input->variable].name == variable) {
            const std::optional<ops::ValueType> type = node.input_type(i);
            bound = type ? type : bound;
        }
    }
    return bound;
}

/// Nothing where the node lacks this source.
inline std::optional<TensorProto::DataType> element_from(const ops::Signature& signature,
                                                         std::string_view source, const TypedNode& node) {
    if (const ops::Attribute* declared = signature.attribute(source)) {
        const AttributeProto* value = node.attribute(*declared);
        value = value != nullptr ? value : find_attribute(signature.defaults, source);
        if (value == nullptr) {
            return std::nullopt;
        }
        return attribute_type(*value) == declared->type ? element_in(source, *value) : TensorProto::UNDEFINED;
    }
    const std::optional<ops::ValueType> bound = bound_type(signature, source, node);
    return bound ? bound->element : find_type(source);
}

inline ops::ValueType output_type(const ops::Signature& signature, std::size_t position,
                                  const TypedNode& node) {
    const ops::Parameter* output = signature.output(position);
    if (output == nullptr || output->is_mixed) {
        return {};
    }
    const ops::TypeVariable& variable = signature.variables[output->variable];
    const std::optional<ops::ValueType> bound = bound_type(signature, variable.name, node);
    if (bound && bound->is_known() && variable.types.contains(*bound)) {
        return *bound;
    }
    const ops::ValueType common = variable.types.common();
    for (const std::string_view source : variable.sources) {
        // An input of unknown type leaves only the attributes to go by.
        if (bound && signature.attribute(source) == nullptr) {
            break;
        }
        if (const std::optional<TensorProto::DataType> element = element_from(signature, source, node)) {
            return {*element, common.container};
        }
    }
    return common.is_known() ? common : bound.value_or(ops::ValueType());
}

}  // namespace onnxio::detail::signatures
