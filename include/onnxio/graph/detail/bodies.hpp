#pragma once

// The bodies of what `graph/` declares with ONNXIO_API.

#include "onnxio/graph/detail/diff/differ.hpp"
#include "onnxio/graph/detail/diff/match_in_rounds.hpp"
#include "onnxio/graph/detail/diff/tensors.hpp"
#include "onnxio/graph/detail/dimensions.hpp"
#include "onnxio/graph/detail/dot.hpp"
#include "onnxio/graph/detail/lookup.hpp"
#include "onnxio/graph/detail/summary.hpp"

#ifdef ONNXIO_COMPILED
namespace onnxio {
template Result<std::vector<Difference>> try_diff(const ModelProto&, const ModelProto&, const DiffOptions&);
template Result<std::vector<Difference>> try_diff(const TensorProto&, const TensorProto&, const DiffOptions&);
}  // namespace onnxio
#endif
