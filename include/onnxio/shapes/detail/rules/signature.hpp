#pragma once

#include <cstddef>
#include <optional>

#include "onnxio/ops/detail/typing.hpp"
#include "onnxio/shapes/context.hpp"

// What an operator's signature alone says about its outputs.
namespace onnxio::detail::inference {

using shapes::Context;

class TypedContext final : public signatures::TypedNode {
public:
    explicit TypedContext(Context& node) noexcept : node_(node) {}

    std::size_t input_count() const override { return node_.input_count(); }

    std::optional<ops::ValueType> input_type(std::size_t position) const override {
        return node_.has_input(position) ? std::optional(ops::ValueType{node_.type(position)}) : std::nullopt;
    }

    const AttributeProto* attribute(const ops::Attribute& declared) const override {
        return node_.has_attribute(declared.name) ? &node_.attribute(declared.name, declared.type) : nullptr;
    }

private:
    Context& node_;
};

inline ops::ValueType signature_type(Context& node, std::size_t output) {
    const ops::Signature* signature = node.view().signature();
    return signature != nullptr ? signatures::output_type(*signature, output, TypedContext(node))
                                : ops::ValueType();
}

/// Sets an output that has the element type which the signature gives it.
inline void set_shape(Context& node, std::size_t output, const Shape& shape) {
    node.set_output(output, signature_type(node, output).element, shape);
}

/// Omitted inputs do not count.
inline Shape broadcast_inputs(Context& node) {
    Shape shape = node.shape(0);
    for (std::size_t i = 1; i < node.input_count(); ++i) {
        shape = node.has_input(i) ? node.broadcast(shape, node.shape(i)) : shape;
    }
    return shape;
}

/// Stands in for a rule, and says whether it could tell the shapes too. ONNX Runtime may have changed its
/// own operators since, so their signatures prove nothing.
inline bool infer_from_signature(Context& node) {
    const ops::Signature* signature = node.view().signature();
    if (signature == nullptr || signature->since > node.opset() || signature->is(ops::Trait::unofficial)) {
        return false;
    }
    const bool is_elementwise = signature->is(ops::Trait::elementwise);
    const Shape shape = is_elementwise ? broadcast_inputs(node) : Shape();
    for (std::size_t i = 0; i < node.output_count(); ++i) {
        const ops::ValueType type = signature_type(node, i);
        if (type.is_known() && type.container == ops::Container::tensor) {
            node.set_output(i, type.element, shape);
        }
    }
    return is_elementwise;
}

}  // namespace onnxio::detail::inference
