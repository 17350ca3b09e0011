#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/graph/detail/name_table.hpp"
#include "onnxio/graph/detail/text.hpp"
#include "onnxio/shapes/detail/rules/containers.hpp"
#include "onnxio/shapes/detail/rules/control_flow.hpp"
#include "onnxio/shapes/detail/rules/convolution.hpp"
#include "onnxio/shapes/detail/rules/elementwise.hpp"
#include "onnxio/shapes/detail/rules/generators.hpp"
#include "onnxio/shapes/detail/rules/image.hpp"
#include "onnxio/shapes/detail/rules/indexing.hpp"
#include "onnxio/shapes/detail/rules/layers.hpp"
#include "onnxio/shapes/detail/rules/layout.hpp"
#include "onnxio/shapes/detail/rules/matrix.hpp"
#include "onnxio/shapes/detail/rules/microsoft.hpp"
#include "onnxio/shapes/detail/rules/ml.hpp"
#include "onnxio/shapes/detail/rules/reduction.hpp"
#include "onnxio/shapes/detail/rules/signal.hpp"
#include "onnxio/shapes/detail/rules/strings.hpp"
#include "onnxio/shapes/detail/rules/training.hpp"
#include "onnxio/shapes/detail/rules/transformers.hpp"

namespace onnxio::detail::inference {

struct Family {
    std::string_view domain;
    std::span<const BuiltIn> rules;
};

inline constexpr Family families[] = {
    {"", container_rules},
    {"", control_flow_rules},
    {"", convolution_rules},
    {"", elementwise_rules},
    {"", generator_rules},
    {"", image_rules},
    {"", indexing_rules},
    {"", layer_rules},
    {"", layout_rules},
    {"", matrix_rules},
    {"", reduction_rules},
    {"", signal_rules},
    {"", string_rules},
    {"ai.onnx.ml", ml_rules},
    {"ai.onnx.preview", preview_rules},
    {"ai.onnx.preview.training", training_rules},
    {"com.microsoft", microsoft_rules},
    {"com.microsoft", transformer_rules},
};

inline std::vector<std::string_view> op_types(const BuiltIn& row) {
    std::vector<std::string_view> names;
    for (std::string_view rest = row.op_types; !rest.empty();) {
        names.push_back(take_until(rest, " "));
    }
    return names;
}

using Infer = std::function<void(Context&)>;

/// Rules by domain and operator.
class RuleTable {
public:
    /// Replaces any earlier rule. The names must outlive the table.
    void add(std::string_view domain, std::string_view op_type, Infer infer) {
        domains_[domain][op_type] = std::move(infer);
    }

    const Infer* find(std::string_view domain, std::string_view op_type) const noexcept {
        const NameMap<Infer>* rules = domains_.find(domain);
        return rules != nullptr ? rules->find(op_type) : nullptr;
    }

private:
    NameMap<NameMap<Infer>> domains_;
};

inline const RuleTable& built_in_rules() {
    static const RuleTable rules = [] {
        RuleTable table;
        for (const Family& family : families) {
            for (const BuiltIn& row : family.rules) {
                for (const std::string_view op_type : op_types(row)) {
                    table.add(family.domain, op_type, row.infer);
                }
            }
        }
        return table;
    }();
    return rules;
}

}  // namespace onnxio::detail::inference
