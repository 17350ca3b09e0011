#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/simplify/evaluate_layout.hpp"
#include "onnxio/passes/detail/simplify/evaluate_math.hpp"

// Runs one standard operator on constants. `DequantizeLinear` is absent on purpose: folding it would
// undo a model's quantization.
namespace onnxio::detail::simplifying {

struct Kernel {
    std::string_view op_type;
    Outcome (*run)(Call& call);
};

inline const Kernel* find_kernel(std::string_view op_type) noexcept {
    static constexpr Kernel kernels[] = {
        {"Cast", cast},
        {"CastLike", cast_like},
        {"Concat", concatenate},
        {"ConstantOfShape", constant_of_shape},
        {"Expand", expand},
        {"Flatten", flatten},
        {"Gather", gather},
        {"Identity", identity},
        {"Range", range},
        {"ReduceMax", [](Call& call) { return reduce(call, "Max"); }},
        {"ReduceMin", [](Call& call) { return reduce(call, "Min"); }},
        {"ReduceProd", [](Call& call) { return reduce(call, "Mul"); }},
        {"ReduceSum", [](Call& call) { return reduce(call, "Add"); }},
        {"Reshape", reshape},
        {"Shape", [](Call& call) { return shape_of(call, call[0].dims); }},
        {"Size", [](Call& call) { return size_of(call, call[0].dims); }},
        {"Slice", slice},
        {"Squeeze", squeeze},
        {"Tile", tile},
        {"Transpose", transpose},
        {"Unsqueeze", unsqueeze},
        {"Where", where},
    };
    for (const Kernel& kernel : kernels) {
        if (kernel.op_type == op_type) {
            return &kernel;
        }
    }
    return nullptr;
}

inline bool can_evaluate(std::string_view op_type) noexcept {
    return op_type == "Split" || find_kernel(op_type) != nullptr || find_operation(op_type) != nullptr;
}

inline Outcome evaluate_single(Call& call) {
    if (const Operation* operation = find_operation(call.node().op_type)) {
        return elementwise(call, *operation);
    }
    const Kernel* kernel = find_kernel(call.node().op_type);
    return kernel != nullptr ? kernel->run(call) : std::nullopt;
}

/// A result for each output of the node, or none at all.
inline std::vector<Array> evaluate(Call& call) {
    const std::size_t outputs = call.node().output.size();
    std::vector<Array> results;
    if (!call.has_required_inputs() || outputs == 0) {
        return results;
    }
    if (call.node().op_type == "Split") {
        results = split(call);
    } else if (Outcome result = evaluate_single(call)) {
        results.push_back(std::move(*result));
    }
    if (call.is_spoiled() || results.size() != outputs) {
        results.clear();
    }
    return results;
}

}  // namespace onnxio::detail::simplifying
