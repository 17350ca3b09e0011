// One small lookup, which shows what the passes cost a file that calls none of them.
#include <onnxio/graph.hpp>

std::size_t count_inputs(const onnxio::GraphProto& graph) {
    return onnxio::real_inputs(graph).size();
}
