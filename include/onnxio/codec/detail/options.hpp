#pragma once

#include <map>

#include "onnxio/core/limits.hpp"
#include "onnxio/core/log.hpp"

namespace onnxio::detail {

/// Messages to write in place of others, by their addresses. The binary writer looks here for each message
/// whose table sets `is_replaceable`.
using StandIns = std::map<const void*, const void*>;

/// The part of the load and save options that a codec sees. Each format has
/// `Result<T> read_FORMAT<T>(std::string_view, const CodecOptions&)`, whose errors name no file, and
/// `void write_FORMAT(const T&, Sink&, const CodecOptions&)`, which fails through the sink.
struct CodecOptions {
    Limits limits{};
    Log log{};
    unsigned threads = 1;
    bool* may_be_external = nullptr;  ///< Set by the binary codec: whether it met an `external_marker` field.
    const StandIns* stand_ins = nullptr;
};

}  // namespace onnxio::detail
