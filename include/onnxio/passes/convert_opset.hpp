#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/limits.hpp"
#include "onnxio/core/log.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/ops/catalogue.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {

struct ConvertOptions {
    ops::Catalogue catalogue{};  ///< Lets it follow types and shapes through your own operators.
    Limits limits{};             ///< On the result, where functions have to be inlined.
    Log log{};                   ///< Is warned of whatever had to be assumed or dropped.
};

/// Converts the standard operators to another opset, in subgraphs and functions too, and sets the IR version
/// to suit. It goes up from any opset and down to 7. Where it cannot keep what the model computes, it fails
/// with `ErrorKind::unsupported` and leaves the model as it was.
ONNXIO_API Result<void> try_convert_opset(ModelProto& model, std::int64_t opset,
                                          const ConvertOptions& options = {});

inline void convert_opset(ModelProto& model, std::int64_t opset, const ConvertOptions& options = {}) {
    try_convert_opset(model, opset, options).value();
}

/// A node that cannot be converted.
struct OpsetObstacle {
    String op_type{};
    String name{};    ///< The node's, which may be empty.
    String output{};  ///< The name of its first output.
    std::string reason{};
};

struct OpsetObstacles {
    std::vector<OpsetObstacle> nodes{};  ///< Empty if the conversion would succeed.
    std::int64_t nearest_opset = 0;  ///< Of those that the model can reach, the nearest to the one asked for.
};

/// What `try_convert_opset` would name in its refusal. It fails for a broken model or an unknown opset.
ONNXIO_API Result<OpsetObstacles> try_find_opset_obstacles(const ModelProto& model, std::int64_t opset,
                                                           const ConvertOptions& options = {});

inline OpsetObstacles find_opset_obstacles(const ModelProto& model, std::int64_t opset,
                                           const ConvertOptions& options = {}) {
    return try_find_opset_obstacles(model, opset, options).value();
}

/// Sets the IR version, from 3 on, and leaves the opsets alone. What that version lacks is dropped or
/// rewritten where the model then computes the same. Otherwise it fails, and leaves the model as it was.
ONNXIO_API Result<void> try_convert_ir_version(ModelProto& model, std::int64_t ir_version,
                                               const ConvertOptions& options = {});

inline void convert_ir_version(ModelProto& model, std::int64_t ir_version,
                               const ConvertOptions& options = {}) {
    try_convert_ir_version(model, ir_version, options).value();
}

}  // namespace onnxio
