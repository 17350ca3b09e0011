// usage: no_threads PATH
//
// Saves and loads models at PATH where no thread can start. For each it prints the nodes, the threads that
// were allowed, whether saving and loading tried to start one, and whether the model came back.
#include <pthread.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <utility>

#include "onnxio/binary.hpp"

namespace {

bool has_tried = false;

const char* take_attempt() {
    return std::exchange(has_tried, false) ? "tried" : "alone";
}

void report(const char* path, std::size_t nodes, const onnxio::SaveOptions& saving,
            const onnxio::LoadOptions& loading) {
    onnxio::ModelProto model{.ir_version = onnxio::IR_VERSION};
    for (std::size_t i = 0; i < nodes; ++i) {
        model.graph.edit().node.push_back({.name = std::string(60, 'x') + std::to_string(i)});
    }
    onnxio::save_binary(model, path, saving);
    const char* saved = take_attempt();
    const bool is_same = onnxio::load_binary(path, loading) == model;
    std::printf("%zu %u %s %s %s\n", nodes, loading.threads, saved, take_attempt(),
                is_same ? "same" : "changed");
}

}  // namespace

// It stands in front of the C library's function.
int refuse_thread(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                  void* argument) asm("pthread_create");

int refuse_thread(pthread_t* /*thread*/, const pthread_attr_t* /*attributes*/, void* (* /*start*/)(void*),
                  void* /*argument*/) {
    has_tried = true;
    return EAGAIN;
}

int main(int /*count*/, char** words) {
    report(words[1], 30'000, {}, {});
    report(words[1], 30'000, {.threads = 4}, {.threads = 4});
    report(words[1], 1000, {.threads = 4}, {.threads = 4});
}
