#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/linkage.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/schema/model.hpp"

// Giving numbers to dynamic dimensions, and values to inputs.
namespace onnxio {

/// Replaces the symbolic dimension `name` by `size` in the graph and its subgraphs.
/// A name that the model does not use is an error.
ONNXIO_API Result<void> try_fix_dimension(ModelProto& model, std::string_view name, std::int64_t size);

inline void fix_dimension(ModelProto& model, std::string_view name, std::int64_t size) {
    try_fix_dimension(model, name, size).value();
}

/// Gives the tensor input `name` the shape `dims`, which also reaches dimensions that have no name.
/// Those that have one are fixed throughout the model. The rank and the sizes already stated must agree.
ONNXIO_API Result<void> try_fix_input_shape(ModelProto& model, std::string_view name,
                                            const std::vector<std::int64_t>& dims);

inline void fix_input_shape(ModelProto& model, std::string_view name, const std::vector<std::int64_t>& dims) {
    try_fix_input_shape(model, name, dims).value();
}

/// Turns the input of the tensor's name into a constant with these values. The element type and the sizes
/// that the input states must agree.
ONNXIO_API Result<void> try_fix_input_value(ModelProto& model, TensorProto value);

inline void fix_input_value(ModelProto& model, TensorProto value) {
    try_fix_input_value(model, std::move(value)).value();
}

}  // namespace onnxio
