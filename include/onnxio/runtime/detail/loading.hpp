#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "onnxio/io/detail/folder_lock.hpp"
#include "onnxio/onnxio.hpp"

namespace onnxio::detail::ort {

inline Error load_failure(const Error& error, std::string_view origin) {
    return {error.kind(), concat("no model could be loaded from ", origin, ": ", error.cause()),
            error.location()};
}

inline std::string origin_of(const Source& source) {
    if (source.is_in_memory()) {
        return concat("a buffer of ", counted(source.text.size(), "byte"));
    }
    return source.path() != nullptr ? "this path" : "the stream";
}

/// The folder in which loading has found a source's data files, or an empty path.
inline std::filesystem::path data_folder_of(const Source& source, const LoadOptions& options) {
    if (options.data_provider) {
        return {};
    }
    const bool is_file = source.path() != nullptr && !native::is_device(*source.path());
    return is_file && options.data_folder.empty() ? folder_of(*source.path()) : options.data_folder;
}

/// Makes sure that there is a graph, and that every tensor has its values.
inline Result<void> complete_model(ModelProto& model, const LoadOptions& options) {
    if (!model.graph.has_value()) {
        return Error(ErrorKind::invalid_model, "it has no graph");
    }
    return try_load_external_data(model, options);
}

}  // namespace onnxio::detail::ort
