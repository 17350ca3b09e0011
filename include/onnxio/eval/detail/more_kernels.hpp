#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

#include "onnxio/eval/detail/indexing.hpp"
#include "onnxio/eval/detail/resample.hpp"
#include "onnxio/eval/detail/sums.hpp"

// The operators that exporters apply to weights, masks and tables. Shapes seldom depend on them, so only
// `simplify` compiles their kernels. `DequantizeLinear` is absent: folding it would undo a quantization.
namespace onnxio::detail::eval {

inline bool map_reals(Call& call, double (*function)(double)) {
    std::size_t index = 0;
    return is_plain_real(call[0].type) &&
           call.filler.generate(call.result(), [&] { return unless_nan(function(call[0][index++].real)); });
}

inline bool holds(const Array& array, double number) {
    for (std::size_t i = 0; i < array.size(); ++i) {
        if (array[i].real == number) {
            return true;
        }
    }
    return false;
}

/// For a bound that is omitted, some runtimes take the largest finite number, and others none.
inline bool clip(Call& call) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Array& result = call.result();
    result.data = call[0].data;
    const auto limit = [&](std::size_t input, std::string_view name, std::string_view operation) {
        Array bound = call[input];
        if (call.attribute(name) != nullptr) {
            bound = {result.type};
            if (!call.filler.generate(bound, [&] { return to_number(call.real(name)); })) {
                return false;
            }
        }
        if (bound.type == TensorProto::UNDEFINED) {
            return !is_plain_real(result.type) || !holds(result, name == "min" ? -infinity : infinity);
        }
        return bound.size() == 1 && combine(call, *find_operation(operation), Array(result), bound);
    };
    return limit(1, "min", "Max") && limit(2, "max", "Min");
}

inline std::optional<Kernel> find_further_kernel(std::string_view op_type) noexcept {
    using Work = Kernel::Work;
    static constexpr auto scatter_elements = [](Call& call) {
        return call[1].dims == call[2].dims && scatter_runs(call, element_positions(call));
    };
    static constexpr Kernel kernels[] = {
        {"ArgMax", Work::exact, [](Call& call) { return place_of_extreme(call, "Greater"); }},
        {"ArgMin", Work::exact, [](Call& call) { return place_of_extreme(call, "Less"); }},
        {"Atan", Work::rounds,
         [](Call& call) { return map_reals(call, [](double x) { return std::atan(x); }); }},
        {"Clip", Work::exact, clip},
        {"CumSum", Work::rounds, running_sum},
        {"Erf", Work::rounds,
         [](Call& call) { return map_reals(call, [](double x) { return std::erf(x); }); }},
        {"EyeLike", Work::exact, eye_like},
        {"GatherElements", Work::exact,
         [](Call& call) { return gather_runs(call, element_positions(call)); }},
        {"GatherND", Work::exact, [](Call& call) { return gather_runs(call, slice_positions(call)); }},
        {"Gemm", Work::rounds, gemm},
        {"MatMul", Work::rounds, matrix_product},
        {"NonZero", Work::exact, non_zero, true},
        {"OneHot", Work::exact, one_hot},
        {"Pad", Work::exact, pad},
        {"ReduceMean", Work::rounds, mean},
        {"Resize", Work::rounds, resize},
        {"Scatter", Work::exact, scatter_elements},
        {"ScatterElements", Work::exact, scatter_elements},
        {"ScatterND", Work::exact, [](Call& call) { return scatter_runs(call, slice_positions(call)); }},
        {"Sigmoid", Work::rounds,
         [](Call& call) { return map_reals(call, [](double x) { return 1 / (1 + std::exp(-x)); }); }},
        {"Tan", Work::rounds,
         [](Call& call) { return map_reals(call, [](double x) { return std::tan(x); }); }},
        {"Trilu", Work::exact, triangle},
    };
    for (const Kernel& kernel : kernels) {
        if (kernel.op_type == op_type) {
            return kernel;
        }
    }
    return std::nullopt;
}

}  // namespace onnxio::detail::eval
