#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <utility>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/document.hpp"
#include "onnxio/io/detail/endpoints.hpp"
#include "onnxio/io/detail/model_files.hpp"
#include "onnxio/io/model_writer.hpp"

namespace onnxio {
namespace detail {

struct WriterState {
    WriterState(std::filesystem::path target, SaveOptions settings)
        : path(std::move(target)), options(std::move(settings)) {}

    std::filesystem::path path;
    SaveOptions options;
    ModelFiles files{path, options};
};

/// The format of a writer that can still be used.
ONNXIO_COLD inline Result<ChosenFormat> writer_format(const WriterState* state) {
    if (state == nullptr) {
        return Error(ErrorKind::invalid_argument, "the model writer has finished");
    }
    return choose_format(state->options.format, state->options.registry, state->path.c_str(), false);
}

}  // namespace detail

template <std::same_as<ModelProto> Model>
BasicModelWriter<Model>::BasicModelWriter(const std::filesystem::path& path, const SaveOptions& options)
    : state_(std::make_unique<detail::WriterState>(path, options)) {}

template <std::same_as<ModelProto> Model>
BasicModelWriter<Model>::BasicModelWriter(BasicModelWriter&& other) noexcept = default;

template <std::same_as<ModelProto> Model>
BasicModelWriter<Model>& BasicModelWriter<Model>::operator=(BasicModelWriter&& other) noexcept = default;

template <std::same_as<ModelProto> Model>
BasicModelWriter<Model>::~BasicModelWriter() = default;

template <std::same_as<ModelProto> Model>
Result<TensorProto> BasicModelWriter<Model>::try_add(const TensorProto& tensor) {
    const Result<detail::ChosenFormat> chosen = detail::writer_format(state_.get());
    return chosen ? state_->files.add(tensor) : chosen.error();
}

template <std::same_as<ModelProto> Model>
Result<void> BasicModelWriter<Model>::try_finish(const Model& model) {
    const std::unique_ptr<detail::WriterState> state = std::move(state_);
    const Result<detail::ChosenFormat> chosen = detail::writer_format(state.get());
    if (!chosen) {
        return chosen.error();
    }
    detail::DocumentOf<detail::BinaryCodec, Model> document(model, *chosen, state->options);
    const Result<void> saved = state->files.save(document);
    return saved ? saved : detail::Target(state->path).named(saved.error());
}

}  // namespace onnxio
