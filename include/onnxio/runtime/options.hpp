#pragma once

#include <map>
#include <string>
#include <vector>

#include "onnxio/core/log.hpp"
#include "onnxio/io/options.hpp"
#include "onnxio/runtime/fetches.hpp"
#include "onnxio/runtime/providers.hpp"

namespace onnxio::runtime {

struct SessionOptions {
    LoadOptions load{};                 ///< The model's format, and where its data files are.
    std::vector<Provider> providers{};  ///< The preferred one first. None means the CPU.
    Fetches fetches = Fetches::outputs();
    bool optimize = true;  ///< Whether ONNX Runtime may fuse and fold nodes.
    unsigned threads = 1;  ///< Within one operator. Zero lets ONNX Runtime choose.
    Log log{};             ///< ONNX Runtime's messages about this session, from any of its threads.
    std::map<std::string, std::string> config{};  ///< ONNX Runtime's own session configuration entries.
};

}  // namespace onnxio::runtime
