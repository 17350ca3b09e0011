#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

#include "onnxio/graph/name_table.hpp"
#include "onnxio/graph/shapes/rules/containers.hpp"
#include "onnxio/graph/shapes/rules/control_flow.hpp"
#include "onnxio/graph/shapes/rules/convolution.hpp"
#include "onnxio/graph/shapes/rules/elementwise.hpp"
#include "onnxio/graph/shapes/rules/generators.hpp"
#include "onnxio/graph/shapes/rules/image.hpp"
#include "onnxio/graph/shapes/rules/indexing.hpp"
#include "onnxio/graph/shapes/rules/layers.hpp"
#include "onnxio/graph/shapes/rules/layout.hpp"
#include "onnxio/graph/shapes/rules/matrix.hpp"
#include "onnxio/graph/shapes/rules/ml.hpp"
#include "onnxio/graph/shapes/rules/reduction.hpp"
#include "onnxio/graph/shapes/rules/signal.hpp"
#include "onnxio/graph/shapes/rules/strings.hpp"
#include "onnxio/graph/shapes/rules/training.hpp"

namespace onnxio::detail::inference {

using Infer = std::function<void(Context&)>;

/// Rules by domain and operator.
class RuleTable {
public:
    /// Replaces any earlier rule. The names must outlive the table.
    void add(std::string_view domain, std::string_view op_type, Infer infer) {
        domains_[domain][op_type] = std::move(infer);
    }

    void add(std::string_view domain, std::span<const BuiltIn> family) {
        for (const BuiltIn& row : family) {
            for (std::string_view rest = row.op_types; !rest.empty();) {
                const std::string_view op_type = rest.substr(0, rest.find(' '));
                add(domain, op_type, row.infer);
                rest.remove_prefix((std::min)(rest.size(), op_type.size() + 1));
            }
        }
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
        table.add("", container_rules);
        table.add("", control_flow_rules);
        table.add("", convolution_rules);
        table.add("", elementwise_rules);
        table.add("", generator_rules);
        table.add("", image_rules);
        table.add("", indexing_rules);
        table.add("", layer_rules);
        table.add("", layout_rules);
        table.add("", matrix_rules);
        table.add("", reduction_rules);
        table.add("", signal_rules);
        table.add("", string_rules);
        table.add("ai.onnx.ml", ml_rules);
        table.add("ai.onnx.preview", preview_rules);
        table.add("ai.onnx.preview.training", training_rules);
        return table;
    }();
    return rules;
}

}  // namespace onnxio::detail::inference
