#pragma once

#include <string>
#include <string_view>

#include "command.hpp"
#include "onnxio/schema.hpp"

// Reading and writing the models that arguments name, where `-` is a standard stream.
namespace onnxio::cli {

Parameter from_option();
Parameter to_option();
Parameter weights_option();

/// Whether a command needs the values of external tensors.
enum class ExternalWeights { load, skip };

/// Reads the model that the positional `name` gives, as `--from` says. `--weights keep` means `skip`.
ModelProto read_model(const Arguments& arguments, std::string_view name = "IN",
                      ExternalWeights weights = ExternalWeights::load);

/// Writes to the positional "OUT", as `--to` and `--weights` say.
void write_model(const Arguments& arguments, const ModelProto& model);

}  // namespace onnxio::cli
