#pragma once

#include <optional>
#include <string_view>

#include "onnxio/eval/detail/layout.hpp"
#include "onnxio/eval/detail/math.hpp"

// The standard operators that shapes are computed with. Both inference and `simplify` use their kernels.
namespace onnxio::detail::eval {

inline std::optional<Kernel> find_kernel(std::string_view op_type) noexcept {
    using Work = Kernel::Work;
    static constexpr Kernel kernels[] = {
        {"Cast", Work::exact, cast},
        {"CastLike", Work::exact, cast},
        {"Concat", Work::moves_all, concatenate},
        {"ConstantOfShape", Work::exact, constant_of_shape},
        {"Expand", Work::moves_first, expand},
        {"Flatten", Work::moves_first, share},
        {"Gather", Work::moves_first, gather},
        {"Identity", Work::moves_first, share},
        {"Range", Work::exact, range},
        {"ReduceMax", Work::exact, [](Call& call) { return reduce(call, "Max"); }},
        {"ReduceMin", Work::exact, [](Call& call) { return reduce(call, "Min"); }},
        {"ReduceProd", Work::rounds, [](Call& call) { return reduce(call, "Mul"); }},
        {"ReduceSum", Work::rounds, [](Call& call) { return reduce(call, "Add"); }},
        {"Reshape", Work::moves_first, share},
        {"Slice", Work::moves_first, slice},
        {"Split", Work::moves_first, split},
        {"Squeeze", Work::moves_first, share},
        {"Tile", Work::moves_first, tile},
        {"Transpose", Work::moves_first, transpose},
        {"Unsqueeze", Work::moves_first, share},
        {"Where", Work::exact, where},
    };
    for (const Kernel& kernel : kernels) {
        if (kernel.op_type == op_type) {
            return kernel;
        }
    }
    if (const Operation* operation = find_operation(op_type)) {
        return Kernel{operation->name, operation->is_exact ? Work::exact : Work::rounds, elementwise};
    }
    return std::nullopt;
}

}  // namespace onnxio::detail::eval
