#pragma once

#include <cstdint>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

/// The figures of `onnxio inspect`, over all subgraphs and functions.
struct ModelSummary {
    struct Operator {
        String domain{};  ///< Empty for the standard operators.
        String op_type{};
        std::uint64_t nodes = 0;
    };

    /// An initializer, or a tensor in an attribute. A sparse one counts the values that it stores.
    struct Weight {
        String name{};
        TypeProto type{};
        std::uint64_t elements = 0;
        std::uint64_t bytes = 0;
    };

    std::uint64_t nodes = 0;
    std::vector<Operator> operators{};  ///< The most frequent first.
    std::uint64_t tensors = 0;
    std::uint64_t parameters = 0;
    std::uint64_t bytes = 0;
    std::vector<Weight> largest{};  ///< At most ten, the largest first.
};

/// Reads no tensor's values. A tensor with impossible dims counts as empty, with a warning.
ONNXIO_API ModelSummary summary_of(const ModelProto& model, const Log& log = {});

}  // namespace onnxio
