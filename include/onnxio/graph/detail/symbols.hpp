#pragma once

#include "onnxio/schema/type.hpp"

namespace onnxio::detail {

/// Whether a dimension has a name that ties it to others. Some exporters call every unknown size "?" or
/// "None", and do not mean that they are equal.
inline bool is_symbol(const TensorShapeProto::Dimension& dim) noexcept {
    return !dim.dim_param().empty() && dim.dim_param() != "?" && dim.dim_param() != "None";
}

}  // namespace onnxio::detail
