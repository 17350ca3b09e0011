// The deepest models that the default limits allow, and a small stack to try them on.
#pragma once

#include <pthread.h>

#include <cstddef>
#include <functional>
#include <string>
#include <utility>

#include "onnxio/schema.hpp"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SUPPORT_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SUPPORT_SANITIZED
#endif
#endif

namespace support {

/// Sanitizers pad every variable on the stack.
#ifdef SUPPORT_SANITIZED
inline constexpr std::size_t small_stack = std::size_t{4} * 512 * 1024;
#else
inline constexpr std::size_t small_stack = std::size_t{512} * 1024;
#endif

/// Whether `work` ran. If it needs more stack, the program crashes.
inline bool run_on_small_stack(std::function<void()> work) {
#ifdef __EMSCRIPTEN__
    work();  // there are no threads, so tools/matrix makes the only stack a small one
    return true;
#else
    const auto start = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_t thread{};
    ::pthread_attr_init(&attributes);
    const bool started = ::pthread_attr_setstacksize(&attributes, small_stack) == 0 &&
                         ::pthread_create(&thread, &attributes, start, &work) == 0;
    ::pthread_attr_destroy(&attributes);
    return started && ::pthread_join(thread, nullptr) == 0;
#endif
}

inline onnxio::ModelProto model_around(onnxio::GraphProto graph) {
    return {.ir_version = 10, .graph = std::move(graph), .opset_import = {{.domain = "", .version = 21}}};
}

/// 33 `If` nodes, each in a branch of the last. The innermost branch stands at level 100.
inline onnxio::ModelProto nested_ifs(onnxio::GraphProto innermost = {.name = "innermost"}) {
    using namespace onnxio;
    GraphProto graph = std::move(innermost);
    for (int level = 0; level < 33; ++level) {
        const String output = "y" + std::to_string(level);
        AttributeProto branch{.name = "then_branch", .g = std::move(graph), .type = AttributeProto::GRAPH};
        graph = {.name = "g", .output = {{.name = output}}};
        graph.node.push_back({.input = {"c"}, .output = {output}, .op_type = "If"});
        graph.node[0].attribute.push_back(std::move(branch));
    }
    graph.input.push_back({.name = "c"});
    graph.input[0].type.edit().edit_tensor_type().elem_type = TensorProto::BOOL;
    return model_around(std::move(graph));
}

/// An input of 48 sequences, maps and optionals, each in the last. The innermost tensor stands at level 100.
inline onnxio::ModelProto nested_types(onnxio::TypeProto::Tensor innermost = {onnxio::TensorProto::FLOAT}) {
    using namespace onnxio;
    TypeProto type{.value = std::move(innermost)};
    for (int level = 0; level < 16; ++level) {
        type = {.value = TypeProto::Sequence{.elem_type = std::move(type)}};
        type = {.value = TypeProto::Map{.key_type = TensorProto::INT64, .value_type = std::move(type)}};
        type = {.value = TypeProto::Optional{.elem_type = std::move(type)}};
    }
    return model_around({.node = {{.input = {"x"}, .output = {"y"}, .op_type = "Identity"}},
                         .name = "g",
                         .input = {{.name = "x", .type = std::move(type)}},
                         .output = {{.name = "y"}}});
}

}  // namespace support
