#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "onnxio/io/detail/staged_file.hpp"
#include "onnxio/tensorflow/detail/events.hpp"
#include "onnxio/tensorflow/schema/graph.hpp"
#include "onnxio/tensorflow/tensorboard.hpp"

namespace onnxio::detail {

/// Replaces or creates a file in one step.
inline Result<void> install_file(const std::filesystem::path& path, std::string_view contents) {
    StagedFile file(path);
    Meter meter;
    Result<void> status = file.create();
    status = status ? file.write(contents, meter, true) : status;
    status = status ? file.finish(true) : status;
    return status ? file.install() : status;
}

}  // namespace onnxio::detail

namespace onnxio::tf {

ONNXIO_API Result<std::filesystem::path> try_write_tensorboard(const GraphDef& graph,
                                                               const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        return detail::file_error("cannot create the folder", folder, error);
    }
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    std::string records;
    detail::append_record(records, {.wall_time = now.count(), .file_version = "brain.Event:2"});
    detail::append_record(
        records, {.wall_time = now.count(), .graph_def = Bytes::adopt(detail::protobuf_string(graph))});

    std::filesystem::path path =
        folder / detail::concat("events.out.tfevents.", static_cast<std::int64_t>(now.count()), ".onnxio");
    if (const Result<void> written = detail::install_file(path, records); !written) {
        return written.error();
    }
    return path;
}

}  // namespace onnxio::tf
