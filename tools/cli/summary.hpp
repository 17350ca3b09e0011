#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/schema.hpp"

namespace onnxio::cli {

struct OperatorCount {
    std::string_view domain;  ///< Empty for the standard operators.
    std::string_view op_type;
    std::uint64_t count;
};

/// An initializer, or a tensor in an attribute. A sparse one counts the values that it stores.
struct Weight {
    String name;
    TypeProto type;
    std::uint64_t elements;
    std::uint64_t bytes;
};

/// The figures of `onnxio inspect`, over all subgraphs and functions. It points into its model.
struct Summary {
    std::uint64_t nodes = 0;
    std::vector<OperatorCount> operators;  ///< The most frequent first.
    std::uint64_t tensors = 0;
    std::uint64_t parameters = 0;
    std::uint64_t bytes = 0;
    std::vector<Weight> largest;
};

/// Reads no tensor's values. A tensor with impossible dims counts as empty, with a warning.
Summary summarize(const ModelProto& model, const Log& log);

}  // namespace onnxio::cli
