#pragma once

#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/mobile/report.hpp"
#include "onnxio/mobile/rules.hpp"

namespace onnxio::mobile {

struct Options {
    Rules rules = Rules::v1_26;
    std::vector<Provider> providers{};  ///< Where it is empty, the `default_providers` of the rules.
    bool skip_simplify = false;
    bool skip_inference = false;  ///< Judge by the stored shapes alone.
    Log log{};                    ///< Warned of faults in the model that bear on the result.
    /// Saves computing the weights that the clean-up changes. They have no values in the report's model,
    /// which then cannot be saved or run.
    bool skip_weights = false;
};

/// Estimates how each provider would split the model, after the clean-up that a runtime would do.
/// It fails on a model without a graph or with a cycle.
ONNXIO_API Result<Report> try_analyze(ModelProto model, const Options& options = {});

inline Report analyze(ModelProto model, const Options& options = {}) {
    return try_analyze(std::move(model), options).value();
}

}  // namespace onnxio::mobile
