// usage: expand MODEL
// Inlines the functions and makes the sparse initializers dense, which no command does.
#include <cstdio>

#include "onnxio/graph.hpp"
#include "onnxio/onnxio.hpp"

namespace {

onnxio::Result<void> expand(onnxio::ModelProto model) {
    for (const onnxio::SparseTensorProto& sparse : model.graph->sparse_initializer) {
        if (const auto dense = onnxio::try_to_dense(sparse); !dense) {
            return dense.error();
        }
    }
    return onnxio::try_inline_functions(model);
}

}  // namespace

int main(int /*argc*/, char** argv) {
    const onnxio::Result<void> result = expand(onnxio::load_model(argv[1]));
    if (!result) {
        std::fputs(result.error().what(), stderr);
    }
    return result ? 0 : 2;
}
