#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "command.hpp"
#include "json.hpp"
#include "onnxio/core/result.hpp"
#include "onnxio/runtime/value.hpp"
#include "onnxio/schema/model.hpp"
#include "run_sizes.hpp"

// The inputs that the options of `input_option` describe.
namespace onnxio::cli {

/// Fails if `--dim` has given a size to a name that none of `inputs` has.
void refuse_unknown_dims(const Sizes& sizes, const std::vector<ValueInfoProto>& inputs);

/// Runs a model on a whole set of inputs.
using Attempt = std::function<Result<void>(const std::vector<runtime::Value>&)>;

/// Ends an attempt: stores its result if it has one.
template <class T>
Result<void> keep(Result<T> result, T& kept) {
    if (!result) {
        return result.error();
    }
    kept = *std::move(result);
    return {};
}

/// Makes an attempt with the given values and random ones for the rest of `inputs`, with 1 for each open
/// size. If the runtime refuses those, it tries sizes that `model` suggests. Returns the inputs of the last
/// attempt that succeeded, or throws the error of the first.
std::vector<runtime::Value> run_on_inputs(const Arguments& arguments,
                                          const std::vector<ValueInfoProto>& inputs,
                                          const std::function<ModelProto()>& model, const Attempt& attempt);

/// A list of their names and types.
void write_inputs(JsonWriter& json, const std::vector<runtime::Value>& inputs);

}  // namespace onnxio::cli
