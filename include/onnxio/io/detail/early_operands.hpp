#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxio/codec/detail/options.hpp"
#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/tensor_slots.hpp"

// The operands that a runtime reads while it loads a model, to infer shapes. It refuses a model that has
// one of them in a data file. This is all that saving knows of operators.
namespace onnxio::detail {

struct EarlyInputs {
    std::string_view op_type;
    std::size_t first;
    std::size_t last;
};

/// "Reduce" stands for each operator that starts so.
// clang-format off
inline constexpr EarlyInputs early_inputs[] = {
    {"AffineGrid", 1, 1}, {"BlackmanWindow", 0, 0}, {"CenterCropPad", 1, 1}, {"Col2Im", 1, 2},
    {"ConstantOfShape", 0, 0}, {"DFT", 1, 2}, {"Expand", 1, 1}, {"HammingWindow", 0, 0},
    {"HannWindow", 0, 0}, {"MelWeightMatrix", 0, 1}, {"OneHot", 0, 1}, {"Pad", 1, 3},
    {"Range", 0, 2}, {"Reduce", 1, 1}, {"Reshape", 1, 1}, {"Resize", 1, 3},
    {"STFT", 1, 1}, {"STFT", 3, 3}, {"Slice", 1, 4}, {"Split", 1, 1},
    {"SplitToSequence", 1, 1}, {"Squeeze", 1, 1}, {"Tile", 1, 1}, {"TopK", 1, 1},
    {"Unsqueeze", 1, 1}, {"Upsample", 1, 1},
};
// clang-format on

/// Finds those operands in a model. It goes by names alone, in any scope: a tensor too many stays inline,
/// which does no harm.
class EarlyOperands {
public:
    ONNXIO_COLD static void mark(const ModelProto& model, TensorSlots& slot_list) {
        EarlyOperands operands;
        for (const FunctionProto& function : model.functions) {
            operands.visit(function.node);
        }
        operands.visit(*model.graph);
        for (TensorSlot& slot : slot_list) {
            slot.must_be_inline = operands.tensors_.find(slot.tensor) != operands.tensors_.end();
        }
    }

private:
    /// What a function or an operator of another domain does with an input, we cannot tell.
    enum Use : std::size_t { not_read, maybe_read, surely_read };

    /// A list of sizes, or a few numbers such as scales.
    static bool is_like_operand(const TensorProto& tensor) noexcept {
        const bool is_index =
            tensor.data_type == TensorProto::INT64 || tensor.data_type == TensorProto::INT32;
        const std::int64_t longest = is_index ? std::int64_t{1} << 20U : 8;
        return tensor.dims.empty() || (tensor.dims.size() == 1 && tensor.dims[0] <= longest);
    }

    ONNXIO_COLD ONNXIO_NOINLINE std::size_t use_of(std::string_view name) const {
        const auto found = uses_.find(std::string(name));
        return found != uses_.end() ? found->second : std::size_t{not_read};
    }

    ONNXIO_COLD ONNXIO_NOINLINE void use_inputs(const NodeProto& node, std::size_t first, std::size_t last,
                                                std::size_t use) {
        for (std::size_t i = first; i <= last && i < node.input.size() && use != not_read; ++i) {
            std::size_t& known = uses_.insert({std::string(node.input[i]), use}).first->second;
            known = known > use ? known : use;
        }
    }

    ONNXIO_COLD void define(const TensorProto& tensor, std::size_t use) {
        if (use == surely_read || (use == maybe_read && is_like_operand(tensor))) {
            tensors_.insert({&tensor, nullptr});
        }
    }

    ONNXIO_COLD void visit(const GraphProto& graph) {
        visit(graph.node);
        for (const TensorProto& tensor : graph.initializer) {
            define(tensor, use_of(tensor.name));
        }
    }

    /// From the last node up, so that each value's readers come before it.
    ONNXIO_COLD ONNXIO_NOINLINE void visit(const std::vector<NodeProto>& nodes) {
        for (std::size_t i = nodes.size(); i-- > 0;) {
            const NodeProto& node = nodes[i];
            const std::string_view op_type = node.op_type;
            const std::string_view output = node.output.empty() ? "" : std::string_view(node.output[0]);
            const bool is_standard = node.domain.empty() || node.domain == "ai.onnx";
            for (const AttributeProto& attribute : node.attribute) {
                if (attribute.g.has_value()) {
                    visit(*attribute.g);
                } else if (attribute.t.has_value() && op_type == "Constant") {
                    define(*attribute.t, use_of(output));
                } else if (attribute.t.has_value() && (!is_standard || op_type == "ConstantOfShape")) {
                    define(*attribute.t, maybe_read);
                }
            }
            if (!is_standard) {
                use_inputs(node, 0, node.input.size(), maybe_read);
            } else if (op_type == "Identity" || op_type.starts_with("Cast") || op_type == "Dropout") {
                use_inputs(node, 0, 0, use_of(output));  // an optimiser may drop the node, and infer again
            }
            const std::string_view family = op_type.starts_with("Reduce") ? "Reduce" : op_type;
            for (const EarlyInputs& early : early_inputs) {
                if (early.op_type == family) {
                    use_inputs(node, early.first, early.last, surely_read);
                }
            }
        }
    }

    NumberedNames uses_;
    StandIns tensors_;  ///< As a set.
};

}  // namespace onnxio::detail
