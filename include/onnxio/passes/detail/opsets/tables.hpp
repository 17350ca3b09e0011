#pragma once

#include <span>
#include <string_view>

#include "onnxio/passes/detail/opsets/adapters/arithmetic.hpp"
#include "onnxio/passes/detail/opsets/adapters/axes.hpp"
#include "onnxio/passes/detail/opsets/adapters/control.hpp"
#include "onnxio/passes/detail/opsets/adapters/layers.hpp"
#include "onnxio/passes/detail/opsets/adapters/layout.hpp"
#include "onnxio/passes/detail/opsets/adapters/pools.hpp"
#include "onnxio/passes/detail/opsets/adapters/resampling.hpp"
#include "onnxio/passes/detail/opsets/expansions/attention.hpp"
#include "onnxio/passes/detail/opsets/expansions/elementwise.hpp"
#include "onnxio/passes/detail/opsets/expansions/layout.hpp"
#include "onnxio/passes/detail/opsets/expansions/normalizations.hpp"
#include "onnxio/passes/detail/opsets/expansions/withdrawn.hpp"

namespace onnxio::detail::opsets {

using StepFunction = void (*)(Step&);

inline StepFunction find_adapter(const Step& step) {
    constexpr std::span<const Adapter> tables[] = {arithmetic_adapters, axis_adapters,   control_adapters,
                                                   layer_adapters,      layout_adapters, pool_adapters,
                                                   resampling_adapters};
    for (const std::span<const Adapter> table : tables) {
        for (const Adapter& adapter : table) {
            if (adapter.since == step.newer().since && is_listed(step.newer().name, adapter.op_types)) {
                return step.is_up() ? adapter.up : adapter.down;
            }
        }
    }
    return nullptr;
}

inline StepFunction find_expansion(std::string_view op_type) {
    constexpr std::span<const Expansion> tables[] = {attention_expansions, elementwise_expansions,
                                                     layout_expansions, normalization_expansions,
                                                     withdrawn_expansions};
    for (const std::span<const Expansion> table : tables) {
        for (const Expansion& expansion : table) {
            if (is_listed(op_type, expansion.op_types)) {
                return expansion.expand;
            }
        }
    }
    return nullptr;
}

/// The operator that this one took over from, or nothing.
inline std::string_view predecessor_of(std::string_view op_type) noexcept {
    return op_type == "Resize" ? "Upsample" : op_type == "ScatterElements" ? "Scatter" : "";
}

}  // namespace onnxio::detail::opsets
