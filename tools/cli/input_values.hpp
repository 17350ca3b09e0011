#pragma once

#include <string_view>
#include <vector>

#include "command.hpp"
#include "onnxio/schema/tensor.hpp"
#include "onnxio/schema/type.hpp"

// The values of a model's inputs, typed on the command line.
namespace onnxio::cli {

/// `--input-value NAME=V,...`.
Parameter input_value_option();

/// The one of `inputs` that `--input-value` names, or a failure that lists them.
const ValueInfoProto& input_named(std::string_view name, const std::vector<ValueInfoProto>& inputs);

/// Reads "V,..." as a tensor with the name, element type and shape of `input`. One value fills the tensor.
/// Several are its elements: the last open size then takes what they leave. Other open sizes are 1.
TensorProto parse_input_value(const ValueInfoProto& input, std::string_view text);

/// A tensor for each `--input-value`. Apply `fix_shapes` to the model first.
std::vector<TensorProto> given_input_values(const Arguments& arguments,
                                            const std::vector<ValueInfoProto>& inputs);

}  // namespace onnxio::cli
