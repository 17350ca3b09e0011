#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/shapes/detail/built_in.hpp"
#include "onnxio/shapes/detail/follow.hpp"
#include "onnxio/shapes/detail/one_node.hpp"

// The bodies of `one_node.hpp`.
namespace onnxio::detail::inference {

inline bool has_required_inputs(const ops::NodeView& node, const std::vector<const Value*>& inputs) {
    const std::vector<ops::Parameter>& wanted = node.signature()->inputs;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (!wanted[i].is_optional && (i >= inputs.size() || inputs[i] == nullptr)) {
            return false;
        }
    }
    return true;
}

/// The step has no outputs where the rule does not accept the node.
inline Step apply_built_in(const ops::NodeView& node, std::vector<const Value*> inputs) {
    const NodeProto& proto = node.proto();
    const Infer* rule = built_in_rules().find(canonical_domain(proto.domain), proto.op_type);
    bool is_plain = rule != nullptr && node.signature() != nullptr && has_required_inputs(node, inputs);
    Step step;
    step.view = node;
    step.inputs = std::move(inputs);
    step.descend = [](std::size_t, const std::vector<Value>&, bool) { return std::vector<Value>(); };
    for (const AttributeProto& attribute : proto.attribute) {
        is_plain = is_plain && attribute.ref_attr_name.empty();
        step.attributes.push_back(&attribute);
    }
    if (is_plain) {
        step.outputs.resize(proto.output.size());
        Context context(step);
        (*rule)(context);
        refuse_negative_sizes(step);
        step.outputs.resize(step.failure.empty() ? step.outputs.size() : 0);
    }
    return step;
}

/// `Shape` and `Size` need no kernel, since their rules give the elements.
ONNXIO_API bool can_evaluate(std::string_view op_type) noexcept {
    return op_type == "Shape" || op_type == "Size" || eval::find_kernel(op_type).has_value();
}

ONNXIO_API std::vector<eval::Array> evaluate(const ops::NodeView& node,
                                             std::vector<const eval::Array*> inputs,
                                             const eval::Filler& filler, const eval::Kernel* further) {
    const std::optional<eval::Kernel> kernel =
        further != nullptr ? *further : eval::find_kernel(node.proto().op_type);
    std::vector<Value> values(inputs.size());
    std::vector<const Value*> given(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (const eval::Array* input = inputs[i]) {
            const bool is_moved = kernel && kernel->moves(i);
            values[i] = is_moved ? Value{Type::tensor(input->type, Shape::of(input->dims))}
                                 : value_of(eval::to_tensor(*input));
            given[i] = &values[i];
        }
    }
    const Step step = apply_built_in(node, std::move(given));
    eval::Call call{node, step.attributes, std::move(inputs), {}, filler};
    for (const Value& output : step.outputs) {
        const Shape shape = kernel && kernel->finds_dims ? Shape::scalar() : output.type.shape;
        auto result = kernel ? blank_array(output.type.element, shape) : array_of(output);
        if (!result) {
            return {};
        }
        call.results.push_back(std::move(*result));
    }
    const bool is_filled = !call.results.empty() && (!kernel || kernel->fill(call));
    return is_filled ? std::move(call.results) : std::vector<eval::Array>();
}

}  // namespace onnxio::detail::inference
