// What the runtime's tests share.
#pragma once

#include <string>
#include <vector>

#include "onnxio/graph.hpp"
#include "onnxio/runtime.hpp"
#include "support/support.hpp"

namespace models {

using namespace onnxio;
using Floats = std::vector<float>;

inline ModelProto model_of(GraphProto graph) {
    graph.name = "test";
    return {.ir_version = 11,
            .graph = std::move(graph),
            .opset_import = {{.version = 23}, {.domain = "ai.onnx.ml", .version = 3}}};
}

/// One node from "x" to "y".
inline ModelProto unary(const String& op_type, const TypeProto& from, const TypeProto& to) {
    return model_of(
        {.node = {make_node(op_type, {"x"}, {"y"})}, .input = {{"x", from}}, .output = {{"y", to}}});
}

template <class T>
std::string error_of(const Result<T>& result) {
    return result ? "no error" : result.error().what();
}

template <class T>
void check_error(const Result<T>& result, const std::string& part) {
    const std::string message = models::error_of(result);
    CHECK_MESSAGE(message.find(part) != std::string::npos, message << " should say: " << part);
}

}  // namespace models
