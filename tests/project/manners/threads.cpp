// For ThreadSanitizer: threads load at once, and copy, edit, serialize and free one model at once.
#include <atomic>
#include <onnxio/onnxio.hpp>
#include <string>
#include <thread>
#include <vector>

namespace {

// Enough nodes and bytes for the file to be mapped, and for the codec to use threads of its own.
onnxio::ModelProto enlarged(onnxio::ModelProto model) {
    onnxio::GraphProto& graph = model.graph.edit();
    onnxio::NodeProto node = graph.node.front();
    node.doc_string = std::string(200, 'x');
    graph.node.resize(20'000, node);
    return model;
}

bool survives_every_format(const onnxio::ModelProto& model) {
    for (const char* format : {"protobuf", "json", "textproto", "onnxtxt"}) {
        const std::string text = onnxio::serialize(model, {.format = format});
        const onnxio::ModelProto read = onnxio::load_model_from_string(text, {.format = format});
        if (read.graph->node != model.graph->node) {
            return false;
        }
    }
    return true;
}

}  // namespace

int main(int, char** argv) {
    const onnxio::ModelProto shared = onnxio::load_model(argv[1]);
    std::atomic<int> failures = 0;
    std::vector<std::thread> threads;
    {
        // The threads outlive this model, so one of them frees the blocks that its strings share.
        const onnxio::ModelProto passing = onnxio::load_model(argv[1]);
        for (int index = 0; index < 4; ++index) {
            threads.emplace_back([&, own = passing]() mutable {
                for (int round = 0; round < 10; ++round) {
                    onnxio::ModelProto copy = shared;
                    copy.graph.edit().node.front().name = "edited";
                    failures += copy == shared || own != shared || !survives_every_format(shared);
                    own = onnxio::load_model(argv[1]);
                }
            });
        }
    }
    for (std::thread& thread : threads) {
        thread.join();
    }

    const onnxio::ModelProto large = enlarged(shared);
    onnxio::save_model(large, argv[2], {.threads = 2});
    failures += onnxio::load_model(argv[2], {.threads = 2}) != large;
    return failures;
}
