#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "onnxio/core/detail/attributes.hpp"
#include "onnxio/io/detail/wrong_file.hpp"
#include "onnxio/tensorflow/schema/graph.hpp"

// Names what people bring in place of a frozen graph.
namespace onnxio::detail {

inline constexpr const char* saved_model_hint =
    "this is a TensorFlow SavedModel, not a frozen graph; freeze it first";
inline constexpr const char* checkpoint_hint =
    "this belongs to a TensorFlow checkpoint, and is not a frozen graph; freeze it first";
inline constexpr const char* onnx_model_hint = "this is an ONNX model, not a TensorFlow graph";

/// A description and a graph, as in a checkpoint's `.meta` file. The description starts with a list of
/// operators or with tags, where a node would have its name.
inline bool is_meta_graph(std::string_view bytes) noexcept {
    FieldProbe whole(bytes);
    FieldProbe description(bytes);
    return whole.string(1) && whole.message(2) && whole.message(1) && description.message(1) &&
           !description.string(1);
}

template <>
struct WrongMessage<tf::GraphDef> {
    static bool suspects(const tf::GraphDef& graph) noexcept {
        return graph.node.empty() || graph.node.front().name.empty();
    }

    ONNXIO_COLD static const char* name(std::string_view bytes) noexcept {
        constexpr std::string_view index_magic = "\x57\xFB\x80\x8B\x24\x75\x47\xDB";
        if (bytes.ends_with(index_magic) || is_meta_graph(bytes)) {
            return checkpoint_hint;
        }
        if (is_onnx_model(bytes)) {
            return onnx_model_hint;
        }
        return is_saved_model(bytes) ? saved_model_hint : nullptr;
    }
};

/// What a text is, by the field at which it failed to be a graph; or null.
inline const char* name_by_field(std::string_view excerpt) {
    std::string field = to_lower(excerpt);
    std::erase_if(field, [](char letter) { return letter == '_' || letter == '"'; });
    if (field.starts_with("savedmodelschemaversion") || field.starts_with("metagraphs")) {
        return saved_model_hint;
    }
    if (field.starts_with("metainfodef") || field.starts_with("modelcheckpointpath")) {
        return checkpoint_hint;
    }
    return field.starts_with("irversion") || field.starts_with("opsetimport") ? onnx_model_hint : nullptr;
}

/// What a path that failed to load is, by its name and its neighbours; or null.
inline const char* name_by_path(const std::filesystem::path& path) {
    const auto exists = [](const std::filesystem::path& other) {
        std::error_code ignored;
        return std::filesystem::exists(other, ignored);
    };
    if (exists(path / "saved_model.pb") || exists(path / "saved_model.pbtxt")) {
        return saved_model_hint;
    }
    const bool is_part = exists(path) && (path.filename() == "checkpoint" ||
                                          native::to_utf8(path.extension()).starts_with(".data-"));
    const bool is_prefix = exists(std::filesystem::path(path) += ".index");
    if (is_part || is_prefix || exists(path / "checkpoint")) {
        return checkpoint_hint;
    }
    return exists(path) && to_lower(native::to_utf8(path.extension())) == ".onnxtxt" ? onnx_model_hint
                                                                                     : nullptr;
}

/// The error, or a plainer one if the input is known to be something else. `path` may be null.
inline Error explain_as_graph(const Error& error, const std::filesystem::path* path) {
    const char* hint = name_by_field(error.location().excerpt);
    if (hint == nullptr && path != nullptr) {
        hint = name_by_path(*path);
    }
    return hint != nullptr ? Error(error.kind(), hint, {.file = error.location().file}) : error;
}

}  // namespace onnxio::detail
