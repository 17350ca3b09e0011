// A file that only reads the structs, as most files of a large program do.
#include <onnxio/schema.hpp>

std::size_t count_convolutions(const onnxio::ModelProto& model) {
    std::size_t count = 0;
    for (const auto& node : model.graph->node) {
        if (node.op_type == "Conv") {
            ++count;
        }
    }
    return count;
}
