#pragma once

#include <vector>

#include "command.hpp"
#include "json.hpp"
#include "onnxio/cost.hpp"

// The parts of `inspect` that its flags add.
namespace onnxio::cli {

/// `--cost`. It warns of the faults that bear on the count.
ModelCost count_cost(const Arguments& arguments, const ModelProto& model);
void print_cost(const ModelProto& model, const ModelCost& cost);
/// Adds its members to the open object.
void write_cost(JsonWriter& json, const ModelCost& cost);

/// `--stats`.
std::vector<WeightStatistics> read_statistics(const Arguments& arguments, const ModelProto& model);
void print_statistics(const std::vector<WeightStatistics>& weights);
void write_statistics(JsonWriter& json, const std::vector<WeightStatistics>& weights);

}  // namespace onnxio::cli
