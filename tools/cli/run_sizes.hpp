#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "onnxio/schema/model.hpp"

// Choosing the sizes that a model leaves open and the user has not given.
namespace onnxio::cli {

/// By the names of dimensions.
using Sizes = std::map<std::string, std::int64_t>;

/// The inputs with numbers in place of these names.
std::vector<ValueInfoProto> with_sizes(std::vector<ValueInfoProto> inputs, const Sizes& sizes);

/// Looks for small sizes at which a model runs that does not run with 1 for them all. `inputs` replace the
/// model's own, and have a name for each open size. Shape inference proposes sizes, and `runs` decides.
/// The result is the last that it accepted.
std::optional<Sizes> find_sizes(ModelProto model, const std::vector<ValueInfoProto>& inputs,
                                const std::function<bool(const Sizes&)>& runs);

}  // namespace onnxio::cli
