#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

/// What one weight holds. A sparse one is described by the values that it stores.
struct WeightStatistics {
    String name{};
    TypeProto type{};
    std::uint64_t elements = 0;
    /// Of the finite values. They are absent where there is none, and for complex numbers and strings.
    std::optional<double> minimum{};
    std::optional<double> maximum{};
    std::optional<double> mean{};
    std::uint64_t zeros = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
};

/// The initializers of all graphs, and then the tensors in attributes. It reads each value once, where it
/// lies, and copies none. It fails on a weight whose values are not loaded or do not fit its dims.
ONNXIO_API Result<std::vector<WeightStatistics>> try_weight_statistics(const ModelProto& model,
                                                                       const Progress& progress = {});

inline std::vector<WeightStatistics> weight_statistics(const ModelProto& model,
                                                       const Progress& progress = {}) {
    return try_weight_statistics(model, progress).value();
}

}  // namespace onnxio
