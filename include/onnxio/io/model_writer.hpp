#pragma once

#include <concepts>
#include <filesystem>
#include <memory>

#include "onnxio/io/options.hpp"
#include "onnxio/schema/model.hpp"

namespace onnxio {
namespace detail {
struct WriterState;
}

/// Writes a protobuf model whose weights come one at a time, and so may be larger than memory.
/// Nothing at the path changes until `finish`; a writer that is dropped before then leaves no trace.
/// Use it as `ModelWriter`: it is a template only so that it costs nothing to compile where it is not used.
template <std::same_as<ModelProto> Model>
class BasicModelWriter {
public:
    explicit BasicModelWriter(const std::filesystem::path& path, const SaveOptions& options = {});
    BasicModelWriter(BasicModelWriter&& other) noexcept;
    BasicModelWriter& operator=(BasicModelWriter&& other) noexcept;
    ~BasicModelWriter();

    /// Writes the tensor's values to a data file, and returns the reference to put in the model.
    /// Strings, and tensors below the size threshold, come back with their values inline.
    Result<TensorProto> try_add(const TensorProto& tensor);
    TensorProto add(const TensorProto& tensor) { return try_add(tensor).value(); }

    /// Saves the model as `save_binary` would, together with all that was added. That ends the writer.
    Result<void> try_finish(const Model& model);
    void finish(const Model& model) { try_finish(model).value(); }

private:
    std::unique_ptr<detail::WriterState> state_;
};

using ModelWriter = BasicModelWriter<ModelProto>;

}  // namespace onnxio
