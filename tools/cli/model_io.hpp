#pragma once

#include <string_view>

#include "command.hpp"
#include "onnxio/codec/safetensors_contents.hpp"
#include "onnxio/io/options.hpp"
#include "onnxio/schema.hpp"

// Reading and writing the models that arguments name, where `-` is a standard stream.
namespace onnxio::cli {

/// The positionals "IN" and "OUT".
Parameter model_argument();
Parameter output_argument();

/// `--from`, with the options that say where the input's data files are, and its limits.
Parameter from_option();
Parameter to_option();
/// `--weights`, with the options that lay out data files. Every command that writes a model takes it.
Parameter weights_option();
/// Two of those, for a command that writes weights alone.
Parameter shard_size_option();
Parameter no_sync_flag();

/// What the options of `from_option` say.
LoadOptions load_options(const Arguments& arguments);

/// Whether a command needs the values of external tensors.
enum class ExternalWeights { load, skip };

/// Reads the message that the positional `name` gives, as `--from` says. `--weights keep` means `skip`.
/// `T` is a model, a tensor, a sequence or an optional.
template <Message T>
T read_message(const Arguments& arguments, std::string_view name = "IN",
               ExternalWeights weights = ExternalWeights::load);

/// Writes to the positional "OUT", as `--to` and `--weights` say. It spares the files of what
/// `read_message` has read, and of the other models in the folder.
template <Message T>
void write_message(const Arguments& arguments, const T& message);

/// The same for safetensors files.
Safetensors read_safetensors(const Arguments& arguments, std::string_view name, const LoadOptions& options);
void write_safetensors(const Arguments& arguments, const Safetensors& contents);

inline ModelProto read_model(const Arguments& arguments, std::string_view name = "IN",
                             ExternalWeights weights = ExternalWeights::load) {
    return read_message<ModelProto>(arguments, name, weights);
}

inline void write_model(const Arguments& arguments, const ModelProto& model) {
    write_message(arguments, model);
}

}  // namespace onnxio::cli
